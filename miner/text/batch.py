"""Batch whole texts, and choose which of their sentences are worth parsing."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import chain, islice, pairwise

import numpy as np

from miner import errors, limits
from miner.io.search import padded
from miner.jit import Array, kernel
from miner.parsing.base import Parser
from miner.syntax.words import count_and_fingerprint
from miner.text.texts import Surroundings, Text, are_suggested
from miner.text.unparsed import UnparsedBatch, UnparsedSentence

_WH_WORDS_AT_ONCE = 1000
_TOO_LONG = f"it is longer than {limits.TOKENS_TO_PARSE} tokens. Add sentence punctuation or line breaks"
_UNDIVIDED = (
    "The document is skipped: it has hardly any punctuation, and no line for each utterance, so its sluices cannot be "
    "told from overt questions. Restore its punctuation, or put each utterance on a line and give --format lines."
)


class TextBatch(UnparsedBatch):
    def __init__(self, texts: list[Text], parser: Callable[[], Parser]) -> None:
        super().__init__([text.document for text in texts], parser)
        self.texts, self._firsts = texts, self.firsts.tolist()
        self._count_words()
        self._overlong: set[int] = set()
        for text, first in self._kept_texts():
            if not text.is_divided:
                self.skip(text.document, errors.UNPUNCTUATED, _UNDIVIDED)
                continue
            for n in text.overlong_sentences():
                self._overlong.add(first + n)
                self.skip_sentence(first + n, errors.OVER_LIMIT, _TOO_LONG)

    def _count_words(self) -> None:
        """Count each sentence's words, with those of any aside after it, and fingerprint the documents."""
        strings = [text.counted_text() for text in self.texts]
        origins = np.cumsum([0, *map(len, strings)])
        edges = np.fromiter(chain(*(text.spans.starts for text in self.texts), [0]), np.int64)
        edges[self.firsts] = 0
        edges += np.append(np.repeat(origins[:-1], np.diff(self.firsts)), origins[-1])
        content = padded("".join(strings).encode(errors="replace"))
        _to_byte_offsets(content, edges)
        self.store_word_counts(*count_and_fingerprint(content, edges[:-1], edges[1:], self.firsts))

    def unparsed(self, number: int) -> UnparsedSentence:
        if number in self._overlong:
            return UnparsedSentence(0, "")
        document_index = bisect_right(self._firsts, number) - 1
        return self.texts[document_index].sentence(number - self._firsts[document_index])

    def starts_paragraph(self, number: int) -> bool:
        document_index = bisect_right(self._firsts, number) - 1
        return self.texts[document_index].starts_paragraph(number - self._firsts[document_index])

    def tokens_between(self, document_index: int, edges: list[int]) -> list[int]:
        return [self.texts[document_index].tokens_in(start, end) for start, end in pairwise(edges)]

    def with_wh_word(self) -> Array:
        numbers = (first + n for text, first in self._kept_texts() for n, _, _ in text.wh_words())
        return np.unique(np.fromiter(numbers, np.int64))

    def with_possible_sluice(self) -> Array:
        """Return the numbers of the sentences with a suggested WH-word. Only they and their context get parsed."""
        is_possible = np.zeros(self.firsts[-1], bool)
        for numbers, surroundings in self.surroundings():
            is_possible[numbers[are_suggested(surroundings)]] = True
        return np.flatnonzero(is_possible)

    def _kept_texts(self) -> Iterator[tuple[Text, int]]:
        """Yield each text that is not skipped, with the number of its first sentence in the batch."""
        pairs = zip(self.texts, self._firsts, strict=False)
        return ((text, first) for text, first in pairs if not text.document.skipped)

    def surroundings(self) -> Iterator[tuple[Array, list[Surroundings]]]:
        """Yield the WH-words in groups, as two parallel sequences: their sentences' numbers and their surroundings."""
        pairs = (
            (first + n, text.surroundings(n, start, end))
            for text, first in self._kept_texts()
            for n, start, end in text.wh_words()
            if first + n not in self._overlong
        )
        while group := list(islice(pairs, _WH_WORDS_AT_ONCE)):
            yield np.array([number for number, _ in group]), [surroundings for _, surroundings in group]


@kernel
def _to_byte_offsets(content: Array, offsets: Array) -> None:
    """Turn ascending offsets in characters into offsets in the bytes of padded UTF-8."""
    byte = characters = 0
    for n in range(len(offsets)):
        while characters < offsets[n]:
            byte += 1
            characters += content[byte] & 0xC0 != 0x80
        offsets[n] = byte
