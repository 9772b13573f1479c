"""This module evaluates gradient-boosted trees, and builds the feature matrices that they read."""

from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from miner.io.intrinsics import first_bit
from miner.jit import Array, ArrayItem, allocating_kernel, inlined_kernel, item_type

_BLOCK_ROWS = 63  # the rows evaluated together, one for each bit of a non-negative int64
_TEST = item_type(
    feature=np.int64,  # the column tested
    threshold=np.float64,  # the greatest value that passes; NaN for a category
    categories=np.int64,  # the bit mask of the categories that pass
)
_SPLIT = item_type(node=np.uint32, test=np.uint32, left=np.uint32)  # rows that fail go to the node after `left`
_LEAF = item_type(node=np.uint32, value=np.float64)


@allocating_kernel
def _tree_sums(columns: Array, tests: Array, splits: Array, leaves: Array) -> Array:
    """Return, for each row of float64[features, rows], the sum of the leaves that it reaches.

    All rows pass each node together, as a bit mask. Following one row takes fewer steps, but mispredicts branches.
    """
    sums = np.zeros(columns.shape[1])
    all_rows = ~(~0 << len(sums))
    passing, arriving = np.empty(len(tests), np.int64), np.full(len(splits) + len(leaves), all_rows)
    for t, test in enumerate(tests):
        passing[t] = _passing_rows(test, columns[test.feature])
    for split in splits:
        rows, passed = arriving[split.node], passing[split.test]
        arriving[split.left], arriving[split.left + 1] = rows & passed, rows & ~passed
    for leaf in leaves:
        rows, value = int(arriving[leaf.node]), leaf.value
        while rows:
            sums[first_bit(rows)] += value
            rows &= rows - 1
    return sums


@inlined_kernel
def _passing_rows(test: ArrayItem, values: Array) -> int:
    """Return the bit mask of the rows whose values pass a test."""
    rows = 0
    for k in range(len(values)):
        passes = test.categories >> int(values[k]) & 1 if test.categories else int(values[k] <= test.threshold)
        rows |= passes << k
    return rows


@dataclass(frozen=True, eq=False)
class Forest:
    names: tuple[str, ...]
    trees: list[Any]  # each a leaf's value, or [feature, threshold or categories, left, right]

    @cached_property
    def _arrays(self) -> tuple[Array, Array, Array]:
        """Return the distinct tests, the splits and the leaves. Nodes are numbered breadth first through all trees."""
        columns = {name: column for column, name in enumerate(self.names)}
        tests: dict[tuple[int, float, int], int] = {}
        nodes, splits, leaves = list(self.trees), [], []
        for number, node in enumerate(nodes):  # The loop appends children to `nodes`.
            if isinstance(node, list):
                name, bound, left, right = node
                threshold, categories = (np.nan, sum(1 << n for n in bound)) if isinstance(bound, list) else (bound, 0)
                test = tests.setdefault((columns[name], threshold, categories), len(tests))
                splits.append((number, test, len(nodes)))
                nodes += [left, right]
            else:
                leaves.append((number, node))
        return np.array(list(tests), _TEST), np.array(splits, _SPLIT), np.array(leaves, _LEAF)

    def sums(self, features: Array) -> Array:
        """Return the sum of the trees' outputs for each row of float64[rows, names]."""
        blocks = (features[i : i + _BLOCK_ROWS].T.copy() for i in range(0, len(features), _BLOCK_ROWS))
        return np.concatenate([np.zeros(0), *(_tree_sums(columns, *self._arrays) for columns in blocks)])


def row_type(names: tuple[str, ...]) -> np.dtype[Any]:
    """Return the dtype of a record with a float64 field for each feature."""
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise NameError(f"The feature {repeated[0]!r} is declared twice: a new one needs a name of its own.")
    return item_type(**dict.fromkeys(names, np.float64))


def as_matrix(rows: Array, names: tuple[str, ...]) -> Array:
    """Return the named fields of `row_type` records as float64[rows, names]."""
    fields = rows.dtype.names or ()
    return rows.view(np.float64).reshape(len(rows), len(fields)).take(_columns(fields, names), axis=1)


@cache
def _columns(fields: tuple[str, ...], names: tuple[str, ...]) -> Array:
    return np.array(list(map(fields.index, names)), int)


def sigmoid(log_odds: Any) -> Any:
    return np.exp(-np.logaddexp(0, -log_odds))


def logit(probability: float) -> float:
    """Return the log odds, smoothed so that they are finite at 0 and 1."""
    return float(np.log((probability + 1e-4) / (1 - probability + 1e-4)))


def softmax(scores: Array) -> Array:
    return np.exp(scores - np.logaddexp.reduce(scores))
