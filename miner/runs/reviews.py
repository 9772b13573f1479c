"""Store people's reviews in a run folder, beside the mined tables. Nothing here is ever changed or deleted.

Each sheet that is applied becomes one part of the table `reviews`. To withdraw a sheet is to move its part aside.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa

from miner.io.locations import Location
from miner.io.names import digest
from miner.runs import tables

TEXT_FIELDS = ("antecedent_text", "correlate", "question")
# These depend on the antecedent. A field comes before those that follow from it.
ANTECEDENT_FIELDS = (*TEXT_FIELDS, "construction", "correlate_type", "preposition", "mismatch", "speaker_change")
REMNANT_FIELDS = ("kind", "governor", "negated", "sluice_type", "reading", "multiple")
CORRECTABLE = (*ANTECEDENT_FIELDS, *REMNANT_FIELDS)
FOLLOWERS = {
    "antecedent_text": ANTECEDENT_FIELDS[1:],
    "correlate": ("question", "construction", "correlate_type", "preposition", "mismatch"),
    "question": ("mismatch",),
    "kind": ("governor",),
    "governor": ("kind",),
}
YES, NO, UNSURE = "yes", "no", "unsure"
REVIEW_FILE = re.compile(r"review-\d+-[0-9a-f]{20}\.(?:parquet|csv)")
# Spark and pyarrow pass over a table's folders whose names start with an underscore.
_SHEETS, _WITHDRAWN = "_sheets", "_withdrawn"

PhraseRow = dict[str, Any]  # a row of `sluices`, or a row of `lookalikes` under the column names of `sluices`


@dataclass(frozen=True)
class Review:
    """A Review is what one row of a sheet says about a WH-phrase. docs/tables.md describes the fields."""

    reviewer: str
    sheet: str
    verdict: str | None
    cells: dict[str, str]
    edited: list[str]
    own: dict[str, str]
    stratum: str | None
    stratum_size: int | None
    row: PhraseRow  # the phrase as the reviewer left it

    def states(self, field: str) -> bool:
        """Return whether a cell counts. One that was left alone does not, if a field that it follows was edited."""
        is_outdated = any(field in FOLLOWERS.get(name, ()) for name in self.edited)
        return field in self.edited or (field in self.cells and not is_outdated)


class ReviewStore:
    def __init__(self, root: Location) -> None:
        self.folder = root / "reviews"

    def parts(self) -> list[Location]:
        """Return the parts that count, in the order in which they were applied."""
        return sorted((file for file, _ in self.folder.files() if REVIEW_FILE.fullmatch(file.name)), key=_number)

    def reviews(self) -> list[Review]:
        return [_review(row) for part in self.parts() for row in tables.read(part).to_pylist()]

    def parts_of(self, sheet: str) -> list[Location]:
        return [part for part in self.parts() if tables.read(part, ["sheet"])["sheet"][0].as_py() == sheet]

    def has(self, sheet: str, content: bytes) -> bool:
        """Return whether the sheet had this content when it was last applied."""
        return any(digest(sheet, content) in part.name for part in self.parts_of(sheet)[-1:])

    def add(self, reviews: Sequence[Review], content: bytes) -> None:
        """Store one sheet's reviews, and a copy of its bytes."""
        names = [file for file, _ in self.folder.files(recursive=True) if REVIEW_FILE.fullmatch(file.name)]
        stem = f"review-{max(map(_number, names), default=0) + 1:04d}-{digest(reviews[0].sheet, content)}"
        (self.folder / _SHEETS).make_folder()
        (self.folder / _SHEETS / f"{stem}.csv").write(content)
        applied = {"applied": datetime.now(UTC)}
        rows = [review.row | vars(review) | applied for review in reviews]
        tables.write(self.folder / f"{stem}.parquet", pa.Table.from_pylist(rows, tables.SCHEMAS["reviews"]))

    def withdraw(self, part: Location) -> Location:
        """Move a part out of the table, and return where it now is."""
        (self.folder / _WITHDRAWN).make_folder()
        part.move(target := self.folder / _WITHDRAWN / part.name)
        return target


def _number(file: Location) -> int:
    return int(file.name.split("-")[1])


def _review(stored: dict[str, Any]) -> Review:
    row = {name: stored.get(name) for name in tables.SCHEMAS["sluices"].names}
    stored |= {"cells": dict(stored["cells"]), "own": dict(stored["own"]), "row": row}
    return Review(**{field.name: stored[field.name] for field in fields(Review)})
