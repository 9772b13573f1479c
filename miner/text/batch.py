"""Batch whole texts, and choose which of their sentences are worth parsing."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import islice, pairwise

import numpy as np

from miner.jit import Array
from miner.parsing.base import Parser
from miner.text.texts import Surroundings, Text, are_suggested
from miner.text.unparsed import UnparsedBatch, UnparsedSentence

_WH_WORDS_AT_ONCE = 1000


class TextBatch(UnparsedBatch):
    def __init__(self, texts: list[Text], parser: Callable[[], Parser]) -> None:
        super().__init__([text.document for text in texts], parser)
        self.texts, self._firsts = texts, self.firsts.tolist()
        self.measure([sentence for text in texts for sentence in text.encoded_sentences()])

    def unparsed(self, number: int) -> UnparsedSentence:
        document_index = bisect_right(self._firsts, number) - 1
        return self.texts[document_index].sentence(number - self._firsts[document_index])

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
        )
        while group := list(islice(pairs, _WH_WORDS_AT_ONCE)):
            yield np.array([number for number, _ in group]), [surroundings for _, surroundings in group]
