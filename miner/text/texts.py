"""A document without syntax: its text, its sentences' spans, and the way back to the file's own offsets."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from miner.io.intrinsics import starts
from miner.jit import Array, allocating_kernel, kernel
from miner.syntax.documents import Document
from miner.syntax.lexicon import WH_WORD
from miner.syntax.spelling import rough_tokens
from miner.text.boundaries import Spans, line_spans, sentence_spans
from miner.text.surroundings import Surroundings
from miner.text.tidying import tidy
from miner.text.unparsed import Unparsed
from miner.text.wrapping import unwrapped

_IS_SPACE = np.array([chr(point).isspace() for point in range(0x3002)])  # the last space is U+3000
_BEFORE, _AFTER = 50, 80  # characters round a WH-word that hold all the tokens that are looked at


def _count_words(text: str) -> int:
    """Between spaces, as `str.split` has them, whose list would take ten times the text's memory."""
    return _count_runs(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32))


@kernel
def _count_runs(characters: Array) -> int:
    count, was_space = 0, True
    for character in characters:
        is_space = _IS_SPACE[min(character, len(_IS_SPACE) - 1)]
        count += was_space and not is_space
        was_space = is_space
    return count


@allocating_kernel
def _may_start_wh_word(lower: Array) -> list[int]:
    """`re` would take ten times as long to find these places."""
    return [i for i in range(len(lower) - 2) if starts(lower, i, "wh") or starts(lower, i, "how")]


@dataclass(frozen=True, eq=False)
class Text:
    document: Document
    text: str  # as long as the original, so that offsets carry over
    spans: Spans
    tokens: list[list[str]] | None = None  # if the input gave them
    entities: bool = False

    def __post_init__(self) -> None:
        self.document.sentences = len(self.spans)
        self.document.tokens = _count_words(self.text) if self.tokens is None else sum(map(len, self.tokens))

    @classmethod
    def of(cls, document: Document, text: str, by_line: bool = False) -> "Text":
        text = text if by_line else unwrapped(text)
        return cls(document, text, line_spans(text) if by_line else sentence_spans(text))

    @classmethod
    def of_tokens(cls, document: Document, tokens: list[list[str]]) -> "Text":
        lines = [" ".join(words) + "\n" for words in tokens]
        edges = [0, *accumulate(map(len, lines))]
        return cls(document, "".join(lines), Spans.of(pairwise(edges)), tokens)

    def sentence(self, n: int) -> Unparsed:
        start, end = self.spans[n]
        return Unparsed(start, self.text[start:end], None if self.tokens is None else self.tokens[n], self.entities)

    def wh_words(self) -> Iterator[tuple[int, int, int]]:
        """The sentence, start and end of each."""
        # One byte for each character: str.lower() can change a text's length.
        lower = self.text.encode("ascii", "replace").lower()
        text = lower.decode()
        for place in _may_start_wh_word(np.frombuffer(lower, np.uint8)):
            if match := WH_WORD.match(text, place):
                yield bisect_right(self.spans.starts, match.start()) - 1, *match.span()

    def around(self, sentence: int, start: int, end: int) -> Surroundings:
        low, high = self.spans[sentence]
        before = tidy(self.text[max(low, start - _BEFORE) : start], self.entities)
        after = tidy(self.text[end : min(high, end + _AFTER)], self.entities)
        return Surroundings(rough_tokens(before), self.text[start:end], rough_tokens(after))
