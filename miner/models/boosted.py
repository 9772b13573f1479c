"""`fast`: gradient-boosted trees over all the features."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from miner.antecedents.window import Window
from miner.jit import Array, Fields, allocating_kernel, inlined_kernel, item_type
from miner.models.base import Model

_LEAF = -1
_NODE = item_type(
    feature=np.int32,  # its column, or _LEAF
    is_categorical=np.bool_,
    left=np.int32,
    right=np.int32,
    categories=np.int64,  # those that go left, as bits
    value=np.float64,  # a leaf's, or the most that goes left
)


@allocating_kernel
def _tree_sums(features: Array, roots: Array, nodes: Array) -> Array:
    """Each candidate's leaves, added up."""
    sums = np.zeros(len(features))
    for root in roots:
        for k in range(len(features)):
            node = nodes[root]
            while node.feature != _LEAF:
                node = nodes[node.left if _goes_left(node, features[k, node.feature]) else node.right]
            sums[k] += node.value
    return sums


@inlined_kernel
def _goes_left(node: Fields, value: float) -> bool:
    if node.is_categorical:
        return node.categories & (1 << int(value)) != 0
    return value <= node.value


@dataclass(frozen=True, eq=False)
class Boosted(Model):
    # A tree is a leaf's value, or [feature, threshold or categories, left, right].
    trees: list[Any]
    calibration: tuple[float, float]  # slope and intercept, on the winner's log odds

    @cached_property
    def _flat(self) -> tuple[Array, Array]:
        """The trees' roots, as places among their nodes; and those, as _NODE records."""
        nodes: list[tuple[int, bool, int, int, int, float]] = []

        def add(tree: Any) -> int:
            match tree:
                case [name, list(categories), left, right]:
                    bits = sum(1 << category for category in categories)
                    nodes.append((self.feature_names.index(name), True, add(left), add(right), bits, 0.0))
                case [name, threshold, left, right]:
                    nodes.append((self.feature_names.index(name), False, add(left), add(right), 0, threshold))
                case value:
                    nodes.append((_LEAF, False, 0, 0, 0, value))
            return len(nodes) - 1

        roots = np.array(list(map(add, self.trees)), np.int64)
        return roots, np.array(nodes, _NODE)

    def score(self, window: Window, features: Array) -> Array:
        return _tree_sums(features, *self._flat)

    def confidence(self, scores: Array) -> float:
        slope, intercept = self.calibration
        return float(1 / (1 + np.exp(-slope * log_odds(scores) - intercept)))

    def parameters(self) -> dict[str, Any]:
        return {"trees": self.trees, "calibration": self.calibration}


def log_odds(scores: Array) -> float:
    """Of the first against the rest. It is capped, since a lone candidate may still be wrong."""
    return float(min(scores[0] - np.logaddexp.reduce(scores[1:]), 5))
