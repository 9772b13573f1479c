"""A WH-word in its window, with what a label says of it."""

import zlib
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from miner.antecedents.window import Span, Window
from miner.jit import Array


@dataclass(frozen=True, eq=False)
class LabelledWindow:
    """Tokens are counted through the window, and None means that the label does not say."""

    doc_id: str
    window: Window
    is_sluice: bool | None
    words: tuple[int, ...] | None = None  # the antecedent's tokens, within one sentence; none if it has none
    correlate: tuple[int, ...] | None = None
    cues: Array | None = None  # for the detector, if the WH-word is suggested
    has_label: bool = True  # one without is no sluice

    @property
    def is_held_out(self) -> bool:
        return is_held_out(self.doc_id)

    @property
    def pieces(self) -> tuple[Span, ...]:
        words, starts = np.array(self.words or (), int), self.window.flat.starts
        if not len(words):
            return ()
        n = int(np.searchsorted(starts, words[0], side="right")) - 1
        runs = np.split(words - starts[n], np.flatnonzero(np.diff(words) > 1) + 1)
        return tuple(Span(n, int(run[0]), int(run[-1]) + 1) for run in runs)

    def alone(self) -> "LabelledWindow":
        """As in a text that has only the sluice, its antecedent and what lies between them."""
        at, start, end = self.window.remnant
        needed = [at, *(piece.sentence for piece in self.pieces)]
        first, shift = min(needed), int(self.window.flat.starts[min(needed)])
        window = Window.of(self.window.sentences[first : max(needed) + 1], Span(at - first, start, end))
        return replace(self, window=window, words=tuple(i - shift for i in self.words or ()), correlate=None)


def is_held_out(doc_id: str) -> bool:
    """One document in ten is kept back, to show how far a model's scores can be trusted."""
    return zlib.crc32(doc_id.encode()) % 10 == 0


class RunningText(NamedTuple):
    marked: list[LabelledWindow]
    quizzes: list[LabelledWindow]  # which only the encoder learns from
