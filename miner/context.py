"""Reading the sentences round WH-phrases."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from miner.antecedents.window import RADIUS, Span, Window
from miner.syntax.batch import Batch

# In conversation, one antecedent in five lies beyond two sentences, since they are so short.
_TOKENS_BEFORE = 60
_MOST_BEFORE = 10  # sentences


class Context(NamedTuple):
    first: int  # the number in its document of the window's first sentence
    window: Window


def within_reach(batch: Batch, remnants: Sequence[Span], radius: int | None) -> list[range]:
    """The sentences that each one's window may take, as far as can be told without reading them."""
    owners = batch.owners(np.array([remnant.sentence for remnant in remnants], int))
    reaches = []
    for remnant, owner, first in zip(remnants, owners.tolist(), batch.firsts[owners].tolist(), strict=True):
        own = batch.documents[owner].between_gaps(remnant.sentence - first)
        reaches.append(_extent(remnant, range(first + own.start, first + own.stop), radius, batch.length))
    return reaches


def read_contexts(batch: Batch, remnants: Sequence[Span], radius: int | None) -> list[Context]:
    """For remnants whose sentences are numbered through the batch."""
    if not remnants:
        return []
    reaches = within_reach(batch, remnants, radius)
    numbers = sorted(set().union(*reaches))
    sentences = dict(zip(numbers, batch.read(np.array(numbers)), strict=True))
    contexts = []
    for remnant, reach in zip(remnants, reaches, strict=True):
        own = _extent(remnant, reach, radius, lambda n: len(sentences[n]))
        window = Window.of([sentences[n] for n in own], remnant._replace(sentence=remnant.sentence - own.start))
        contexts.append(Context(own.start - int(batch.firsts[batch.owners(np.array(own.start))]), window))
    return contexts


def _extent(remnant: Span, available: range, radius: int | None, length: Callable[[int], int]) -> range:
    """Without a radius, a window has two sentences on either side, and more before if those are short."""
    at, reach = remnant.sentence, RADIUS if radius is None else radius
    start = max(at - reach, available.start)
    if radius is None:
        tokens = remnant.start + sum(map(length, range(start, at)))
        while tokens < _TOKENS_BEFORE and start > max(at - _MOST_BEFORE, available.start):
            start -= 1
            tokens += length(start)
    return range(start, min(at + reach + 1, available.stop))
