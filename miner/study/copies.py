"""Find the documents of a run that are word-for-word copies of others, so that each text is counted only once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from miner.io.locations import Location
from miner.jit import Array
from miner.runs import tables
from miner.study.joined import joined_files, passages_of, suspected_files

_MIN_WORDS = 50  # A shorter text, such as "Thanks, I will.", recurs by chance.
_MAX_NAMES_SHOWN = 5
_COLUMNS = ("shard", "words", "fingerprint", "sluice_ids")


@dataclass(frozen=True)
class Copies:
    """Copies holds rows of `documents`, each with the index of its Parquet `part` and of its `row` there."""

    documents: pa.Table
    joined_files: tuple[str, ...] = ()  # the files among them that concatenate other documents

    def __len__(self) -> int:
        return len(self.documents)

    def __str__(self) -> str:
        words, sluices = pc.sum(self.documents["words"]).as_py(), len(self.sluice_ids)
        counts = f"{len(self):,} document(s), with {words:,} words and {sluices:,} sluice(s)"
        more = " and more" if len(self.joined_files) > _MAX_NAMES_SHOWN else ""
        names = ", ".join(self.joined_files[:_MAX_NAMES_SHOWN]) + more
        return f"Left out as copies: {counts}." + (f" These files join other documents: {names}." if names else "")

    @property
    def sluice_ids(self) -> list[str]:
        return pc.list_flatten(self.documents["sluice_ids"]).to_pylist()

    def drop_from_part(self, number: int, documents: pa.Table) -> pa.Table:
        """Return the rows of one Parquet part of `documents` that are not copies."""
        rows = self._rows_by_part.get(number)
        return documents if rows is None else documents.filter(~np.isin(np.arange(len(documents)), rows))

    @cached_property
    def _rows_by_part(self) -> dict[int, Array]:
        return _group_rows_by_part(self.documents)

    def lookalike_ids(self, parts: Sequence[Location]) -> list[str]:
        lists = (tables.read(parts[n], ["lookalike_ids"])[0].take(rows) for n, rows in self._rows_by_part.items())
        return [sluice_id for ids in lists for sluice_id in pc.list_flatten(ids).to_pylist()]


def without_ids(phrases: pa.Table, ids: Sequence[str]) -> pa.Table:
    """Drop one row for each id of a copy: a text and its parsed corpus give an id twice, and one must stay."""
    to_drop, is_kept = Counter(ids), np.ones(len(phrases), bool)
    for n, sluice_id in enumerate(phrases["sluice_id"].to_pylist() if to_drop else ()):
        is_kept[n] = to_drop[sluice_id] <= 0
        to_drop[sluice_id] -= 1
    return phrases.filter(is_kept)


_POSITION = pa.field("part", pa.int64()), pa.field("row", pa.int64())
NO_COPIES = Copies(pa.schema([*map(tables.SCHEMAS["documents"].field, _COLUMNS), *_POSITION]).empty_table())


def find_copies(parts: Sequence[Location], sluices: pa.Table, earlier_parts: Sequence[Location] = ()) -> Copies:
    """Return the copies among a run's `documents`, including those that repeat a document of earlier runs."""
    if not parts or not tables.all_have_column(parts, "fingerprint"):
        return NO_COPIES
    copies = _copies_within(parts, sluices)
    if not earlier_parts:
        return copies
    has_words, keys = pc.field("words") > 0, ["fingerprint", "words", "shard", "doc_id"]
    earlier = _read_documents(earlier_parts, has_words, keys, NO_COPIES)
    own = _read_documents(parts, has_words, (*_COLUMNS, "doc_id"), copies)
    is_long_copy = pc.field("fingerprint").isin(earlier["fingerprint"]) & (pc.field("words") >= _MIN_WORDS)
    numbered = own.select(keys).append_column("index", [np.arange(len(own))])
    namesakes = own.take(numbered.join(earlier, keys, join_type="left semi")["index"]).filter(~is_long_copy)
    repeated = (rows.drop_columns("doc_id") for rows in (own.filter(is_long_copy), namesakes))
    return Copies(pa.concat_tables([copies.documents, *repeated]), copies.joined_files)


def _copies_within(parts: Sequence[Location], sluices: pa.Table) -> Copies:
    """Return the copies within one run. Its sluices show which files may be joined from others."""
    has_repeated_ids = len(sluices["sluice_id"].unique()) < len(sluices)  # Texts were mined with their parsed corpus.
    copies = Copies(_fingerprint_copies(parts, 1 if has_repeated_ids else _MIN_WORDS))
    with_sluices = _read_documents(parts, pc.list_value_length(pc.field("sluice_ids")) > 0, _COLUMNS, copies)
    passages = passages_of(sluices)
    if not (suspects := suspected_files(with_sluices, passages)):
        return copies
    documents = _read_documents(parts, pc.field("words") > 0, _COLUMNS, copies)
    joined = sorted(joined_files(documents, suspects, passages))
    is_joined = pc.field("shard").isin(pa.array(joined, pa.string()))
    return Copies(pa.concat_tables([copies.documents, documents.filter(is_joined)]), tuple(joined))


def _fingerprint_copies(parts: Sequence[Location], min_words: int) -> pa.Table:
    """Return all but one of the documents with each fingerprint. A short one needs the same file name and id too."""
    eligible = _read_documents(parts, pc.field("words") >= min_words, ("words", "fingerprint"), NO_COPIES)
    _, groups, group_sizes = np.unique(eligible["fingerprint"], return_inverse=True, return_counts=True)
    if not (repeated := _group_rows_by_part(eligible.filter(group_sizes[groups] > 1))):
        return NO_COPIES.documents
    columns = (*_COLUMNS, "date", "meta", "doc_id")
    rows = pa.concat_tables(_read_part(parts, number, columns).take(indices) for number, indices in repeated.items())
    order = {  # Of the documents with one fingerprint, the first in this order is the original.
        "fingerprint": rows["fingerprint"],
        "date": rows["date"],
        "less metadata": -np.diff(rows["meta"].combine_chunks().offsets),
        "folder depth": pc.count_substring(rows["shard"], "/"),
        "shares its file": pc.not_equal(rows["doc_id"], rows["shard"]),
        "shard": rows["shard"],
        "doc_id": rows["doc_id"],
    }
    rows = rows.take(pc.sort_indices(pa.table(order), [(name, "ascending") for name in order]))

    def same_as_previous(name: str) -> Array:
        return np.r_[False, pc.equal(rows[name][1:], rows[name][:-1])]

    is_long = rows["words"].to_numpy() >= _MIN_WORDS
    is_copy = same_as_previous("fingerprint") & (is_long | (same_as_previous("shard") & same_as_previous("doc_id")))
    return rows.filter(is_copy).select([*_COLUMNS, "part", "row"])


def _read_documents(parts: Sequence[Location], where: pc.Expression, columns: Sequence[str], skip: Copies) -> pa.Table:
    numbers = range(len(parts))
    return pa.concat_tables(skip.drop_from_part(n, _read_part(parts, n, columns)).filter(where) for n in numbers)


def _read_part(parts: Sequence[Location], number: int, columns: Sequence[str]) -> pa.Table:
    rows = tables.read(parts[number], columns)
    return rows.append_column("part", [np.full(len(rows), number)]).append_column("row", [np.arange(len(rows))])


def _group_rows_by_part(documents: pa.Table) -> dict[int, Array]:
    groups = documents.group_by("part", use_threads=False).aggregate([("row", "list")])
    return {part.as_py(): rows.values.to_numpy() for part, rows in zip(groups["part"], groups["row_list"], strict=True)}
