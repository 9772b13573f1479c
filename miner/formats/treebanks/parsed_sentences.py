"""Convert sentences to and from the columns of a parsed corpus."""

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

_TOKEN_COLUMNS = ("words", "lemmas", "tags", "heads", "relations", "char_starts", "char_ends")
SENTENCE_COLUMNS = (*_TOKEN_COLUMNS, "clauses")
_TAG_NAMES = {bit: names.split()[0] for bit, names in tag.NAMES.items()}
_RELATION_NAMES = {bit: labels.split()[0] for bit, labels in rel.LABELS.items()} | {0: "root"}


def to_row(sentence: Sentence) -> dict[str, Any]:
    """Return the sentence's value for each of SENTENCE_COLUMNS."""
    tokens = sentence.tokens
    codes = zip(tokens["word"].tolist(), tokens["tag"].tolist(), strict=True)
    return {
        "words": sentence.words(),
        "lemmas": [sentence.lemma(i) for i in range(len(sentence))],
        "tags": ["''" if word == CLOSING_QUOTE else _TAG_NAMES.get(bit, "punctuation") for word, bit in codes],
        "heads": tokens["head"].tolist(),
        "relations": [_RELATION_NAMES.get(bit, "dep") for bit in tokens["rel"].tolist()],
        "char_starts": tokens["begin"].tolist(),
        "char_ends": tokens["end"].tolist(),
        "clauses": sentence.clauses.tolist(),
    }


def from_rows(rows: pa.Table) -> tuple[Sentences, Array]:
    """Return the rows' sentences, and a mask of the corrupt rows, whose sentences are empty."""
    is_corrupt = _are_malformed(rows)
    is_well_formed = ~is_corrupt
    rows = rows.filter(is_well_formed)
    values = {name: pc.list_flatten(rows[name]).combine_chunks() for name in SENTENCE_COLUMNS}
    data, fields = _concatenate_columns([values[name] for name in ("words", "lemmas", "tags", "relations")])
    sentences, faults = Columns(data, fields, values["heads"].to_numpy(), _list_edges(rows["words"])).encoded()
    tokens = sentences.tokens
    tokens["begin"], tokens["end"] = values["char_starts"].to_numpy(), values["char_ends"].to_numpy()
    tokens["rel"][tokens["head"] < 0] = 0
    clauses = values["clauses"].flatten().to_numpy().copy().view(EXTENT)
    sentences.bounds["clause"] = _list_edges(rows["clauses"])
    clause_rows = pc.list_parent_indices(rows["clauses"]).to_numpy()
    starts, ends, lengths = clauses["start"], clauses["end"], np.diff(sentences.starts)[clause_rows]
    is_faulty = faults != 0
    is_faulty[clause_rows[(starts < 0) | (starts > ends) | (ends > lengths)]] = True
    is_corrupt[is_well_formed] = is_faulty
    return replace(sentences, clauses=clauses).emptied(is_faulty).spread(is_well_formed), is_corrupt


def _are_malformed(rows: pa.Table) -> Array:
    """Return a mask of the rows with a null, with lists of unequal lengths, or with a clause that is not a pair."""
    lengths = list_lengths(rows["words"])
    is_malformed = np.any([list_lengths(rows[name]) != lengths for name in _TOKEN_COLUMNS], axis=0)
    for name in SENTENCE_COLUMNS:
        is_malformed |= _has_null(rows[name])
    clauses, clause_rows = pc.list_flatten(rows["clauses"]), pc.list_parent_indices(rows["clauses"]).to_numpy()
    is_malformed[clause_rows[_has_null(clauses) | (list_lengths(clauses) != 2)]] = True
    return is_malformed


def _has_null(lists: pa.ChunkedArray) -> Array:
    has_null = lists.is_null().to_numpy().copy()
    if (items := pc.list_flatten(lists)).null_count:
        has_null[pc.list_parent_indices(lists).filter(items.is_null()).to_numpy()] = True
    return has_null


def list_lengths(lists: pa.ChunkedArray) -> Array:
    return pc.list_value_length(lists).fill_null(0).to_numpy()


def _list_edges(lists: pa.ChunkedArray) -> Array:
    return np.r_[0, np.cumsum(list_lengths(lists), dtype=np.int64)]


def string_buffer(strings: pa.Array) -> tuple[bytes, Array, Array]:
    """Return the bytes of an unsliced array of strings, and where each string starts and ends in them."""
    _, offsets, data = strings.buffers()
    edges = np.frombuffer(offsets, np.int32, len(strings) + 1).astype(np.int64)
    return data.to_pybytes(), edges[:-1], edges[1:]


def _concatenate_columns(columns: list[pa.Array]) -> tuple[bytes, Array]:
    """Return the strings' bytes, and int64[rows, columns, 2] for where each starts and ends in them."""
    data, starts, ends = string_buffer(pa.concat_arrays(columns))
    return data, np.stack([starts, ends], axis=1).reshape(len(columns), -1, 2).swapaxes(0, 1)
