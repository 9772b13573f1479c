import pytest

from miner.antecedents.results import describe
from miner.antecedents.window import Span, Window
from miner.models import model_files
from tests.helpers import tagged, tree

OFFER = "(S (NP (PRP They)) (VP (VBD hired) (NP (NP (CD one)) (PP (IN of) (NP (DT the) (NNS clerks))))) (. .))"


def described(text, start, end, before=OFFER):
    window = Window.of([tree(before), tagged(text)], Span(1, start, end), [Span(0, 0, len(tree(before)) - 1)])
    return describe(window, 10, model_files.load("clst").rank(window))


@pytest.mark.parametrize(
    ("text", "start", "negated"),
    [
        ("I do n't know why .", 4, True),
        ("Nobody can say why .", 3, True),
        ("He declined/VBD to say why .", 4, True),
        ("Why is unclear .", 0, True),
        ("Nor did he say why .", 4, True),
        ("He did not go/VB , and I know why .", 8, False),
        ("Why ?", 0, False),
    ],
)
def test_negation(text, start, negated):
    assert described(text, start, start + 1).negated is negated


@pytest.mark.parametrize(
    ("remnant", "expected"),
    [
        ("why", "reason"),
        ("how", "manner"),
        ("how many", "extent"),
        ("to what extent", "extent"),
        ("who", "entity"),
        ("when", "temporal"),
        ("where", "locative"),
        ("which one", "which"),
    ],
)
def test_sluice_types(remnant, expected):
    assert described(f"I know {remnant} .", 2, 2 + len(remnant.split())).sluice_type == expected


def test_correlates():
    sluice = described("I know which one .", 2, 4)
    assert (sluice.correlate.text, sluice.correlate.sentence) == ("one of the clerks", 10)
    assert described("I know why .", 2, 3).correlate is None
    good = "(S (NP (PRP They)) (VP (VBP are) (ADJP (RB very) (JJ good))) (. .))"
    assert described("I know how good/JJ .", 2, 4, good).correlate.text == "very good"


@pytest.mark.parametrize(
    ("complement", "remnant", "correlate"),
    [
        ("(ADVP (RB somewhere))", "where", "somewhere"),
        ("(ADVP (RB somewhere))", "when", None),
        ("(ADVP (RB somehow))", "how", "somehow"),
        ("(ADVP (RB soon))", "when", "soon"),
        ("(NP (NN someone))", "who", "someone"),
        ("(NP (NN someone))", "what", None),
        ("(NP (NN something))", "what", "something"),
        ("(NP (NN money))", "how much", "money"),
        ("(NP (NN money))", "from whom", None),
        ("(NP (DT some) (NNS shops))", "how many", "some shops"),
        ("(PP (IN for) (NP (DT some) (NN reason)))", "why", "some reason"),
    ],
)
def test_each_wh_type_has_its_own_correlates(complement, remnant, correlate):
    before = f"(S (NP (PRP They)) (VP (VBD borrowed) {complement}) (. .))"
    found = described(f"I know {remnant} .", 2, 2 + len(remnant.split()), before).correlate
    assert (found and found.text) == correlate


def test_a_sluice_alone_has_no_antecedent():
    window = Window.of([tagged("Why ?")], Span(0, 0, 1))
    sluice = describe(window, 0, model_files.load(model_files.DEFAULT).rank(window))
    assert (sluice.antecedent, sluice.confidence, sluice.kind) == (None, None, "root")
