"""A weighted sum of the paper's features: its baselines, maxent and hill-climbed models."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from miner.antecedents.sluice_types import sluice_type
from miner.antecedents.window import Window
from miner.jit import Array, allocating_kernel
from miner.models.base import Model

ANY_TYPE = "any"


@allocating_kernel
def weighted_sums(features: Array, weights: Array) -> Array:
    scores = np.zeros(len(features))
    for k in range(len(features)):
        for f in range(len(weights)):
            scores[k] += features[k, f] * weights[f]
    return scores


@dataclass(frozen=True, eq=False)
class Linear(Model):
    weights: dict[str, dict[str, float]]  # by sluice type, then feature

    def vector(self, window: Window) -> Array:
        own = self.weights.get(sluice_type(window)) if len(self.weights) > 1 else None
        weights = own or self.weights[ANY_TYPE]
        return np.array([weights.get(name, 0.0) for name in self.feature_names])

    def score(self, window: Window, features: Array) -> Array:
        return weighted_sums(features, self.vector(window))

    def parameters(self) -> dict[str, Any]:
        return {"weights": self.weights}
