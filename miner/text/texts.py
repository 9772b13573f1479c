"""A document without syntax: its prose, and its sentences' spans."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from miner.detection.suggest import suggested
from miner.io.intrinsics import starts
from miner.jit import Array, allocating_kernel, kernel
from miner.syntax.columns import untagged
from miner.syntax.documents import Document, Turn
from miner.syntax.lexicon import WH_WORD
from miner.syntax.spelling import rough_tokens
from miner.syntax.words import SEPARATOR
from miner.text.boundaries import Spans, line_spans, sentence_spans
from miner.text.markup import without_markup
from miner.text.prose import GAP, Prose
from miner.text.tidying import tidy
from miner.text.unparsed import Unparsed
from miner.text.wrapping import unwrapped

_IS_SPACE = np.array([chr(point).isspace() for point in range(0x3002)])  # the last space is U+3000
_GAP, _WORD = re.compile(GAP), re.compile(r"\w")
# COCA's and the Spoken BNC2014's, whatever format they are converted to
_LEFT_OUT = {"@ @": re.compile(r"@(?: ++@){2,}+[.,;:?!]*"), "--UNCL": re.compile(r"--UNCLEARWORD[.,;:?!]*")}
_BEFORE, _AFTER = 50, 80  # characters round a WH-word that hold all the tokens that are looked at


def _count_tokens(text: str) -> int:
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


class Surroundings(NamedTuple):
    """In rough tokens."""

    before: list[str]
    word: str
    after: list[str]


class TurnAt(NamedTuple):
    """Where in the source a turn starts."""

    place: int
    speaker: str | None
    fields: dict[str, str]
    written_date: str | None = None


@dataclass(frozen=True, eq=False)
class Text:
    document: Document
    prose: Prose
    spans: Spans
    tokens: list[list[str]] | None = None  # if the input gave them

    def __post_init__(self) -> None:
        self.document.sentences = len(self.spans)
        self.document.tokens = _count_tokens(self.text) if self.tokens is None else sum(map(len, self.tokens))

    @property
    def text(self) -> str:
        return self.prose.text

    @classmethod
    def of(cls, document: Document, text: str, by_line: bool = False) -> "Text":
        """From running text as anyone might write it."""
        prose = without_markup(text)
        return cls.of_prose(document, prose if by_line else prose.respelled(unwrapped), by_line)

    @classmethod
    def of_prose(cls, document: Document, prose: Prose, by_line: bool = False, turns: Iterable[TurnAt] = ()) -> "Text":
        """From what a reader has made of it: there is no markup left, and every line break ends a sentence."""
        for sign, left_out in _LEFT_OUT.items():
            prose = prose.sub(left_out, GAP) if sign in prose.text else prose
        text = cls(document, prose, line_spans(prose.text) if by_line else sentence_spans(prose.text))
        document.gaps = tuple(text.first_from(gap.end()) for gap in _GAP.finditer(prose.text))
        document.turns = tuple(
            Turn(text.first_from(prose.index_of(t.place)), t.speaker, t.fields, t.written_date) for t in turns
        )
        return text

    @classmethod
    def of_tokens(cls, document: Document, tokens: list[list[str]]) -> "Text":
        lines = [" ".join(words) + "\n" for words in tokens]
        edges = [0, *accumulate(map(len, lines))]
        return cls(document, Prose("".join(lines)), Spans.of(pairwise(edges)), tokens)

    def tokens_in(self, first: int, last: int) -> int:
        """In the sentences from one up to another. A word that runs across their edge counts where it starts."""
        if self.tokens is not None:
            return sum(map(len, self.tokens[first:last]))
        start, end = self._start_of(first), self._start_of(last)
        before = self.text[max(start - 1, 0) : start]
        return _count_tokens(before + self.text[start:end]) - len(before.split())

    def pieces(self) -> list[bytes]:
        """Return the text in UTF-8, divided before each sentence, for counting words."""
        if self.tokens is not None:
            return [SEPARATOR.join(["", *words]).encode(errors="replace") for words in self.tokens]
        edges = [0, *self.spans.starts[1:], len(self.text)] if self.spans else []
        return [self.text[start:end].encode(errors="replace") for start, end in pairwise(edges)]

    def _start_of(self, sentence: int) -> int:
        if sentence == len(self.spans):
            return len(self.text)
        return self.spans.starts[sentence] if sentence else 0

    def first_from(self, i: int) -> int:
        """The first sentence that has no word before character i."""
        n = bisect_right(self.spans.ends, i)
        has_begun = n < len(self.spans) and _WORD.search(self.text, self.spans.starts[n], i)
        return n + 1 if has_begun else n

    def sentence_at(self, place: int) -> int:
        """The one that holds a character of the source."""
        return bisect_right(self.spans.starts, self.prose.index_of(place)) - 1

    def sentence(self, n: int) -> Unparsed:
        (start, end), places = self.spans[n], self.prose.places
        if places is not None:
            return Unparsed(0, self.text[start:end], places=places[start:end].tobytes())
        return Unparsed(start, self.text[start:end], None if self.tokens is None else self.tokens[n])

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
        before = tidy(self.text[max(low, start - _BEFORE) : start])
        after = tidy(self.text[end : min(high, end + _AFTER)])
        return Surroundings(rough_tokens(before), self.text[start:end], rough_tokens(after))


def are_suggested(lot: list[Surroundings]) -> Array:
    words: list[str] = []
    places = []
    for before, word, after in lot:
        places.append(len(words) + len(before))
        words += [*before, word, *after, "."]
    return suggested(untagged(words), np.array(places))
