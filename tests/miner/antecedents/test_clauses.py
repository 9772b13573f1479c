import pytest

from miner.antecedents.clauses import is_subordinate
from tests.helpers import tagged


@pytest.mark.parametrize(
    ("text", "start", "expected"),
    [
        ("He left because it rained/VBD .", 3, True),
        ("He left and it rained/VBD .", 3, False),
        ("The man who left .", 3, True),
    ],
)
def test_a_subordinate_clause_is_told_by_the_word_before_it_even_without_a_parse(text, start, expected):
    s = tagged(text).tokens
    assert is_subordinate(s, start, len(s) - 1, len(s) - 2, len(s)) == expected
