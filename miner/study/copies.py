"""The documents of a run that are word-for-word copies of others, and so are counted only once."""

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

FEWEST_WORDS = 50  # a shorter text, such as "Thanks, I will.", recurs by chance
_NAMED = 5  # joined files, in the note
_COLUMNS = ("shard", "words", "fingerprint", "sluice_ids")


@dataclass(frozen=True)
class Copies:
    """Their rows of `documents`, each with the numbers of its `part` of that table and of its `row` there."""

    documents: pa.Table
    joined: tuple[str, ...] = ()  # the files among them that are joined from other documents

    def __len__(self) -> int:
        return len(self.documents)

    def __str__(self) -> str:
        words, sluices = pc.sum(self.documents["words"]).as_py(), len(self.sluice_ids)
        counts = f"{len(self):,} document(s), with {words:,} words and {sluices:,} sluice(s)"
        names = ", ".join(self.joined[:_NAMED]) + (" and more" if len(self.joined) > _NAMED else "")
        return f"Left out as copies: {counts}." + (f" These files join other documents: {names}." if names else "")

    @property
    def sluice_ids(self) -> list[str]:
        return pc.list_flatten(self.documents["sluice_ids"]).to_pylist()

    def out_of_part(self, number: int, documents: pa.Table) -> pa.Table:
        """Return a part of the table `documents` without the copies."""
        rows = self._rows_by_part.get(number)
        return documents if rows is None else documents.filter(~np.isin(np.arange(len(documents)), rows))

    @cached_property
    def _rows_by_part(self) -> dict[int, Array]:
        return _by_part(self.documents)

    def out_of_sluices(self, sluices: pa.Table) -> pa.Table:
        """Return the sluices without the copies'. A text and its parsed store give the same id twice, and one stays."""
        left, kept = Counter(self.sluice_ids), np.ones(len(sluices), bool)
        for n, sluice_id in enumerate(sluices["sluice_id"].to_pylist() if left else ()):
            kept[n] = left[sluice_id] <= 0
            left[sluice_id] -= 1
        return sluices.filter(kept)


_PLACE = pa.field("part", pa.int64()), pa.field("row", pa.int64())
NONE = Copies(pa.schema([*map(tables.SCHEMAS["documents"].field, _COLUMNS), *_PLACE]).empty_table())


def copies_in(table: Location, sluices: pa.Table) -> Copies:
    """Return the copies in a run's `documents` table. Its sluices show which files may be joined from others."""
    parts = tables.parts(table)
    if not parts or not all("fingerprint" in tables.open_part(part).schema_arrow.names for part in parts):
        return NONE  # the run is too old to have fingerprints
    has_texts_and_their_store = len(sluices["sluice_id"].unique()) < len(sluices)
    copies = Copies(_later_copies(parts, 1 if has_texts_and_their_store else FEWEST_WORDS))
    with_sluices = _rows(parts, pc.list_value_length(pc.field("sluice_ids")) > 0, _COLUMNS, copies)
    passages = passages_of(sluices)
    if not (suspects := suspected_files(with_sluices, passages)):
        return copies
    documents = _rows(parts, pc.field("words") > 0, _COLUMNS, copies)
    joined = sorted(joined_files(documents, suspects, passages))
    is_joined = pc.field("shard").isin(pa.array(joined, pa.string()))
    return Copies(pa.concat_tables([copies.documents, documents.filter(is_joined)]), tuple(joined))


def _later_copies(parts: Sequence[Location], fewest_words: int) -> pa.Table:
    """Of documents with one fingerprint, keep the earliest, else the best described, else the one nearest at hand.

    A short document is a copy only of itself, under the same file name and id.
    """
    long = _rows(parts, pc.field("words") >= fewest_words, ("words", "fingerprint"))
    _, kinds, counts = np.unique(long["fingerprint"], return_inverse=True, return_counts=True)
    if not (repeated := _by_part(long.filter(counts[kinds] > 1))):
        return NONE.documents
    columns = (*_COLUMNS, "date", "meta", "doc_id")
    rows = pa.concat_tables(_numbered(parts, number, columns).take(wanted) for number, wanted in repeated.items())
    order = {
        "fingerprint": rows["fingerprint"],
        "date": rows["date"],
        "fewer fields": -np.diff(rows["meta"].combine_chunks().offsets),
        "folders": pc.count_substring(rows["shard"], "/"),
        "shares its file": pc.not_equal(rows["doc_id"], rows["shard"]),
        "shard": rows["shard"],
        "doc_id": rows["doc_id"],
    }
    rows = rows.take(pc.sort_indices(pa.table(order), [(name, "ascending") for name in order]))
    same = {
        name: np.r_[False, pc.equal(rows[name][1:], rows[name][:-1])] for name in ("fingerprint", "shard", "doc_id")
    }
    is_later = same["fingerprint"] & ((rows["words"].to_numpy() >= FEWEST_WORDS) | (same["shard"] & same["doc_id"]))
    return rows.filter(is_later).select([*_COLUMNS, "part", "row"])


def _rows(parts: Sequence[Location], wanted: pc.Expression, columns: Sequence[str], copies: Copies = NONE) -> pa.Table:
    """Return some documents, other than the copies, with their `part` and `row`."""
    numbers = range(len(parts))
    return pa.concat_tables(copies.out_of_part(n, _numbered(parts, n, columns)).filter(wanted) for n in numbers)


def _numbered(parts: Sequence[Location], number: int, columns: Sequence[str]) -> pa.Table:
    rows = tables.read(parts[number], columns)
    return rows.append_column("part", [np.full(len(rows), number)]).append_column("row", [np.arange(len(rows))])


def _by_part(documents: pa.Table) -> dict[int, Array]:
    """Return the documents' rows in each part."""
    groups = documents.group_by("part", use_threads=False).aggregate([("row", "list")])
    return {part.as_py(): rows.values.to_numpy() for part, rows in zip(groups["part"], groups["row_list"], strict=True)}
