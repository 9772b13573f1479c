"""Text from a PDF gives the sentences that were printed."""

import random
import textwrap

import pytest

from miner.text.wrapping import unwrapped
from tests.helpers import said

BEFORE = """The valley had three dairies when the railway first reached it,
and each of them sent its sweet and salted and rightly well-
known butter to the coast and to the tables of all the anti-
Soviet clubs of the capital. The largest of them closed in the
autumn of that year, and the surviving papers do not tell us why"""
AFTER = """it did so. Its sheds were later used for storing timber by a ne-
phew of the manager, who had by then taken a post at the brewery."""
SENTENCES = [
    "The valley had three dairies when the railway first reached it, and each of them sent its sweet and salted and "
    "rightly well-known butter to the coast and to the tables of all the anti-Soviet clubs of the capital.",
    "The largest of them closed in the autumn of that year, and the surviving papers do not tell us why it did so.",
    "Its sheds were later used for storing timber by a nephew of the manager, who had by then taken a post at the "
    "brewery.",
]


@pytest.mark.parametrize(
    "page_break",
    [
        "\n\n14\n\nBUTTER AND THE RAILWAY\n\n",
        "\n\n- 14 -\n\n\fButter and the Railway\n\n",
        "\n\nPage 3 of 9\n\f",
        "\n14   BUTTER AND THE RAILWAY\n",
        "\n\n\fButter and the Railway 15\n\n",
        "\n\f",
        "\n\n1 See the minutes for 1840, and\nthose for 1841.\n\n2 Ibid.\n\n41\n\n",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_sentence_runs_over_a_page_break(tmp_path, page_break, line_end):
    assert said(tmp_path, (BEFORE + page_break + AFTER).replace("\n", line_end)) == SENTENCES


def test_a_running_head_is_known_by_recurring(tmp_path):
    assert said(tmp_path, "Butter and rail\n\n" + f"{BEFORE}\n\fButter and rail\n{AFTER}\n\n" * 2) == SENTENCES * 2


def test_a_number_in_talk_is_no_page_number(tmp_path):
    assert said(tmp_path, "how old are you\n\n14\n\nwhy") == ["how old are you", "14", "why"]


@pytest.mark.parametrize("seed", range(20))
def test_unwrapping_keeps_offsets(seed):
    rng = random.Random(seed)
    lines = textwrap.wrap(" ".join(SENTENCES * 3), 50)
    text = "".join(line + rng.choice(["\n"] * 9 + ["-\n", "\n\n7\n\nHEAD\n\n", "\f", "\n\f", "\r\n"]) for line in lines)
    assert all(new in (old, " ", "\n", "\xad") for old, new in zip(text, unwrapped(text), strict=True))
