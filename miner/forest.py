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
def _tree_sums(columns: Array, roots: Array, nodes: Array) -> Array:
    """Each row's leaves, added up. A tree's nodes come after those below them, and end with its root.

    All rows pass each node together. Following one row at a time takes fewer steps, but each is a mispredicted branch.
    """
    sums, places = np.zeros(columns.shape[1]), np.empty(columns.shape[1], np.int64)
    for t, root in enumerate(roots):
        for k in range(len(places)):
            places[k] = root
        for at in range(root, roots[t - 1] if t else -1, -1):
            if nodes[at].feature != _LEAF:
                _send_down(nodes[at], at, columns[nodes[at].feature], places)
        for k in range(len(places)):
            sums[k] += nodes[places[k]].value
    return sums


@inlined_kernel
def _send_down(node: Fields, at: int, values: Array, places: Array) -> None:
    """The rows that are at this node."""
    left, right, categories, most = int(node.left), int(node.right), node.categories, node.value
    if node.is_categorical:
        for k in range(len(places)):
            below = left if categories >> int(values[k]) & 1 else right
            places[k] = below if places[k] == at else places[k]
    else:
        for k in range(len(places)):
            below = left if values[k] <= most else right
            places[k] = below if places[k] == at else places[k]


@dataclass(frozen=True, eq=False)
class Forest:
    names: tuple[str, ...]
    trees: list[Any]  # each a leaf's value, or [feature, threshold or categories, left, right]

    @cached_property
    def _flat(self) -> tuple[Array, Array]:
        """The trees' roots, as places among their nodes; and those, as _NODE records."""
        nodes: list[tuple[int, bool, int, int, int, float]] = []
        columns = {name: column for column, name in enumerate(self.names)}

        def add(tree: Any) -> int:
            if not isinstance(tree, list):
                nodes.append((_LEAF, False, 0, 0, 0, tree))
                return len(nodes) - 1
            name, test, left, right = tree
            if isinstance(test, list):
                nodes.append((columns[name], True, add(left), add(right), sum(1 << each for each in test), 0.0))
            else:
                nodes.append((columns[name], False, add(left), add(right), 0, test))
            return len(nodes) - 1

        roots = np.array(list(map(add, self.trees)), np.int64)
        return roots, np.array(nodes, _NODE)

    def sums(self, features: Array) -> Array:
        """For float64[rows, names]."""
        return _tree_sums(np.ascontiguousarray(features.T), *self._flat) if len(features) else np.zeros(0)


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
def _columns(fields: tuple[str, ...], names: tuple[str, ...]) -> Array:
    return np.array(list(map(fields.index, names)), int)


def chance(log_odds: Any) -> Any:
    return np.exp(-np.logaddexp(0, -log_odds))


def odds_of(probability: float) -> float:
    """Log odds, which stay finite."""
    return float(np.log((probability + 1e-4) / (1 - probability + 1e-4)))


def softmax(scores: Array) -> Array:
    return np.exp(scores - np.logaddexp.reduce(scores))
