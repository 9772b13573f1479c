"""Store people's reviews in a run folder, beside the mined tables. Nothing here is ever changed or deleted.

Each sheet that is applied becomes one part of the table `reviews`. To withdraw a sheet is to move its part aside.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa

from miner.io.locations import Location
from miner.io.names import digest
from miner.runs import checksums, tables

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
UNNAMED = "reviewer-"  # The report starts the name of a reader who gives none with this.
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
    checksum: str
    stratum: str | None
    stratum_size: int | None
    row: PhraseRow  # the phrase as the reviewer left it

    @property
    def is_revision(self) -> bool:
        """Return whether the reviewer saw the result of earlier reviews."""
        return checksums.showed_reviews(self.checksum)

    @property
    def origin(self) -> tuple[str, ...]:
        """Return what the versions of one row have in common: the browser, or else the sheet and the export."""
        if browser := checksums.browser(self.checksum):
            return (browser,)
        return self.reviewer, self.sheet, self.checksum

    def states(self, field: str) -> bool:
        """Return whether a cell counts. One that was left alone does not, if a field that it follows was edited."""
        is_outdated = any(field in FOLLOWERS.get(name, ()) for name in self.edited)
        return field in self.edited or (field in self.cells and not is_outdated)


def last_versions(reviews: Sequence[Review]) -> list[Review]:
    """Return a phrase's reviews without those that a later version of the same row replaces, and without empty ones."""
    standing: list[Review] = []
    for review in reviews:
        for earlier in [one for one in standing if _replaces(review, one)]:
            standing.remove(earlier)
            if not (review.verdict or checksums.browser(review.checksum)):  # An export leaves the verdicts out.
                review = replace(review, verdict=earlier.verdict)
        standing.append(review)
    return [review for review in standing if review.verdict or review.edited or review.own]


def _replaces(review: Review, earlier: Review) -> bool:
    """Return whether both are one row. Under another name it is another's, unless the report made the first up."""
    is_same_person = earlier.reviewer == review.reviewer or earlier.reviewer.startswith(UNNAMED)
    return earlier.origin == review.origin and is_same_person


class ReviewStore:
    """A ReviewStore reads and writes the folder `reviews` of a run."""

    def __init__(self, root: Location) -> None:
        self.folder = root / "reviews"

    def parts(self) -> list[Location]:
        """Return the parts that count, in the order in which they were applied."""
        return sorted((file for file, _ in self.folder.files() if REVIEW_FILE.fullmatch(file.name)), key=_number)

    def reviews(self) -> list[Review]:
        return [_review(row) for part in self.parts() for row in tables.read(part).to_pylist()]

    def parts_of(self, sheet: str) -> list[Location]:
        return [part for part in self.parts() if _sheet_of(part) == sheet]

    def sheets_with(self, content: bytes) -> list[str]:
        """Return the sheets that had this content when they were last applied."""
        last_parts = {_sheet_of(part): part for part in self.parts()}
        return [sheet for sheet, part in last_parts.items() if digest(content) in part.name]

    def add(self, reviews: Sequence[Review], content: bytes) -> None:
        """Store one sheet's reviews, and a copy of its bytes."""
        names = [file for file, _ in self.folder.files(recursive=True) if REVIEW_FILE.fullmatch(file.name)]
        stem = f"review-{max(map(_number, names), default=0) + 1:04d}-{digest(content)}"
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


def _sheet_of(part: Location) -> str:
    return tables.read(part, ["sheet"])["sheet"][0].as_py()


def _number(file: Location) -> int:
    return int(file.name.split("-")[1])


def _review(stored: dict[str, Any]) -> Review:
    row = {name: stored.get(name) for name in tables.SCHEMAS["sluices"].names}
    stored |= {"cells": dict(stored["cells"]), "own": dict(stored["own"]), "row": row}
    return Review(**{field.name: stored[field.name] for field in fields(Review)})
