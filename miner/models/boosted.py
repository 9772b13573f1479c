"""`fast`, gradient-boosted trees over all the features; and `best`, which joins them with an encoder."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from miner.jit import Array, allocating_kernel
from miner.models.base import Model, table_features
from miner.models.encoder import Encoder
from miner.pmi import PmiTable
from miner.sluices import features, rich_features
from miner.sluices.window import Window

NAMES = (*features.NAMES, *rich_features.NAMES)
CATEGORICAL = np.array([name.endswith("_kind") for name in NAMES])
ENCODER_SHARE = 0.25  # chosen by likelihood, on the records that chose the trees' settings


def all_features(window: Window, pmi: PmiTable) -> Array:
    flat = window.flat
    rich = rich_features.rich_features(flat.tokens, flat.starts, np.array(window.remnant), window.candidates)
    return np.hstack([table_features(window, pmi), rich])


@allocating_kernel
def tree_sums(rows: Array, roots: Array, nodes: Array, values: Array, categorical: Array) -> Array:
    """Each row's leaves, added up.

    nodes is int64[n, 4]: feature (-1 for a leaf), left, right, and the categories that go left, as bits.
    values holds thresholds and leaves.
    """
    sums = np.zeros(len(rows))
    for root in roots:
        for k in range(len(rows)):
            n = root
            while nodes[n, 0] >= 0:
                value = rows[k, nodes[n, 0]]
                left = nodes[n, 3] >> int(value) & 1 == 1 if categorical[nodes[n, 0]] else value <= values[n]
                n = nodes[n, 1] if left else nodes[n, 2]
            sums[k] += values[n]
    return sums


@dataclass(frozen=True, eq=False)
class Boosted(Model):
    # A tree is a leaf's value, or [feature, threshold or categories, left, right].
    trees: list[Any]
    calibration: tuple[float, float]  # slope and intercept, on the winner's log odds

    @property
    def feature_names(self) -> tuple[str, ...]:
        return NAMES

    def features(self, window: Window) -> Array:
        return all_features(window, self.pmi)

    @cached_property
    def _flat(self) -> tuple[Array, Array, Array]:
        nodes: list[tuple[int, int, int, int]] = []
        values: list[float] = []

        def add(tree: Any) -> int:
            node, value = (-1, 0, 0, 0), tree
            if isinstance(tree, list):
                name, test, left, right = tree
                categories, value = (test, 0.0) if isinstance(test, list) else ((), test)
                node = NAMES.index(name), add(left), add(right), sum(1 << category for category in categories)
            nodes.append(node)
            values.append(value)
            return len(nodes) - 1

        roots = np.array(list(map(add, self.trees)), np.int64)
        return roots, np.array(nodes, np.int64).reshape(-1, 4), np.array(values, np.float64)

    def score(self, window: Window, features: Array) -> Array:
        return tree_sums(features, *self._flat, CATEGORICAL)

    def confidence(self, scores: Array) -> float:
        slope, intercept = self.calibration
        return float(1 / (1 + np.exp(-slope * log_odds(scores) - intercept)))

    def parameters(self) -> dict[str, Any]:
        return {"trees": self.trees, "calibration": self.calibration}


def log_odds(scores: Array) -> float:
    """Of the first against the rest. It is capped, since a lone candidate may still be wrong."""
    return float(min(scores[0] - np.logaddexp.reduce(scores[1:]), 5))


@dataclass(frozen=True, eq=False)
class Joined(Boosted):
    encoder: Encoder

    def score(self, window: Window, features: Array) -> Array:
        """The encoder shifts chances among the candidates in its view, and leaves their total as the trees have it."""
        scores, encoded = super().score(window, features), self.encoder.score(window)
        seen = ~np.isnan(encoded)
        mixed = (1 - ENCODER_SHARE) * scores[seen] + ENCODER_SHARE * encoded[seen]
        scores[seen] = mixed - np.logaddexp.reduce(mixed) + np.logaddexp.reduce(scores[seen]) if seen.any() else mixed
        return scores

    def arrays(self) -> dict[str, Array]:
        return self.encoder.arrays()
