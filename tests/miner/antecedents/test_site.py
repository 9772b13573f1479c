import pytest

from miner.antecedents.site import reattached, site_of
from tests.helpers import tagged


def site_in(text):
    sentence = tagged(text)
    wh = sentence.words().index("when")
    return sentence, site_of(sentence.tokens, wh, wh + 1)


@pytest.mark.parametrize(
    ("text", "clause"),
    [
        ("It rose , but Ada/NNP and Ben/NNP would not say when .", "Ada and Ben would not say when"),
        ("It rose and Ben/NNP would not say when .", "Ben would not say when"),
        ("It rose although he did not say when , he said .", "he did not say when"),
    ],
)
def test_the_sluices_own_clause(text, clause):
    sentence, site = site_in(text)
    assert sentence.string(site.clause_start, site.clause_end) == clause


def test_the_sluices_clause_is_tried_inside_and_outside_its_neighbour():
    sentence, site = site_in("He said it would grow/VB but did not say when .")
    inside, outside = (2, 10), (2, 5)
    assert [reattached(sentence.tokens, *span, site) for span in (inside, outside)] == [outside, inside]
