"""This module defines the labelled windows on which models of running text are trained."""

import zlib
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from miner.antecedents.window import Span, Window
from miner.jit import Array


@dataclass(frozen=True, eq=False)
class LabelledWindow:
    """A LabelledWindow holds a WH-word's label. Tokens are indices into `window.flat`, and None means unknown."""

    doc_id: str
    window: Window
    is_sluice: bool | None
    words: tuple[int, ...] | None = None  # the antecedent's tokens, within one sentence; empty if there is none
    correlate: tuple[int, ...] | None = None
    cues: Array | None = None  # for the detector, if the WH-word is suggested
    has_label: bool = True  # a suggested WH-word without a label counts as no sluice

    @property
    def is_held_out(self) -> bool:
        return is_held_out(self.doc_id)

    @property
    def pieces(self) -> tuple[Span, ...]:
        """Return the antecedent as spans of consecutive tokens."""
        words, starts = np.array(self.words or (), int), self.window.flat.starts
        if not len(words):
            return ()
        n = int(np.searchsorted(starts, words[0], side="right")) - 1
        runs = np.split(words - starts[n], np.flatnonzero(np.diff(words) > 1) + 1)
        return tuple(Span(n, int(run[0]), int(run[-1]) + 1) for run in runs)

    def without_context(self) -> "LabelledWindow":
        """Return a copy with only the sentences of the sluice, its antecedent and those between, and no correlate."""
        at, start, end = self.window.remnant
        needed = [at, *(piece.sentence for piece in self.pieces)]
        first, shift = min(needed), int(self.window.flat.starts[min(needed)])
        window = Window.of(self.window.sentences[first : max(needed) + 1], Span(at - first, start, end))
        return replace(self, window=window, words=tuple(i - shift for i in self.words or ()), correlate=None)


def is_held_out(doc_id: str) -> bool:
    """Return whether a document is in the tenth that is held out to calibrate a model's scores."""
    return zlib.crc32(doc_id.encode()) % 10 == 0


class RunningText(NamedTuple):
    windows: list[LabelledWindow]
    qa_windows: list[LabelledWindow]  # from QA examples; only the encoder learns from them
