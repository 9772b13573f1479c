"""This module lists the features of all groups, and computes them for a window's candidates."""

from collections.abc import Sequence

import numpy as np

from miner.antecedents.features import form, paper, position, sluice
from miner.antecedents.features.context import CLAUSE, SluiceContext, complete_clause, host_of
from miner.antecedents.pmi import PmiTable
from miner.antecedents.site import Site
from miner.antecedents.window import Span, Window, span_array
from miner.forest import as_matrix, row_type
from miner.jit import Array, allocating_kernel

GROUPS, LINEAR_FEATURES = paper.GROUPS, paper.FEATURES
FEATURES = paper.FEATURES + sluice.FEATURES + position.FEATURES + form.FEATURES
_ROW = row_type(FEATURES)


def feature_matrix(window: Window, pmi: PmiTable, names: tuple[str, ...]) -> Array:
    """Return the named features as float64[candidates, names]."""
    return as_matrix(feature_rows(window, pmi, window.candidates, range(len(window.candidates))), names)


def feature_rows(window: Window, pmi: PmiTable, spans: Sequence[Span], numbers: Sequence[int]) -> Array:
    """Return a record of all features for each span. Span k is placed among the candidates at index `numbers[k]`."""
    rows, flat, sluice_index = np.zeros(len(spans), _ROW), window.flat, window.remnant.sentence
    clauses = _as_clauses(window, spans, numbers)
    candidates = _as_clauses(window, window.candidates, range(len(window.candidates)))
    _describe_all(rows, clauses, candidates, flat.tokens, flat.starts, sluice_index, window.site, *pmi.arrays)
    return rows


def _as_clauses(window: Window, spans: Sequence[Span], numbers: Sequence[int]) -> Array:
    clauses = np.zeros(len(spans), CLAUSE)
    clauses["sentence"], clauses["outer_start"], clauses["end"] = span_array(spans).T
    clauses["number"], clauses["offset"] = numbers, clauses["sentence"] - window.remnant.sentence
    return clauses


@allocating_kernel
def _describe_all(
    rows: Array,
    clauses: Array,
    candidates: Array,
    tokens: Array,
    starts: Array,
    sluice_index: int,
    site: Site,
    pmi_keys: Array,
    npmi: Array,
) -> None:
    for candidate in candidates:
        complete_clause(candidate, _sentence(tokens, starts, candidate.sentence), site)
    current = _sentence(tokens, starts, sluice_index)
    previous, following = _sentence(tokens, starts, sluice_index - 1), _sentence(tokens, starts, sluice_index + 1)
    host = host_of(current, site, candidates)
    context = SluiceContext(current, previous, following, site, candidates, host, pmi_keys, npmi)
    for k, clause in enumerate(clauses):
        row, s = rows[k], _sentence(tokens, starts, clause.sentence)
        complete_clause(clause, s, site)
        paper.describe(row, s, clause, context)
        sluice.describe(row, s, clause, context)
        position.describe(row, s, clause, context)
        form.describe(row, s, clause, context)


@allocating_kernel
def _sentence(tokens: Array, starts: Array, n: int) -> Array:
    """Return the tokens of sentence n, or none if it is outside the window."""
    return tokens[starts[n] : starts[n + 1]] if 0 <= n < len(starts) - 1 else tokens[:0]
