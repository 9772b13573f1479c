"""`fast` and `best`: trees that rank clauses, and a marker that chooses words. Each has a say in the other's choice."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from miner.antecedents.spans import holders
from miner.antecedents.window import Window
from miner.forest import softmax
from miner.jit import Array
from miner.models.boosted import Boosted
from miner.models.ensemble import Ensemble
from miner.models.marker import Marker, Opinion
from miner.models.resolution import Ranking

# The weights in this file were chosen on the newswire of 1994-95, a third of the dialogue and held-out running text.
_LEAST_SUPPORT = 0.01


@dataclass(frozen=True, eq=False)
class Marking(Boosted):
    marker: Marker

    @classmethod
    def restored(cls, parameters: dict[str, Any], arrays: dict[str, Array], **common: Any) -> Any:
        if "marker" not in parameters:  # format version 1
            return (Ensemble if arrays else Boosted).restored(parameters, arrays, **common)
        marker = Marker.restored(parameters["marker"], arrays)
        return cls(**common, trees=parameters["trees"], calibration=parameters["calibration"], marker=marker)

    def rank(self, window: Window) -> Ranking:
        """The first candidate holds the antecedent's words, unless the candidates were given."""
        features = self.features(window)
        if not len(features):
            return self.ranked(window, features, np.empty(0))
        scores, opinion = self.score(window, features), self.marker.opinion(window)
        held = holders(opinion.spans, window.candidates)
        # Of root sluices, the clause trees have learned little but "the line before". An encoder knows better.
        is_advised = window.site.governor >= 0 or not self.marker.encoder
        marks = self.marker.marks(window, _advised(opinion, held @ softmax(scores)) if is_advised else opinion)
        scores = scores + _support(opinion, held, window)
        if marks.pieces and not window.given:
            holds = holders(list(marks.pieces), window.candidates).all(axis=0)
            scores[~holds] = np.minimum(scores[~holds], scores[holds].max() - 0.01)
        return self.ranked(window, features, scores)._replace(marks=marks)

    def leaders(self, window: Window, scores: Array) -> list[int]:
        return list(map(window.candidates.index, self.rank(window).spans[:2]))

    def parameters(self) -> dict[str, Any]:
        return super().parameters() | {"marker": self.marker.stored()}

    def arrays(self) -> dict[str, Array]:
        return self.marker.encoder.arrays() if self.marker.encoder else {}


def _advised(opinion: Opinion, weights: Array) -> Opinion:
    """The spans' chances are weighted, and the chance of none stays."""
    none, chances = opinion.chances[0], opinion.chances[1:] * weights
    return Opinion(opinion.spans, np.r_[none, (1 - none) * chances / chances.sum()]) if chances.any() else opinion


def _support(opinion: Opinion, held: Array, window: Window) -> Array:
    """What each clause gains by the chance that it holds the words, and holds little else.

    Clauses cut from dependencies come in variants that differ by a word, among which the trees know best.
    """
    strictness, say = (3, 2.0) if window.given or len(window.home.clauses) else (1, 0.5)
    sizes = np.where(held, [end - start for _, start, end in window.candidates], np.inf)
    shares = (sizes.min(axis=1, keepdims=True) / sizes) ** strictness
    return say * np.log(opinion.chances[1:] @ shares / max(opinion.chances[1:].sum(), 1e-9) + _LEAST_SUPPORT)
