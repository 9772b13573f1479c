"""This module computes the features of any spans in a window: those of a clause, and those in `span.py`."""

import numpy as np
import pyarrow as pa

from miner.antecedents.features import span
from miner.antecedents.features.matrix import FEATURES, feature_rows
from miner.antecedents.pmi import PmiTable
from miner.antecedents.site import Site
from miner.antecedents.spans import containment_matrix
from miner.antecedents.window import Span, Window, span_array
from miner.forest import as_matrix, row_type
from miner.jit import Array, kernel
from miner.runs.tables import SCHEMAS

_CLAUSE_FEATURES = tuple(name for name in FEATURES if name != "wh_predicate")  # Spans need no PMI table.
_ROW = row_type(span.FEATURES)
SPAN_FEATURES = (*_CLAUSE_FEATURES, *span.FEATURES, "cut_before", "cut_after", "paragraphs_between", "ends_paragraph")
row_type(SPAN_FEATURES)  # This raises an error if a name is declared twice.
_NO_PMI = PmiTable(pa.Table.from_batches([], SCHEMAS["pmi"]))


def span_matrix(window: Window, spans: list[Span]) -> Array:
    """Return float64[spans, SPAN_FEATURES]. A span takes the position of the smallest candidate that contains it."""
    clauses, extents = span_array(window.candidates), span_array(spans)
    sizes = np.where(containment_matrix(spans, window.candidates), clauses[:, 2] - clauses[:, 1], np.inf)
    numbers = sizes.argmin(axis=1)
    is_contained = np.isfinite(sizes.min(axis=1, keepdims=True))
    cuts = np.abs(extents - clauses[numbers])[:, 1:] * is_contained  # the candidate's tokens before and after the span
    span_rows, flat = np.zeros(len(spans), _ROW), window.flat
    _describe_all(span_rows, extents, flat.tokens, flat.starts, window.remnant.sentence, window.wh_token, window.site)
    clause_rows = feature_rows(window, _NO_PMI, spans, numbers.tolist())
    columns = as_matrix(clause_rows, _CLAUSE_FEATURES), as_matrix(span_rows, span.FEATURES), cuts
    return np.hstack([*columns, _paragraph_features(window)[extents[:, 0]]])


def _paragraph_features(window: Window) -> Array:
    """Return, for each sentence, how many paragraphs or turns start between it and the sluice, and right after it."""
    starts = np.isin(np.arange(len(window.sentences) + 1), list(window.paragraph_starts))
    numbers = starts[:-1].cumsum()
    return np.column_stack([np.abs(numbers - numbers[window.remnant.sentence]), starts[1:]])


@kernel
def _describe_all(rows: Array, spans: Array, tokens: Array, starts: Array, index: int, wh: int, site: Site) -> None:
    """Fill in the rows. `index` is that of the sluice's sentence, and `wh` is the flat index of its WH-word."""
    sluice_sentence = tokens[starts[index] : starts[index + 1]]
    for k in range(len(spans)):
        n, start, end = spans[k, 0], spans[k, 1], spans[k, 2]
        span.describe(rows[k], tokens[starts[n] : starts[n + 1]], start, end, sluice_sentence, site, n == index)
        span.describe_gap(rows[k], tokens, starts[n] + start, starts[n] + end, wh, sluice_sentence, site)
