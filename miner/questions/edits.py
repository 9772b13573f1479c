"""This module describes a question by the words of its antecedent that it keeps, and the words that it adds."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from miner.syntax.spelling import ALPHANUMERIC_WORD

# The encoder has an output for each of these, so never reorder them.
ADDED_WORDS = tuple(
    "should would will can could not do does did is was are were am be have to i you he she it we they them there "
    "the a that those of in".split()
)
# "'s" and "'d" each stand for two words, which are told apart no further.
_CONTRACTIONS = {
    r"\bcan'?t\b|\bcannot\b": "can not",
    r"\bwon't": "will not",
    r"n't\b": " not",
    r"'m\b": " am",
    r"'re\b": " are",
    r"'ve\b": " have",
    r"'ll\b": " will",
    r"'s\b|\bhas\b": " is",
    r"'d\b|\bhad\b": " would",
}
_HALVES = {"ca": "can", "wo": "will"}  # Tokenizers split "can't" into "ca" and "n't".


class Edits(NamedTuple):
    kept: list[bool]  # for each token of the antecedent, whether the question has it unchanged
    added: list[bool]  # for each of ADDED_WORDS, whether the question has it from elsewhere


def in_full(text: str) -> list[str]:
    """Return a text's words in lower case and without contractions, as questions are compared."""
    text = text.lower().replace("’", "'")
    if "'" in text or "can" in text or "ha" in text:  # Every pattern has one of these, and most tokens have none.
        for short, long in _CONTRACTIONS.items():
            text = re.sub(short, long, text)
    return ALPHANUMERIC_WORD.findall(text)


def edits(remnant: str, antecedent: Sequence[str], question: str) -> Edits:
    """Compare a question with its remnant and its antecedent's tokens. Words may have moved."""
    words = [(k, word) for k, token in enumerate(antecedent) for word in in_full(_HALVES.get(token.lower(), token))]
    rest = in_full(question)
    for word in in_full(remnant):
        if word in rest:
            rest.remove(word)
    blocks = SequenceMatcher(None, [word for _, word in words], rest, autojunk=False).get_matching_blocks()
    matched = {i for start, _, size in blocks for i in range(start, start + size)}
    unmatched = Counter(rest) - Counter(words[i][1] for i in matched)
    for i, (_, word) in enumerate(words):
        if i not in matched and unmatched[word]:
            matched.add(i)
            unmatched[word] -= 1
    kept = {words[i][0] for i in matched}
    return Edits([k in kept for k in range(len(antecedent))], [unmatched[word] > 0 for word in ADDED_WORDS])
