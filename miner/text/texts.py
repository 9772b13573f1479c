"""A Text is a document without syntax: its prose, and the spans of its sentences."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from miner import limits
from miner.jit import Array, kernel
from miner.syntax.documents import Document, Turn
from miner.syntax.words import SEPARATOR
from miner.text.boundaries import Spans, line_spans, sentence_spans
from miner.text.markup import without_markup
from miner.text.prose import GAP, Prose
from miner.text.tidying import code_points, is_space, without_clutter
from miner.text.unparsed import LONG_TOKEN, UnparsedSentence
from miner.text.wrapping import lacks_sentence_ends, unwrapped

_GAP, _WORD = re.compile(GAP), re.compile(r"\w")
# COCA and the Spoken BNC2014 mark omitted words like this, whatever format they are converted to.
_OMISSIONS = {"@": re.compile(r"@(?: ++@){2,}+[.,;:?!]*"), "--UNCL": re.compile(r"--UNCLEARWORD[.,;:?!]*")}
_CHARACTERS_BEFORE = 50  # in which a word is looked for, to tell whether a sentence has begun
_TOKEN = re.compile(rf"{LONG_TOKEN}|\w+(?:['’]\w+)?|\S")
_SURELY_SHORT = 2 * limits.TOKENS_TO_PARSE  # characters


def _is_overlong(sentence: str) -> bool:
    return len(sentence.strip()) > limits.CHARACTERS_TO_PARSE or len(_TOKEN.findall(sentence)) > limits.TOKENS_TO_PARSE


def _count_tokens(text: str) -> int:
    """Return len(text.split()) without building the list, which would take ten times the text's memory."""
    return _count_non_space_runs(code_points(text))


@kernel
def _count_non_space_runs(characters: Array) -> int:
    count, was_space = 0, True
    for character in characters:
        at_space = is_space(character)
        count += was_space and not at_space
        was_space = at_space
    return count


class TurnAt(NamedTuple):
    """A TurnAt says at which character of the source a speaker's turn starts."""

    offset: int
    speaker: str | None
    fields: dict[str, str]
    written_date: str | None = None


@dataclass(eq=False)
class Text:
    document: Document
    prose: Prose
    spans: Spans
    tokens: list[list[str]] | None = None  # each sentence's tokens, if the input was tokenized
    is_divided: bool = True  # false if it cannot be known where its sentences end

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
        prose = without_clutter(prose)
        text = cls(document, prose, line_spans(prose.text) if by_line else sentence_spans(prose.text))
        text.is_divided = by_line or not lacks_sentence_ends(prose.text, text.spans)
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

    def counted_text(self) -> str:
        """Return the text whose words are counted. If it was tokenized, it is unknown where the writer put spaces."""
        if self.tokens is not None:
            return "".join(SEPARATOR + SEPARATOR.join(words) for words in self.tokens)
        return self.text if self.spans else ""

    def _start_of(self, sentence: int) -> int:
        if sentence == len(self.spans):
            return len(self.text)
        return self.spans.starts[sentence] if sentence else 0

    def next_sentence(self, i: int) -> int:
        """Return the number of the first sentence that has no word before character i."""
        n = bisect_right(self.spans.ends, i)
        has_begun = n < len(self.spans) and _WORD.search(
            self.text, max(self.spans.starts[n], i - _CHARACTERS_BEFORE), i
        )
        return n + 1 if has_begun else n

    def sentence_at(self, offset: int) -> int:
        """Return the number of the sentence that contains an offset in the source."""
        return bisect_right(self.spans.starts, self.prose.index_of(offset)) - 1

    def sentence(self, n: int) -> UnparsedSentence:
        (start, end), offsets = self.spans[n], self.prose.offsets
        if offsets is not None:
            return UnparsedSentence(0, self.text[start:end], offsets=offsets[start:end].tobytes())
        return UnparsedSentence(start, self.text[start:end], None if self.tokens is None else self.tokens[n])

    def starts_paragraph(self, n: int) -> bool:
        """Return whether a line break precedes sentence n. In tokenized input, one precedes every sentence."""
        start = self.spans.starts[n]
        return self.tokens is None and self.text[start - 1 : start] == "\n"

    def overlong_sentences(self) -> list[int]:
        """Return the numbers of the sentences that are too long to parse."""
        if self.tokens is not None:
            return [n for n, tokens in enumerate(self.tokens) if len(tokens) > limits.TOKENS_TO_PARSE]
        if len(self.text) <= _SURELY_SHORT:
            return []
        long = np.flatnonzero(np.subtract(self.spans.ends, self.spans.starts) > _SURELY_SHORT).tolist()
        return [n for n in long if _is_overlong(self.text[slice(*self.spans[n])])]
