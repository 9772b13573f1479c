"""A Text is a document without syntax: its prose, and the spans of its sentences."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from miner.detection.suggest import suggestion_mask
from miner.io.intrinsics import starts
from miner.jit import Array, allocating_kernel, kernel
from miner.syntax.columns import untagged_tokens
from miner.syntax.documents import Document, Turn
from miner.syntax.lexicon import WH_WORD
from miner.syntax.spelling import rough_tokens
from miner.syntax.words import SEPARATOR
from miner.text.boundaries import Spans, line_spans, sentence_spans
from miner.text.markup import without_markup
from miner.text.prose import GAP, Prose
from miner.text.tidying import tidy
from miner.text.unparsed import UnparsedSentence
from miner.text.wrapping import unwrapped

_IS_SPACE = np.array([chr(point).isspace() for point in range(0x3002)])  # the last space is U+3000
_GAP, _WORD = re.compile(GAP), re.compile(r"\w")
# COCA and the Spoken BNC2014 mark omitted words like this, whatever format they are converted to.
_OMISSIONS = {"@ @": re.compile(r"@(?: ++@){2,}+[.,;:?!]*"), "--UNCL": re.compile(r"--UNCLEARWORD[.,;:?!]*")}
_CHARACTERS_BEFORE, _CHARACTERS_AFTER = 50, 80  # enough for all the tokens that are examined near a WH-word


def _count_tokens(text: str) -> int:
    """Return len(text.split()) without building the list, which would take ten times the text's memory."""
    return _count_non_space_runs(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32))


@kernel
def _count_non_space_runs(characters: Array) -> int:
    count, was_space = 0, True
    for character in characters:
        is_space = _IS_SPACE[min(character, len(_IS_SPACE) - 1)]
        count += was_space and not is_space
        was_space = is_space
    return count


@allocating_kernel
def _possible_wh_starts(lower: Array) -> list[int]:
    """Return the indices of "wh" and "how" in lower-case ASCII bytes, ten times as fast as `re` would."""
    return [i for i in range(len(lower) - 2) if starts(lower, i, "wh") or starts(lower, i, "how")]


class Surroundings(NamedTuple):
    """Surroundings are a WH-word and the `rough_tokens` on each side of it in its sentence."""

    before: list[str]
    word: str
    after: list[str]


class TurnAt(NamedTuple):
    """A TurnAt says at which character of the source a speaker's turn starts."""

    offset: int
    speaker: str | None
    fields: dict[str, str]
    written_date: str | None = None


@dataclass(frozen=True, eq=False)
class Text:
    document: Document
    prose: Prose
    spans: Spans
    tokens: list[list[str]] | None = None  # each sentence's tokens, if the input was tokenized

    def __post_init__(self) -> None:
        self.document.sentences = len(self.spans)
        self.document.tokens = _count_tokens(self.text) if self.tokens is None else sum(map(len, self.tokens))

    @property
    def text(self) -> str:
        return self.prose.text

    @classmethod
    def of(cls, document: Document, text: str, by_line: bool = False) -> "Text":
        """Build a Text from raw text: remove its markup, and join its wrapped lines unless each line is a sentence."""
        prose = without_markup(text)
        return cls.of_prose(document, prose if by_line else prose.map_text(unwrapped), by_line)

    @classmethod
    def of_prose(cls, document: Document, prose: Prose, by_line: bool = False, turns: Iterable[TurnAt] = ()) -> "Text":
        """Build a Text from prose that has no markup left, and in which every line break ends a sentence."""
        for cue, omission in _OMISSIONS.items():
            prose = prose.sub(omission, GAP) if cue in prose.text else prose
        text = cls(document, prose, line_spans(prose.text) if by_line else sentence_spans(prose.text))
        document.gaps = tuple(text.next_sentence(gap.end()) for gap in _GAP.finditer(prose.text))
        document.turns = tuple(
            Turn(text.next_sentence(prose.index_of(turn.offset)), turn.speaker, turn.fields, turn.written_date)
            for turn in turns
        )
        return text

    @classmethod
    def of_tokens(cls, document: Document, tokens: list[list[str]]) -> "Text":
        lines = [" ".join(words) + "\n" for words in tokens]
        edges = [0, *accumulate(map(len, lines))]
        return cls(document, Prose("".join(lines)), Spans.of(pairwise(edges)), tokens)

    def tokens_in(self, first: int, last: int) -> int:
        """Count the tokens in sentences[first:last]. A token that crosses a boundary counts where it starts."""
        if self.tokens is not None:
            return sum(map(len, self.tokens[first:last]))
        start, end = self._start_of(first), self._start_of(last)
        before = self.text[max(start - 1, 0) : start]
        return _count_tokens(before + self.text[start:end]) - len(before.split())

    def encoded_sentences(self) -> list[bytes]:
        """Return the text in UTF-8, divided before each sentence, for counting words."""
        if self.tokens is not None:
            return [SEPARATOR.join(["", *words]).encode(errors="replace") for words in self.tokens]
        edges = [0, *self.spans.starts[1:], len(self.text)] if self.spans else []
        return [self.text[start:end].encode(errors="replace") for start, end in pairwise(edges)]

    def _start_of(self, sentence: int) -> int:
        if sentence == len(self.spans):
            return len(self.text)
        return self.spans.starts[sentence] if sentence else 0

    def next_sentence(self, i: int) -> int:
        """Return the number of the first sentence that has no word before character i."""
        n = bisect_right(self.spans.ends, i)
        has_begun = n < len(self.spans) and _WORD.search(self.text, self.spans.starts[n], i)
        return n + 1 if has_begun else n

    def sentence_at(self, offset: int) -> int:
        """Return the number of the sentence that contains an offset in the source."""
        return bisect_right(self.spans.starts, self.prose.index_of(offset)) - 1

    def sentence(self, n: int) -> UnparsedSentence:
        (start, end), offsets = self.spans[n], self.prose.offsets
        if offsets is not None:
            return UnparsedSentence(0, self.text[start:end], offsets=offsets[start:end].tobytes())
        return UnparsedSentence(start, self.text[start:end], None if self.tokens is None else self.tokens[n])

    def wh_words(self) -> Iterator[tuple[int, int, int]]:
        """Yield (sentence number, start, end) for each WH-word. The span counts characters of `text`."""
        # Encode each character as one byte first, since str.lower() can change a text's length.
        lower = self.text.encode("ascii", "replace").lower()
        text = lower.decode()
        for start in _possible_wh_starts(np.frombuffer(lower, np.uint8)):
            if match := WH_WORD.match(text, start):
                yield bisect_right(self.spans.starts, start) - 1, start, match.end()

    def surroundings(self, sentence: int, start: int, end: int) -> Surroundings:
        low, high = self.spans[sentence]
        before = tidy(self.text[max(low, start - _CHARACTERS_BEFORE) : start])
        after = tidy(self.text[end : min(high, end + _CHARACTERS_AFTER)])
        return Surroundings(rough_tokens(before), self.text[start:end], rough_tokens(after))


def are_suggested(wh_words: list[Surroundings]) -> Array:
    """Return a boolean array that says, for each WH-word, whether the suggester takes it for a possible sluice."""
    words: list[str] = []
    indices = []
    for before, word, after in wh_words:
        indices.append(len(words) + len(before))
        words += [*before, word, *after, "."]
    return suggestion_mask(untagged_tokens(words), np.array(indices))
