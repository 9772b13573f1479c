"""These are the clause rankers that need no neural network: boosted trees, linear models and the paper's baselines."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from miner.antecedents.features.matrix import LINEAR_FEATURES
from miner.antecedents.pmi import PmiTable
from miner.antecedents.sluice_types import sluice_type
from miner.antecedents.window import Window
from miner.forest import Forest, sigmoid
from miner.jit import Array, allocating_kernel
from miner.models.clauses import ClauseRanker

ANY_TYPE = "any"  # the key of the weights that serve every sluice type without weights of its own
_BASELINE_WEIGHTS = {
    "clst": {"distance": -1.0, "follows": -10.0},
    "clstbef": {"distance": -1.0, "follows": -10.0, "contains_sluice": -10.0},
}
BASELINES = ("random", *_BASELINE_WEIGHTS)
_MAX_LOG_ODDS = 5  # even a lone candidate may be wrong


@dataclass(frozen=True, eq=False)
class BoostedRanker(ClauseRanker):
    """Gradient-boosted trees score the clauses for `fast` and `best`."""

    trees: list[Any]
    calibration: tuple[float, float]  # the slope and intercept that turn `winner_log_odds` into a confidence

    @cached_property
    def _forest(self) -> Forest:
        return Forest(self.feature_names, self.trees)

    def score(self, window: Window, features: Array) -> Array:
        return self._forest.sums(features)

    def confidence(self, scores: Array) -> float:
        slope, intercept = self.calibration
        return float(sigmoid(slope * winner_log_odds(scores) + intercept))

    def parameters(self) -> dict[str, Any]:
        return {"trees": self.trees, "calibration": self.calibration}


def winner_log_odds(scores: Array) -> float:
    """Return the log odds of the first of some sorted scores against all the others."""
    return float(min(scores[0] - np.logaddexp.reduce(scores[1:]), _MAX_LOG_ODDS))


@dataclass(frozen=True, eq=False)
class LinearRanker(ClauseRanker):
    """A weighted sum of Anand and Hardt's features scores the clauses, as in their maxent and hill-climbed models."""

    weights: dict[str, dict[str, float]]  # by sluice type, then by feature

    def score(self, window: Window, features: Array) -> Array:
        specific = self.weights.get(sluice_type(window)) if len(self.weights) > 1 else None
        weights = specific or self.weights[ANY_TYPE]
        return weighted_sums(features, np.array([weights.get(name, 0.0) for name in self.feature_names]))

    def parameters(self) -> dict[str, Any]:
        return {"weights": self.weights}


@allocating_kernel
def weighted_sums(features: Array, weights: Array) -> Array:
    scores = np.zeros(len(features))
    for row in range(len(features)):
        for column in range(len(weights)):
            scores[row] += features[row, column] * weights[column]
    return scores


@dataclass(frozen=True, eq=False)
class RandomRanker(ClauseRanker):
    """The scores are random. The window's words seed them, so that they do not depend on the order of work."""

    seed: int = 0

    def score(self, window: Window, features: Array) -> Array:
        words = zlib.crc32(window.flat.tokens["word"].tobytes())
        return np.random.default_rng([self.seed, words, *window.remnant]).random(len(features))

    def confidence(self, scores: Array) -> float:
        return 1 / len(scores)

    def parameters(self) -> dict[str, Any]:
        return {"seed": self.seed}


def baseline(kind: str, pmi: PmiTable, seed: int = 0) -> ClauseRanker:
    """Return one of Anand and Hardt's baselines, which learn nothing."""
    if kind == "random":
        return RandomRanker(kind, pmi, LINEAR_FEATURES, seed)
    return LinearRanker(kind, pmi, LINEAR_FEATURES, {ANY_TYPE: _BASELINE_WEIGHTS[kind]})
