"""Whole texts, and which of their sentences are worth parsing."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import islice, pairwise

import numpy as np

from miner.jit import Array
from miner.parsing.base import Parser
from miner.text.texts import Surroundings, Text, are_suggested
from miner.text.unparsed import Unparsed, UnparsedBatch

_AT_ONCE = 1000  # WH-words


class TextBatch(UnparsedBatch):
    def __init__(self, texts: list[Text], parser: Callable[[], Parser]) -> None:
        super().__init__([text.document for text in texts], parser)
        self.texts, self._firsts = texts, self.firsts.tolist()
        self.measure([piece for text in texts for piece in text.pieces()])

    def unparsed(self, number: int) -> Unparsed:
        owner = bisect_right(self._firsts, number) - 1
        return self.texts[owner].sentence(number - self._firsts[owner])

    def tokens_between(self, owner: int, edges: list[int]) -> list[int]:
        return [self.texts[owner].tokens_in(start, end) for start, end in pairwise(edges)]

    def with_wh_word(self) -> Array:
        numbers = (first + n for text, first in self._kept() for n, _, _ in text.wh_words())
        return np.unique(np.fromiter(numbers, np.int64))

    def with_possible_sluice(self) -> Array:
        """Fewer than have a WH-word: parsing costs enough to be worth a closer look."""
        found = np.zeros(self.firsts[-1], bool)
        for numbers, lot in self.surroundings():
            found[numbers[are_suggested(lot)]] = True
        return np.flatnonzero(found)

    def _kept(self) -> Iterator[tuple[Text, int]]:
        pairs = zip(self.texts, self._firsts, strict=False)
        return ((text, first) for text, first in pairs if not text.document.skipped)

    def surroundings(self) -> Iterator[tuple[Array, list[Surroundings]]]:
        """Of each WH-word, with the number of its sentence, a lot at a time."""
        found = ((first + place[0], text.around(*place)) for text, first in self._kept() for place in text.wh_words())
        while lot := list(islice(found, _AT_ONCE)):
            yield np.array([number for number, _ in lot]), [own for _, own in lot]
