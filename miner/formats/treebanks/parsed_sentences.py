"""A sentence as the columns of a parsed corpus, and many back from them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from miner.jit import Array
from miner.syntax import rel, tag
from miner.syntax.columns import Columns
from miner.syntax.sentences import Sentence, Sentences
from miner.syntax.tokens import CLOSING_QUOTE
from miner.syntax.trees import EXTENT

_OF_TOKENS = ("words", "lemmas", "tags", "heads", "relations", "char_starts", "char_ends")
COLUMNS = (*_OF_TOKENS, "clauses")
_TAG_NAMES = {bit: names.split()[0] for bit, names in tag.NAMES.items()}
_RELATION_NAMES = {bit: labels.split()[0] for bit, labels in rel.LABELS.items()} | {0: "root"}


def stored(sentence: Sentence) -> tuple[Any, ...]:
    tokens = sentence.tokens
    codes = zip(tokens["word"].tolist(), tokens["tag"].tolist(), strict=True)
    return (
        sentence.words(),
        [sentence.lemma(i) for i in range(len(sentence))],
        ["''" if word == CLOSING_QUOTE else _TAG_NAMES.get(bit, "punctuation") for word, bit in codes],
        tokens["head"].tolist(),
        [_RELATION_NAMES.get(bit, "dep") for bit in tokens["rel"].tolist()],
        tokens["begin"].tolist(),
        tokens["end"].tolist(),
        sentence.clauses.tolist(),
    )


def restored(rows: pa.Table) -> tuple[Sentences, Array]:
    """And which of the rows are corrupt. Their sentences are empty."""
    is_corrupt = _are_misshapen(rows)
    is_present = ~is_corrupt
    rows = rows.filter(is_present)
    values = {name: pc.list_flatten(rows[name]).combine_chunks() for name in COLUMNS}
    data, fields = _in_one_buffer([values[name] for name in ("words", "lemmas", "tags", "relations")])
    sentences, faults = Columns(data, fields, values["heads"].to_numpy(), _starts(rows["words"])).encoded()
    tokens = sentences.tokens
    tokens["begin"], tokens["end"] = values["char_starts"].to_numpy(), values["char_ends"].to_numpy()
    tokens["rel"][tokens["head"] < 0] = 0
    clauses = values["clauses"].flatten().to_numpy().copy().view(EXTENT)
    sentences.bounds["clause"] = _starts(rows["clauses"])
    owners = pc.list_parent_indices(rows["clauses"]).to_numpy()
    starts, ends, sizes = clauses["start"], clauses["end"], np.diff(sentences.starts)[owners]
    is_faulty = faults != 0
    is_faulty[owners[(starts < 0) | (starts > ends) | (ends > sizes)]] = True
    is_corrupt[is_present] = is_faulty
    return replace(sentences, clauses=clauses).emptied(is_faulty).spread(is_present), is_corrupt


def _are_misshapen(rows: pa.Table) -> Array:
    """Those with a null, with lists of unequal lengths, or with a clause that is no pair."""
    sizes = _sizes(rows["words"])
    found = np.any([_sizes(rows[name]) != sizes for name in _OF_TOKENS], axis=0)
    for name in COLUMNS:
        found |= _has_null(rows[name])
    clauses, owners = pc.list_flatten(rows["clauses"]), pc.list_parent_indices(rows["clauses"]).to_numpy()
    found[owners[_has_null(clauses) | (_sizes(clauses) != 2)]] = True
    return found


def _has_null(lists: pa.ChunkedArray) -> Array:
    found = lists.is_null().to_numpy().copy()
    if (items := pc.list_flatten(lists)).null_count:
        found[pc.list_parent_indices(lists).filter(items.is_null()).to_numpy()] = True
    return found


def _sizes(lists: pa.ChunkedArray) -> Array:
    return pc.list_value_length(lists).fill_null(0).to_numpy()


def _starts(lists: pa.ChunkedArray) -> Array:
    return np.r_[0, np.cumsum(_sizes(lists), dtype=np.int64)]


def _in_one_buffer(columns: list[pa.Array]) -> tuple[bytes, Array]:
    """The strings' bytes, and int64[rows, columns, 2] for where each starts and ends in them."""
    joined = pa.concat_arrays(columns)
    _, offsets, data = joined.buffers()
    edges = np.frombuffer(offsets, np.int32, len(joined) + 1).astype(np.int64)
    extents = np.stack([edges[:-1], edges[1:]], axis=1).reshape(len(columns), -1, 2)
    return data.to_pybytes(), extents.swapaxes(0, 1)
