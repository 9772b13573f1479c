"""A weighted sum of the paper's features: its baselines, maxent and hill-climbed models."""

import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from miner.jit import Array, allocating_kernel
from miner.models.base import Model
from miner.sluices.features import NAMES
from miner.sluices.results import sluice_type
from miner.sluices.window import Window

ANY_TYPE = "any"
BASELINES = {
    "clst": {"distance": -1.0, "follows": -10.0},
    "clstbef": {"distance": -1.0, "follows": -10.0, "contains_sluice": -10.0},
}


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
        return np.array([weights.get(name, 0.0) for name in NAMES])

    def score(self, window: Window, features: Array) -> Array:
        return weighted_sums(features, self.vector(window))

    def parameters(self) -> dict[str, Any]:
        return {"weights": self.weights}


@dataclass(frozen=True, eq=False)
class Random(Model):
    """Seeded by the sluice's own words, so that the choice does not depend on the order of work."""

    seed: int = 0

    def score(self, window: Window, features: Array) -> Array:
        words = zlib.crc32(window.flat.tokens["word"].tobytes())
        return np.random.default_rng([self.seed, words, *window.remnant]).random(len(features))

    def confidence(self, scores: Array) -> float:
        return 1 / len(scores)

    def parameters(self) -> dict[str, Any]:
        return {"seed": self.seed}
