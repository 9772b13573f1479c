"""All the features, and their values for a window's candidates."""

from collections.abc import Sequence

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
from miner.antecedents.window import Span, Window, span_array
from miner.forest import as_matrix, feature_names, row_type
from miner.jit import Array, allocating_kernel

# The linear models' features, under the letters that --without takes
GROUPS = {
    "D": feature_names(distance),
    "C": feature_names(containment),
    "S": feature_names(discourse),
    "N": feature_names(content),
    "R": feature_names(correlate),
    "W": feature_names(wide_window),
}
LINEAR_FEATURES = tuple(name for names in GROUPS.values() for name in names)
FEATURES = LINEAR_FEATURES + feature_names(sluice, place, form)
_ROW = row_type(FEATURES)


def feature_matrix(window: Window, pmi: PmiTable, names: tuple[str, ...]) -> Array:
    """float64[candidates, names]"""
    return as_matrix(feature_rows(window, pmi, window.candidates, range(len(window.candidates))), names)


def feature_rows(window: Window, pmi: PmiTable, spans: Sequence[Span], numbers: Sequence[int]) -> Array:
    """For any spans, each of which stands among the candidates where the one with its number does."""
    rows, at = np.zeros(len(spans), _ROW), window.remnant.sentence
    described = _as_clauses(spans, numbers, at)
    clauses = _as_clauses(window.candidates, range(len(window.candidates)), at)
    _describe_all(rows, described, clauses, window.flat.tokens, window.flat.starts, at, window.site, *pmi.arrays)
    return rows


def _as_clauses(spans: Sequence[Span], numbers: Sequence[int], at: int) -> Array:
    clauses = np.zeros(len(spans), CLAUSE)
    clauses["sentence"], clauses["outer_start"], clauses["end"] = span_array(spans).T
    clauses["number"], clauses["offset"] = numbers, clauses["sentence"] - at
    return clauses


@allocating_kernel
def _describe_all(
    rows: Array,
    described: Array,
    clauses: Array,
    tokens: Array,
    starts: Array,
    at: int,
    site: Site,
    pmi_keys: Array,
    npmi: Array,
) -> None:
    for clause in clauses:
        locate(clause, _sentence(tokens, starts, clause.sentence), site)
    home = _sentence(tokens, starts, at)
    previous, following = _sentence(tokens, starts, at - 1), _sentence(tokens, starts, at + 1)
    scene = Scene(home, previous, following, site, clauses, host_of(home, site, clauses), pmi_keys, npmi)
    for k, clause in enumerate(described):
        row, s = rows[k], _sentence(tokens, starts, clause.sentence)
        locate(clause, s, site)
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
