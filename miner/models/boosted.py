"""Gradient-boosted trees over all the candidates' features."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from miner.antecedents.window import Window
from miner.forest import Forest, sigmoid
from miner.jit import Array
from miner.models.base import Model


@dataclass(frozen=True, eq=False)
class Boosted(Model):
    trees: list[Any]
    calibration: tuple[float, float]  # slope and intercept, on the winner's log odds

    @cached_property
    def _forest(self) -> Forest:
        return Forest(self.feature_names, self.trees)

    def score(self, window: Window, features: Array) -> Array:
        return self._forest.sums(features)

    def confidence(self, scores: Array) -> float:
        slope, intercept = self.calibration
        return float(sigmoid(slope * log_odds(scores) + intercept))

    def parameters(self) -> dict[str, Any]:
        return {"trees": self.trees, "calibration": self.calibration}


def log_odds(scores: Array) -> float:
    """Of the first against the rest. It is capped, since a lone candidate may still be wrong."""
    return float(min(scores[0] - np.logaddexp.reduce(scores[1:]), 5))
