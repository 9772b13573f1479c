import pytest

from miner.syntax.clauses import dependency_clauses
from tests.helpers import with_heads


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        (
            "She/she/PRP/2/nsubj ordered/order/VBD/0/root him/he/PRP/2/obj to/to/TO/5/mark pay/pay/VB/2/xcomp",
            {"She ordered him to pay", "him to pay", "to pay"},
        ),
        (
            "He/he/PRP/2/nsubj left/leave/VBD/0/root as/as/IN/5/mark it/it/PRP/5/nsubj rained/rain/VBD/2/advcl",
            {"He left as it rained", "as it rained", "it rained"},
        ),
        (
            "It/it/PRP/2/nsubj rained/rain/VBD/0/root and/and/CC/5/cc we/we/PRP/5/nsubj left/leave/VBD/2/conj",
            {"It rained and we left", "It rained", "we left"},
        ),
    ],
)
def test_clauses_from_dependencies_include_those_of_a_tree(text, clauses):
    sentence = with_heads(text)
    assert {sentence.string(start, end) for start, end in dependency_clauses(sentence.tokens)} == clauses
