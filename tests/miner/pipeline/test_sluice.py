import pytest

import miner
from miner.antecedents.correlates import find_correlate
from miner.antecedents.variables import correlate_type
from miner.antecedents.window import Span, Window
from miner.models import model_files
from tests.helpers import resolved, tagged, tree

OFFER = "(S (NP (PRP They)) (VP (VBD hired) (NP (NP (CD one)) (PP (IN of) (NP (DT the) (NNS clerks))))) (. .))"


def window_of(text, start, end, before=OFFER):
    return Window.of([tree(before), tagged(text)], Span(1, start, end), [Span(0, 0, len(tree(before)) - 1)])


def described(*arguments):
    return resolved(window_of(*arguments), model_files.load("clst"))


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
    assert (sluice.correlate.text, sluice.correlate.sentence) == ("one of the clerks", 0)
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
    window = window_of(f"I know {remnant} .", 2, 2 + len(remnant.split()), before)
    found = find_correlate(
        tree(before).tokens, *window.candidates[0][1:], window.sluice_sentence.tokens, window.site, False
    )
    assert (tree(before).string(*found) or None) == correlate


def test_a_sluice_alone_has_no_antecedent():
    window = Window.of([tagged("Why ?")], Span(0, 0, 1))
    sluice = resolved(window, model_files.bundled(model_files.DEFAULT))
    assert (sluice.antecedent, sluice.confidence, sluice.kind) == (None, None, "root")


@pytest.mark.parametrize(
    ("text", "construction", "preposition", "distance", "direction"),
    [
        ("She danced with someone, but I don't know who.", "merger", "stranded", 0, "before"),
        ("She danced with someone. With whom?", "merger", "pied-piped", 1, "before"),
        ("She went dancing. I wonder who with.", "sprouting", "swiped", 1, "before"),
        ("She fought, but I don't know who against.", "sprouting", "swiped", 0, "before"),
        ("He is hiding. What under?", "sprouting", "swiped", 1, "before"),
        ("He is leaving. What the hell for?", "sprouting", "swiped", 1, "before"),
        ("She went dancing. Who on earth with?", "sprouting", "swiped", 1, "before"),
        ("He bought a gun, but I don't know what for.", "sprouting", "swiped", 0, "before"),
        ("Lois was talking to someone, but I don't know who to.", "merger", "swiped", 0, "before"),
        ("He wants a ladder. What for?", "sprouting", "swiped", 1, "before"),
        ("Fares will rise, but nobody knows by how much.", "sprouting", "pied-piped", 0, "before"),
        ("He left for some reason, but I don't know why.", "merger", None, 0, "before"),
        ("They closed it for some strange reason. Why?", "merger", None, 1, "before"),
        ("There is no reason to go. Why?", "sprouting", None, 1, "before"),
        ("She turned on something, but I don't know what.", "merger", None, 0, "before"),
        ("I don't know why, but the pump broke.", "sprouting", None, 0, "after"),
        ("The prize -- they won't say how much -- goes to a student.", "sprouting", None, 0, "before"),
        ("The roof, nobody knows why, fell in.", "sprouting", None, 0, "around"),
        ("They were arguing, but I don't know about what.", "sprouting", "pied-piped", 0, "before"),
        ("They argued about something, but I don't know about what.", "merger", "pied-piped", 0, "before"),
        ("She invited the porter, but I don't know who else.", "merger", None, 0, "before"),
        ("Why?", None, None, None, None),
    ],
)
def test_the_variables_of_a_study(spacy_parser, text, construction, preposition, distance, direction):
    (sluice,) = miner.resolve(text, parser="spacy")
    found = sluice.construction, sluice.preposition, sluice.antecedent_distance, sluice.antecedent_direction
    assert found == (construction, preposition, distance, direction)


@pytest.mark.parametrize("text", ["I know how to .", "I know when to .", "I know what at all .", "I know why for ."])
def test_not_every_last_preposition_is_swiped(text):
    assert described(text, 2, 3).preposition is None
    assert described("I know where to .", 2, 3).preposition == "swiped"


def test_like_what_is_no_pied_piping():
    assert described("Like what ?", 0, 2).preposition is None


@pytest.mark.parametrize(
    ("correlate", "remnant", "expected"),
    [
        ("someone", "who", "indefinite"),
        ("one/CD of the clerks/NNS", "which", "indefinite"),
        ("to a friend", "to whom", "indefinite"),
        ("shops/NNS", "how many", "indefinite"),
        ("Ada/NNP or Ben/NNP", "which", "indefinite"),
        ("the clerk", "which clerk", "definite"),
        ("to Ada/NNP", "to whom", "definite"),
        ("her aunt", "which aunt", "definite"),
        ("them", "who", "definite"),
        ("Somerset/NNP", "where", "definite"),
        ("two/CD of his friends/NNS", "which", "indefinite"),
        ("the clerk", "who else", "contrast"),
        ("Ely/NNP", "which other towns/NNS", "contrast"),
    ],
)
def test_the_type_of_a_correlate(correlate, remnant, expected):
    window = Window.of([tagged(correlate), tagged(f"{remnant} ?")], Span(1, 0, len(remnant.split())))
    assert correlate_type(window, Span(0, 0, len(correlate.split()))) == expected


@pytest.mark.parametrize(
    ("remnant", "is_multiple"),
    [
        ("who to whom", True),
        ("which dog when", True),
        ("when or where", False),
        ("how / why", False),
        ("how many", False),
    ],
)
def test_a_multiple_sluice(remnant, is_multiple):
    assert described(f"I know {remnant} .", 2, 2 + len(remnant.split())).multiple is is_multiple


def test_a_change_of_speaker_is_known_only_where_there_are_speakers(spacy_parser):
    start = "ANN: Hello.\nBOB: How are you?\nANN: Fine.\nBOB: Any news?\nANN: The pump broke."
    texts = [f"{start}\nBOB: Why?", f"{start} I don't know why.\nBOB: Oh.", "The pump broke. Why?"]
    assert miner.resolve_many(texts, progress=False)["speaker_change"].to_pylist() == [True, False, None]
