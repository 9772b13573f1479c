"""The reading judge is the part of a model that tells a reprise ("Jo phoned." "Who?") from a direct sluice."""

from dataclasses import dataclass

import numpy as np

from miner.antecedents.features.span_matrix import span_matrix
from miner.antecedents.window import Span, Window
from miner.forest import Forest
from miner.jit import Array
from miner.models.encoder import EncoderOutput

READINGS = ("direct", "reprise")


def reading_features(window: Window, correlate: Span | None) -> Array:
    """Describe the correlate, since a reprise asks about a definite one. The remnant stands for having none."""
    return span_matrix(window, [correlate or window.remnant])


def may_be_reprise(window: Window) -> bool:
    return window.site.governor < 0 and bool(window.candidates)


@dataclass(frozen=True, eq=False)
class ReadingJudge:
    trees: Forest
    weights: list[float]  # one for each value of `evidence`, but none for the encoder's if the model has no use for it

    def reading(self, window: Window, encoded: EncoderOutput | None, correlate: Span | None) -> str:
        if not may_be_reprise(window):
            return "direct"
        log_odds = self.evidence(window, encoded, correlate)[: len(self.weights)] @ self.weights
        return "reprise" if log_odds > 0 else "direct"

    def evidence(self, window: Window, encoded: EncoderOutput | None, correlate: Span | None) -> Array:
        """Return a constant for the intercept, the trees' log odds, and any encoder's."""
        by_trees = self.trees.sums(reading_features(window, correlate))[0]
        return np.array([1.0, by_trees, *([encoded.reprise] if encoded else [])])
