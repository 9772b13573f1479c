"""Lay a run's reviews over its mined sluices. Every reader of a run gets the corrected table from here."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from miner.io.locations import Location
from miner.runs.consensus import Consensus
from miner.runs.matching import find_originals, find_phrases_of, is_hit
from miner.runs.reviews import PhraseRow, Review, last_versions

STATUS = "review_status"


class Corrections:
    """Corrections holds the consensus on each reviewed phrase of a run. It is false if there are no reviews."""

    def __init__(
        self,
        root: Location,
        reviews: Sequence[Review],
        in_copies: Counter[str] | None = None,
        with_copies: bool = False,
    ) -> None:
        """A review of a phrase whose id is counted `in_copies` goes to the original. `with_copies`, it goes to both."""
        self.root, self.reviews = root, reviews
        self.unmatched: dict[tuple, Review] = {}  # the last review of each phrase that the run no longer has
        found = find_phrases_of(root, [review.row for review in reviews]) if reviews else []
        originals = find_originals(root, filter(None, found), in_copies) if in_copies else {}
        phrases, attached = {}, defaultdict(list)
        for review, phrase in zip(reviews, found, strict=True):
            targets = [phrase]
            if phrase and phrase["sluice_id"] in originals:
                targets = [originals[phrase["sluice_id"]], *([phrase] if with_copies else [])]
            if not any(targets):
                self.unmatched[_place_in_text(review.row)] = review
            for target in filter(None, targets):
                phrases[target["sluice_id"]] = target
                attached[target["sluice_id"]].append(review)
        standing = {sluice_id: last_versions(attached[sluice_id]) for sluice_id in sorted(phrases)}
        self.by_id = {key: Consensus(phrases[key], own) for key, own in standing.items() if own}
        self.own_columns = sorted({name for review in reviews for name, text in review.own.items() if text})

    def __bool__(self) -> bool:
        return bool(self.reviews)

    @property
    def added_ids(self) -> list[str]:
        return [sluice_id for sluice_id, one in self.by_id.items() if one.row and not is_hit(one.phrase)]

    def with_empty_columns(self, sluices: pa.Table) -> pa.Table:
        """Return mined sluices with the columns that the reviews add, but nothing in them."""
        for name in [STATUS, *self.own_columns] if self else ():
            sluices = sluices.append_column(name, pa.nulls(len(sluices), pa.string()))
        return sluices

    def applied_to(self, sluices: pa.Table) -> pa.Table:
        """Return the sluices without the false hits, with corrected fields, and with the added ones at the end."""
        if not self:
            return sluices
        sluices = self.with_empty_columns(sluices)
        is_reviewed = pc.is_in(sluices["sluice_id"], pa.array(self.by_id, pa.string())).to_numpy()
        ids = dict(zip(np.flatnonzero(is_reviewed), sluices["sluice_id"].filter(is_reviewed).to_pylist(), strict=True))
        ids |= dict(enumerate(self.added_ids, len(sluices)))
        kept = {position: one for position, sluice_id in ids.items() if (one := self.by_id[sluice_id]).row}
        rows = [(one.row or {}) | one.own | {STATUS: one.status} for one in kept.values()]
        table = pa.concat_tables([sluices.filter(~is_reviewed), pa.Table.from_pylist(rows, sluices.schema)])
        return table.take(np.argsort(np.r_[np.flatnonzero(~is_reviewed), list(kept)]))

    def describe(self, total: int, folder: str | None = None) -> str:
        """Say how much of a run with `total` hits has been reviewed, and what needs attention.

        `folder` stands for the run's path, in a text that may be passed on to others.
        """
        hits = [one for one in self.by_id.values() if is_hit(one.phrase)]
        removed, corrected = sum(not one.row for one in hits), sum(bool(one.corrected_fields) for one in hits)
        text = (
            f"Reviews cover {len(hits):,} of {total:,} hits ({removed:,} removed, {corrected:,} corrected) and "
            f"{len(self.by_id) - len(hits):,} rejected phrases ({len(self.added_ids):,} added)."
        )
        if disputed := sum(bool(one.disagreements) for one in self.by_id.values()):
            text += f" Reviewers disagree on {disputed:,}."
        if unmatched := len(self.unmatched):
            text += f" {unmatched:,} more are not applied, since their text has changed or is no longer in the run."
        return text + (f" `sluice-miner review {folder or self.root}` lists them." if disputed or unmatched else "")


def _place_in_text(row: PhraseRow) -> tuple:
    """Return what stays the same when a phrase's id changes."""
    return row["doc_id"], (row["quote_before"] or "").rpartition("\n")[2], row["sentence_text"], row["remnant_start"]
