"""All the features of some stretches of words in a window."""

import numpy as np
import pyarrow as pa

from miner.antecedents.features import span
from miner.antecedents.features.matrix import FEATURES, feature_rows
from miner.antecedents.pmi import PmiTable
from miner.antecedents.site import Site
from miner.antecedents.spans import holders
from miner.antecedents.window import Span, Window, span_array
from miner.forest import as_matrix, feature_names, row_type
from miner.jit import Array, kernel
from miner.runs.tables import SCHEMAS

_SHARED = tuple(name for name in FEATURES if name != "wh_predicate")  # so that they suit any PMI table
_OWN = feature_names(span)
_ROW = row_type(_OWN)
SPAN_FEATURES = (*_SHARED, *_OWN, "cut_before", "cut_after")
row_type(SPAN_FEATURES)  # refuses a name that is taken
_NO_PMI = PmiTable(pa.Table.from_batches([], SCHEMAS["pmi"]))


def span_matrix(window: Window, spans: list[Span]) -> Array:
    """float64[spans, SPAN_FEATURES]. Each stands among the candidates where the smallest that holds it does."""
    clauses, places = span_array(window.candidates), span_array(spans)
    sizes = np.where(holders(spans, window.candidates), clauses[:, 2] - clauses[:, 1], np.inf)
    numbers = sizes.argmin(axis=1)
    cuts = np.abs(places - clauses[numbers])[:, 1:] * np.isfinite(sizes.min(axis=1, keepdims=True))
    own, flat = np.zeros(len(spans), _ROW), window.flat
    _describe_all(own, places, flat.tokens, flat.starts, window.remnant.sentence, window.wh_token, window.site)
    shared = feature_rows(window, _NO_PMI, spans, numbers.tolist())
    return np.hstack([as_matrix(shared, _SHARED), as_matrix(own, _OWN), cuts])


@kernel
def _describe_all(rows: Array, spans: Array, tokens: Array, starts: Array, at: int, wh: int, site: Site) -> None:
    home = tokens[starts[at] : starts[at + 1]]
    for k in range(len(spans)):
        n, start, end = spans[k, 0], spans[k, 1], spans[k, 2]
        span.describe(rows[k], tokens[starts[n] : starts[n + 1]], start, end, home, site, n == at)
        span.describe_way(rows[k], tokens, starts[n] + start, starts[n] + end, wh, home, site)
