"""Gradient-boosted trees, and the names of the features that they split on."""

import inspect
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from types import ModuleType
from typing import Any

import numpy as np

from miner.jit import Array, Fields, allocating_kernel, inlined_kernel, item_type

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
    """Each row's leaves, added up."""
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
class Forest:
    names: tuple[str, ...]
    trees: list[Any]  # each a leaf's value, or [feature, threshold or categories, left, right]

    @cached_property
    def _flat(self) -> tuple[Array, Array]:
        """The trees' roots, as places among their nodes; and those, as _NODE records."""
        nodes: list[tuple[int, bool, int, int, int, float]] = []

        def add(tree: Any) -> int:
            match tree:
                case [name, list(categories), left, right]:
                    bits = sum(1 << category for category in categories)
                    nodes.append((self.names.index(name), True, add(left), add(right), bits, 0.0))
                case [name, threshold, left, right]:
                    nodes.append((self.names.index(name), False, add(left), add(right), 0, threshold))
                case value:
                    nodes.append((_LEAF, False, 0, 0, 0, value))
            return len(nodes) - 1

        roots = np.array(list(map(add, self.trees)), np.int64)
        return roots, np.array(nodes, _NODE)

    def sums(self, features: Array) -> Array:
        """For float64[rows, names]."""
        return _tree_sums(features, *self._flat)


def feature_names(*modules: ModuleType) -> tuple[str, ...]:
    """From the modules' own lines `row.NAME = ...` and `row.NAME += ...`, so that there is no list to keep in step."""
    return tuple(name for each in modules for name in re.findall(r"(?m)^ +row\.(\w+) \+?= ", inspect.getsource(each)))


def row_type(names: tuple[str, ...]) -> np.dtype[Any]:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise NameError(f"The feature {repeated[0]!r} is assigned on two lines: a new one needs a name of its own.")
    return item_type(**dict.fromkeys(names, np.float64))


def as_matrix(rows: Array, names: tuple[str, ...]) -> Array:
    """float64[rows, names]"""
    fields = rows.dtype.names or ()
    return rows.view(np.float64).reshape(len(rows), len(fields)).take(_columns(fields, names), axis=1)


@cache
def _columns(fields: tuple[str, ...], names: tuple[str, ...]) -> list[int]:
    return list(map(fields.index, names))


def chance(log_odds: Any) -> Any:
    return np.exp(-np.logaddexp(0, -log_odds))


def odds_of(probability: float) -> float:
    """Log odds, which stay finite."""
    return float(np.log((probability + 1e-4) / (1 - probability + 1e-4)))


def softmax(scores: Array) -> Array:
    return np.exp(scores - np.logaddexp.reduce(scores))
