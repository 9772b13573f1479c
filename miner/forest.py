"""Gradient-boosted trees, and the names of the features that they split on."""

import inspect
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from types import ModuleType
from typing import Any

import numpy as np

from miner.io.intrinsics import first_bit
from miner.jit import Array, Fields, allocating_kernel, inlined_kernel, item_type

_AT_ONCE = 63  # rows, each a bit of one number
_TEST = item_type(
    feature=np.int64,  # its column
    most=np.float64,  # the greatest value that passes; NaN for a category
    categories=np.int64,  # those that pass, as bits
)
_SPLIT = item_type(node=np.uint32, test=np.uint32, left=np.uint32)  # rows that fail go to the node after `left`
_LEAF = item_type(node=np.uint32, value=np.float64)


@allocating_kernel
def _tree_sums(columns: Array, tests: Array, splits: Array, leaves: Array) -> Array:
    """Each row's leaves, added up.

    All rows pass each node together, as bits. To follow one row takes fewer steps, but each is a mispredicted branch.
    """
    sums = np.zeros(columns.shape[1])
    passing, arriving = np.empty(len(tests), np.int64), np.full(len(splits) + len(leaves), ~(~0 << len(sums)))
    for t, test in enumerate(tests):
        passing[t] = _passing(test, columns[test.feature])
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
def _passing(test: Fields, values: Array) -> int:
    rows = 0
    for k in range(len(values)):
        passes = test.categories >> int(values[k]) & 1 if test.categories else int(values[k] <= test.most)
        rows |= passes << k
    return rows


@dataclass(frozen=True, eq=False)
class Forest:
    names: tuple[str, ...]
    trees: list[Any]  # each a leaf's value, or [feature, threshold or categories, left, right]

    @cached_property
    def _flat(self) -> tuple[Array, Array, Array]:
        """The distinct tests, the splits and the leaves. Nodes are numbered through all trees, a level at a time."""
        columns = {name: column for column, name in enumerate(self.names)}
        tests: dict[tuple[int, float, int], int] = {}
        nodes, splits, leaves = list(self.trees), [], []
        for number, node in enumerate(nodes):  # which grows
            if isinstance(node, list):
                name, bound, left, right = node
                most, categories = (np.nan, sum(1 << n for n in bound)) if isinstance(bound, list) else (bound, 0)
                test = tests.setdefault((columns[name], most, categories), len(tests))
                splits.append((number, test, len(nodes)))
                nodes += [left, right]
            else:
                leaves.append((number, node))
        return np.array(list(tests), _TEST), np.array(splits, _SPLIT), np.array(leaves, _LEAF)

    def sums(self, features: Array) -> Array:
        """For float64[rows, names]."""
        lots = (features[at : at + _AT_ONCE].T.copy() for at in range(0, len(features), _AT_ONCE))
        return np.concatenate([np.zeros(0), *(_tree_sums(columns, *self._flat) for columns in lots)])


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


def sigmoid(log_odds: Any) -> Any:
    return np.exp(-np.logaddexp(0, -log_odds))


def logit(probability: float) -> float:
    """Log odds, which stay finite."""
    return float(np.log((probability + 1e-4) / (1 - probability + 1e-4)))


def softmax(scores: Array) -> Array:
    return np.exp(scores - np.logaddexp.reduce(scores))
