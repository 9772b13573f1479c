"""What is learned from running text: whether a WH-phrase is a sluice, its antecedent's own words, and its correlate.

Trees judge each from features. An encoder, if there is one, judges them from the words, and the two are blended.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from miner.antecedents import rare_correlates
from miner.antecedents.features.span_matrix import SPAN_FEATURES, span_matrix
from miner.antecedents.spans import correlate_spans, holders, pieces_of, speech_tags, word_spans
from miner.antecedents.window import Span, Window
from miner.detection.detector import CUES
from miner.forest import Forest, logit, sigmoid, softmax
from miner.jit import Array
from miner.models.encoder import Encoder, Reading
from miner.models.resolution import Antecedent

DISMISSED = 0.03  # below this probability from the detector's trees, the encoder is not asked
RIGHT = 0.8  # the word F1 from which an antecedent counts as right
_FAVOURITES = 10  # spans that the encoder proposes
_CONTENDERS = 12  # spans among which the words are chosen


class Blend(NamedTuple):
    """Weights for each judgement's evidence, fitted on documents that neither the trees nor the encoder saw."""

    probability: list[float]
    words: list[float]
    correlate: list[float]
    confidence: list[float]


class Opinion(NamedTuple):
    spans: list[Span]
    chances: Array  # of no antecedent, and then of each span


@dataclass(frozen=True, eq=False)
class Marker:
    detector: Forest
    words: Forest
    correlates: Forest
    blend: Blend
    encoder: Encoder | None = None

    @classmethod
    def restored(cls, stored: dict[str, Any], arrays: dict[str, Array]) -> "Marker":
        detector = Forest(CUES, stored["detector"])
        words, correlates = (Forest(SPAN_FEATURES, stored[name]) for name in ("words", "correlates"))
        return cls(detector, words, correlates, Blend(**stored["blend"]), Encoder.of_arrays(arrays) if arrays else None)

    def stored(self) -> dict[str, Any]:
        trees = {name: getattr(self, name).trees for name in ("detector", "words", "correlates")}
        return trees | {"blend": self.blend._asdict()}

    @cached_property
    def _reading(self) -> Any:
        """The last window's is kept, since it is asked several things."""
        return lru_cache(1)(self.encoder.read) if self.encoder else lambda window: None

    def probability(self, window: Window, first: float) -> float:
        """That it is a sluice, given what the detector's trees said."""
        if not self.encoder or first < DISMISSED:
            return first
        return float(sigmoid(self.probability_evidence(window, first) @ self.blend.probability))

    def probability_evidence(self, window: Window, first: float) -> Array:
        return np.array([logit(first), self._reading(window).sluice, 1.0])

    def opinion(self, window: Window) -> Opinion:
        spans, evidence = self.words_evidence(window)
        return Opinion(spans, softmax(evidence @ self.blend.words))

    def words_evidence(self, window: Window) -> tuple[list[Span], Array]:
        """The spans that lie in some candidate; and a row for no antecedent, then one for each of them."""
        reading: Reading | None = self._reading(window)
        spans = sorted({*word_spans(window), *(reading.favourites(_FAVOURITES) if reading else ())})
        spans = [spans[k] for k in np.flatnonzero(holders(spans, window.candidates).any(axis=1))]
        columns = [self.words.sums(span_matrix(window, [window.remnant, *spans])), np.arange(len(spans) + 1) == 0]
        if reading:
            encoded = reading.log_chances(spans)
            columns += [np.nan_to_num(encoded), np.isnan(encoded)]
        return spans, np.stack(columns, axis=1)

    def pieces(self, window: Window, span: Span) -> tuple[Span, ...]:
        reading = self._reading(window)
        gaps = reading.gaps_in(span) if reading else None
        return pieces_of(window, span, speech_tags(window.sentences[span.sentence]) if gaps is None else gaps)

    def _choice(self, window: Window, opinion: Opinion) -> tuple[tuple[Span, ...], float]:
        """The words that are expected to agree best with the true ones, and the chance that they are right."""
        best = np.argsort(-opinion.chances, kind="stable")[:_CONTENDERS]
        best = best[opinion.chances[best] > 0]
        options = [self.pieces(window, opinion.spans[k - 1]) if k else () for k in best]
        places = [set(window.places(pieces)) for pieces in options]
        agreement = np.array([[word_f1(ours, theirs) for theirs in places] for ours in places])
        rightness = (agreement >= RIGHT) @ opinion.chances[best]
        winner = (agreement @ opinion.chances[best] + rightness).argmax()
        return options[winner], float(rightness[winner])

    def marks(self, window: Window, opinion: Opinion) -> Antecedent:
        pieces, rightness = self._choice(window, opinion)
        confidence = float(sigmoid(np.dot([logit(min(rightness, 1)), 1.0], self.blend.confidence)))
        if not pieces:
            return Antecedent((), None, confidence)
        spans, evidence = self.correlate_evidence(window, pieces)
        correlate = [None, *spans][(evidence @ self.blend.correlate).argmax()]
        return Antecedent(pieces, rare_correlates.mended(window, correlate, spans), confidence)

    def correlate_evidence(self, window: Window, pieces: tuple[Span, ...]) -> tuple[list[Span], Array]:
        """As `words_evidence`."""
        reading, spans = self._reading(window), correlate_spans(window, pieces)
        trees = self.correlates.sums(span_matrix(window, [window.remnant, *spans]))
        columns = [trees, np.arange(len(spans) + 1) == 0]
        if reading:
            columns.append(np.r_[0, reading.correlate_odds(spans)])
        return spans, np.stack(columns, axis=1)

    def marks_within(self, window: Window, clause: Span) -> Antecedent:
        """For a model that chooses only a clause."""
        spans, chances = self.opinion(window)
        chances = chances * np.r_[0, holders(spans, [clause])[:, 0]]
        opinion = Opinion(spans, chances / chances.sum()) if chances.any() else Opinion([clause], np.array([0.0, 1.0]))
        return self.marks(window, opinion)


def word_f1(ours: set[int], theirs: set[int]) -> float:
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1.0
