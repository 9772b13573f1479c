"""All the features, and their values for a window's candidates."""

import inspect
import re
from collections import Counter
from functools import cache
from types import ModuleType

import numpy as np

from miner.antecedents.features import (
    containment,
    content,
    correlate,
    discourse,
    distance,
    form,
    place,
    sluice,
    wide_window,
)
from miner.antecedents.features.scene import CLAUSE, Scene, host_of, locate
from miner.antecedents.pmi import PmiTable
from miner.antecedents.site import Site
from miner.antecedents.window import Window
from miner.jit import Array, allocating_kernel, item_type


def _names(*groups: ModuleType) -> tuple[str, ...]:
    """From the groups' own lines `row.NAME = ...` and `row.NAME += ...`, so that there is no list to keep in step."""
    return tuple(name for group in groups for name in re.findall(r"(?m)^ +row\.(\w+) \+?= ", inspect.getsource(group)))


# The linear models' features, under the letters that --without takes
GROUPS = {
    "D": _names(distance),
    "C": _names(containment),
    "S": _names(discourse),
    "N": _names(content),
    "R": _names(correlate),
    "W": _names(wide_window),
}
LINEAR_FEATURES = tuple(name for names in GROUPS.values() for name in names)
FEATURES = LINEAR_FEATURES + _names(sluice, place, form)
_ROW = item_type(**dict.fromkeys(FEATURES, np.float64))
if _repeated := [name for name, count in Counter(FEATURES).items() if count > 1]:
    raise NameError(f"The feature {_repeated[0]!r} is assigned on two lines: a new one needs a name of its own.")


def feature_matrix(window: Window, pmi: PmiTable, names: tuple[str, ...]) -> Array:
    """float64[candidates, names]"""
    at = window.remnant.sentence
    clauses = np.zeros(len(window.candidates), CLAUSE)
    for number, span in enumerate(window.candidates):
        clause = clauses[number]
        clause["number"], clause["sentence"], clause["offset"] = number, span.sentence, span.sentence - at
        clause["outer_start"], clause["end"] = span.start, span.end
    rows = np.zeros(len(clauses), _ROW)
    _describe_all(rows, clauses, window.flat.tokens, window.flat.starts, at, window.site, *pmi.arrays)
    return rows.view(np.float64).reshape(len(rows), len(FEATURES)).take(_columns(names), axis=1)


@cache
def _columns(names: tuple[str, ...]) -> list[int]:
    return list(map(FEATURES.index, names))


@allocating_kernel
def _describe_all(
    rows: Array, clauses: Array, tokens: Array, starts: Array, at: int, site: Site, pmi_keys: Array, npmi: Array
) -> None:
    for clause in clauses:
        locate(clause, _sentence(tokens, starts, clause.sentence), site)
    home = _sentence(tokens, starts, at)
    previous, following = _sentence(tokens, starts, at - 1), _sentence(tokens, starts, at + 1)
    scene = Scene(home, previous, following, site, clauses, host_of(home, site, clauses), pmi_keys, npmi)
    for clause in clauses:
        row, s = rows[clause.number], _sentence(tokens, starts, clause.sentence)
        distance.describe(row, s, clause, scene)
        containment.describe(row, s, clause, scene)
        discourse.describe(row, s, clause, scene)
        content.describe(row, s, clause, scene)
        correlate.describe(row, s, clause, scene)
        wide_window.describe(row, s, clause, scene)
        sluice.describe(row, s, clause, scene)
        place.describe(row, s, clause, scene)
        form.describe(row, s, clause, scene)


@allocating_kernel
def _sentence(tokens: Array, starts: Array, n: int) -> Array:
    """Empty outside the window."""
    return tokens[starts[n] : starts[n + 1]] if 0 <= n < len(starts) - 1 else tokens[:0]
