"""This module defines the labelled windows on which models of running text are trained."""

from collections.abc import Sequence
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
    teaches_encoder: bool = True  # false for the many suggested WH-words that count as no sluice for lack of a label
    is_reprise: bool | None = None
    question: str | None = None
    is_partial: bool = False  # whether it is from a passage, and not a whole document
    is_held_out: bool = False  # whether it is kept from training, to calibrate the model's scores

    @property
    def key(self) -> str:
        """Return a name for the WH-word that is the same whenever the labels are read."""
        return f"{self.doc_id}:{self.window.flat.tokens['begin'][self.window.wh_token]}"

    @property
    def pieces(self) -> tuple[Span, ...]:
        """Return the antecedent as spans of consecutive tokens."""
        return self._spans(self.words or ())

    @property
    def correlate_span(self) -> Span | None:
        spans = self._spans([i for i in self.correlate or () if i in (self.words or ())])
        return spans[0] if spans else None

    def _spans(self, tokens: Sequence[int]) -> tuple[Span, ...]:
        words, starts = np.array(tokens, int), self.window.flat.starts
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
        paragraph_starts = (n - first for n in self.window.paragraph_starts if first < n <= max(needed))
        sentences = self.window.sentences[first : max(needed) + 1]
        window = Window.of(sentences, Span(at - first, start, end), None, paragraph_starts)
        return replace(self, window=window, words=tuple(i - shift for i in self.words or ()), correlate=None)


class RunningText(NamedTuple):
    windows: list[LabelledWindow]
    qa_windows: list[LabelledWindow]  # from QA examples; only the encoder learns from them
    digest: str  # of the files that the encoder learns from
