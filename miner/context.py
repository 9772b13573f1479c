"""Reading the sentences round WH-phrases."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from miner.antecedents.window import RADIUS, Span, Window
from miner.syntax.batch import Batch
from miner.syntax.sentences import Sentence

# In conversation, one antecedent in five lies beyond two sentences, since they are so short.
_TOKENS_BEFORE = 60
_MOST_BEFORE = 10  # sentences


class Context(NamedTuple):
    first: int  # the number in its document of the window's first sentence
    window: Window


def read_contexts(batch: Batch, remnants: Sequence[Span], radius: int | None) -> list[Context]:
    """For remnants whose sentences are numbered through the batch.

    Without a radius, a window has two sentences on either side, and more before if those are short.
    """
    sentences: dict[int, Sentence] = {}

    def read(ranges: list[range]) -> None:
        if new := sorted({number for numbers in ranges for number in numbers} - sentences.keys()):
            sentences.update(zip(new, batch.read(np.array(new)), strict=True))

    def widened(numbers: range, remnant: Span, document: range) -> range:
        before = range(numbers.start, remnant.sentence)
        is_short = remnant.start + sum(len(sentences[n]) for n in before) < _TOKENS_BEFORE
        has_room = len(before) < _MOST_BEFORE and numbers.start > document.start
        return range(numbers.start - 1, numbers.stop) if is_short and has_room else numbers

    owners = batch.owners(np.array([remnant.sentence for remnant in remnants], int))
    documents = [range(batch.firsts[owner], batch.firsts[owner + 1]) for owner in owners]
    reach = RADIUS if radius is None else radius
    ranges = [
        range(max(at - reach, document.start), min(at + reach + 1, document.stop))
        for (at, _, _), document in zip(remnants, documents, strict=True)
    ]
    read(ranges)
    while radius is None and (wider := list(map(widened, ranges, remnants, documents))) != ranges:
        ranges = wider
        read(ranges)
    return [
        Context(
            numbers.start - document.start,
            Window.of([sentences[n] for n in numbers], Span(at - numbers.start, start, end)),
        )
        for (at, start, end), numbers, document in zip(remnants, ranges, documents, strict=True)
    ]
