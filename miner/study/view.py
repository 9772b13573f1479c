"""Open one run for study, with its reviews laid over its sluices, and with each of its texts counted once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import MinerError
from miner.io.locations import Location
from miner.runs import tables
from miner.runs.corrections import Corrections
from miner.runs.folder import RunFolder
from miner.runs.matching import as_phrases, has_reviewable_lookalikes
from miner.runs.record import check_ended, is_unfinished
from miner.runs.reviews import Review, ReviewStore
from miner.study.copies import NO_COPIES, find_copies, without_ids

REJECTED_TEXT = (
    "sentence_text quote quote_before quote_after context_speakers context_sentences context_offsets".split()
)
_ORDER = [(name, "ascending") for name in ("shard", "doc_id", "sentence", "remnant_start", "sluice_id")]


class RunView:
    """A RunView holds a run's `hits` as they were mined, and its `sluices` as the reviews have corrected them."""

    def __init__(
        self, folder: Location, with_copies: bool = False, as_mined: bool = False, earlier: Sequence["RunView"] = ()
    ) -> None:
        """A document that one of the `earlier` runs has too is left out as a copy."""
        self.root, self.tables = folder, RunFolder(folder, as_mined=True)
        if "sluices" not in self.tables and not is_unfinished(folder, "resolve"):
            raise MinerError(f"{folder} has no `sluices` table: give the --output of `mine` or `resolve`.")
        check_ended(folder, "resolve")
        repeats = self.tables["repeats"].to_pylist() if "repeats" in self.tables else []
        self.originals = {row["sluice_id"]: row["original_id"] for row in repeats}
        self.all_hits = tables.read(folder / "sluices").sort_by(_ORDER)
        self.document_parts = tables.parts(folder / "documents")
        earlier_parts = [part for run in earlier for part in run.document_parts]
        reviews, self._with_copies = [] if as_mined else ReviewStore(folder).reviews(), with_copies
        needs_copies = reviews or not with_copies
        self._copies = find_copies(self.document_parts, self.all_hits, earlier_parts) if needs_copies else NO_COPIES
        self.copies = NO_COPIES if with_copies else self._copies  # those that are left out
        self.hits = without_ids(self.all_hits, self.copies.sluice_ids)
        self.lay_over(reviews)

    def lay_over(self, reviews: Sequence[Review]) -> None:
        """Set `corrections`, and `sluices`, which are the hits as the reviews correct them."""
        in_copies = Counter([*self._copies.sluice_ids, *self._lookalikes_in_copies] if reviews else [])
        self.corrections = Corrections(self.root, reviews, in_copies, self._with_copies)
        self.sluices = self.corrections.applied_to(self.hits).sort_by(_ORDER) if reviews else self.hits

    def with_reviews(self, reviews: Sequence[Review]) -> Self:
        """Return the same run under other reviews."""
        view = copy(self)
        view.lay_over(reviews)
        return view

    def all_rejected(self, with_text: bool) -> pa.Table:
        """Return the look-alikes as they were mined, under the column names of `sluices`."""
        if not has_reviewable_lookalikes(self.root):
            raise MinerError(f"The run in {self.root} is too old to have kept its rejected phrases: mine it again.")
        columns = [name for name in tables.SCHEMAS["lookalikes"].names if with_text or name not in REJECTED_TEXT]
        return as_phrases(tables.read(self.root / "lookalikes", columns))

    def rejected(self, with_text: bool) -> pa.Table:
        """Return the look-alikes of the documents that count."""
        left_out = [] if self._with_copies else self._lookalikes_in_copies
        return without_ids(self.all_rejected(with_text), left_out).sort_by(_ORDER)

    def with_text(self, phrases: pa.Table) -> pa.Table:
        """Return some phrases with their text, which is read now if they are rejected ones that lack it."""
        if "sentence_text" in phrases.column_names:
            return phrases
        parts = tables.rows_with(self.root / "lookalikes", "sluice_id", phrases["sluice_id"].to_pylist())
        rows = pa.concat_tables([tables.SCHEMAS["lookalikes"].empty_table(), *parts])
        rows = rows.take(pc.index_in(phrases["sluice_id"], rows["sluice_id"].combine_chunks()))
        for name in REJECTED_TEXT:
            phrases = phrases.append_column(name, rows[name])
        return phrases

    @cached_property
    def _lookalikes_in_copies(self) -> list[str]:
        return self._copies.lookalike_ids(self.document_parts) if has_reviewable_lookalikes(self.root) else []

    def documents(self) -> Iterator[pa.Table]:
        """Yield the documents that count, one Parquet part at a time to bound memory."""
        for number, part in enumerate(self.document_parts):
            yield self.copies.drop_from_part(number, tables.read(part))

    @cached_property
    def has_word_counts(self) -> bool:
        """Return whether the run has counted words. In an older one, its tokens stand in for them."""
        return tables.all_have_column(self.document_parts, "words")
