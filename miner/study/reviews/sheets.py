"""Read a review sheet, which is an exported CSV with verdicts, corrections and a reviewer's own columns filled in."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from miner.detection.classify import PHRASE_KINDS
from miner.errors import MinerError
from miner.io.spreadsheets import FIRST_ROWS, OPEN_QUOTE, layout_of, normalize_name
from miner.io.streams import InputFile, lines
from miner.runs import checksums
from miner.runs.corrections import STATUS
from miner.runs.matching import is_hit
from miner.runs.reviews import ANTECEDENT_FIELDS, CORRECTABLE, NO, UNSURE, YES, PhraseRow, Review
from miner.runs.tables import SCHEMAS
from miner.study.cells import row_checksum, without_apostrophe
from miner.study.fields import RUN
from miner.study.reviews.edits import differs_from, has_edits, read_edits, read_own_cells
from miner.study.reviews.index import SluiceIndex
from miner.study.study import Study

_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "1"), YES),
    **dict.fromkeys(("no", "n", "false", "0"), NO),
    **dict.fromkeys(("?", "unsure", "doubtful"), UNSURE),
    "": None,
}
_IGNORED_SUFFIX = re.compile(r"\.$|[.,]00?$")  # as in "Yes." and "1.0"
_REQUIRED_COLUMNS = ("sluice_id", "is_sluice")
SHEET_COLUMNS = (*_REQUIRED_COLUMNS, "passage", "stratum", "stratum_size", "reviewer", checksums.COLUMN, STATUS)
_ROW_NUMBERS = ("column_1", "unnamed:_0")  # pandas and R write them first, under no name.
_UNCHECKED_COLUMNS = re.compile(r"(quote|context|sentence)_.*|quote|.*_(start|end|sentence|pieces)|meta|date")


class SheetRow(NamedTuple):
    review: Review  # Its `row` is the phrase as it was exported, without the edits.
    place: str  # the file and line, for messages
    positions: str  # the cell `antecedent_pieces`, in which the report says where the antecedent's words were selected


@dataclass
class Sheet:
    """A Sheet is a reviewer's file, with the rows that say something and a tally of those that do not."""

    file: InputFile
    path: str  # by which the run knows it
    name: str  # of its reviewer, in the rows that name none
    rows: list[SheetRow] = field(default_factory=list)
    blank_rows: int = 0  # those without a verdict
    ignored: dict[str, str] = field(default_factory=dict)  # from a column to the first place where it is not kept
    unclear_rows: int = 0  # those without a verdict or a checksum that differ from the run


def reserved_columns(study: Study) -> set[str]:
    """Return the names that a reviewer's own column cannot have."""
    return {*SHEET_COLUMNS, *SCHEMAS["sluices"].names, "year", RUN, *study.meta_fields}


class SheetReader:
    def __init__(self, study: Study) -> None:
        (self._run,) = study.runs
        self._index, self._reserved = SluiceIndex(self._run), reserved_columns(study)

    def read(self, sheet: Sheet) -> Sheet:
        """Fill in a sheet's rows. Those that say nothing are left out."""
        firsts: dict[tuple[str, str], SheetRow] = {}
        for place, cells in _read_rows(sheet.file):
            sheet.blank_rows += bool(cells["sluice_id"]) and not cells["is_sluice"]
            if review := self._review(sheet, cells, place):
                row = SheetRow(review, place, cells.get("antecedent_pieces", ""))
                first = firsts.setdefault((review.reviewer, review.row["sluice_id"]), row)
                if first.review.verdict and review.verdict not in (None, first.review.verdict):
                    raise MinerError(f"{place} contradicts {first.place}: give each reviewer a file of their own.")
                sheet.rows.append(row)
        if not sheet.rows:
            remedy = "write yes or no under `is_sluice`, and save it as CSV"
            raise MinerError(f"{sheet.file.location} has no verdicts: {remedy}.")
        return sheet

    def _review(self, sheet: Sheet, cells: Mapping[str, str], place: str) -> Review | None:
        """Return what a row says, or None if it says nothing. An empty row from the report takes its work back."""
        checksum, verdict = cells.get(checksums.COLUMN, ""), _verdict(cells, place)
        own = read_own_cells(cells, self._own_columns(cells))
        is_work = bool(verdict or own or checksums.browser(checksum))
        if not (verdict or cells["sluice_id"]) or not (is_work or has_edits(cells)):
            return None
        try:
            mined = self._index.find(cells["sluice_id"], cells, place)
        except MinerError:
            if is_work or checksum:
                raise
            return None  # A later run need not have every hit that an unjudged row lists.
        consensus = self._run.corrections.by_id.get(mined["sluice_id"])
        corrected = (consensus and consensus.row) or mined
        # A sheet without checksums may be from before an upgrade, which sets the earlier rows aside.
        versions = [mined, corrected] if checksum else [mined, *self._index.set_aside(mined["sluice_id"])]
        texts, edited = read_edits(cells, versions)
        if edited and not (verdict or checksum):  # They may be what an earlier model said.
            sheet.unclear_rows, texts, edited = sheet.unclear_rows + 1, {}, []
        self._note_ignored(sheet, cells, place, [*versions, corrected])
        if not (is_work or edited):
            return None
        row = mined
        if checksums.showed_reviews(checksum):
            if {*edited} & {*ANTECEDENT_FIELDS}:  # These edits build on the earlier corrections.
                row = corrected if row_checksum(corrected, texts) in checksum else mined
            else:  # To leave earlier corrections alone is not to make them one's own.
                texts = {field: texts[field] for field in edited}
        reviewer = cells.get("reviewer") or sheet.name
        return Review(reviewer, sheet.path, verdict, texts, edited, own, checksum, *_stratum(cells, place), row)

    def _own_columns(self, cells: Mapping[str, str]) -> Iterator[str]:
        """Yield the columns that neither an export nor the run has."""
        for name, cell in cells.items():
            is_of_rejected = name == "reason" and cell in (*PHRASE_KINDS, "at a gap")
            is_row_number = name in _ROW_NUMBERS and cell.isdecimal()
            if not (name in self._reserved or name.startswith("meta.") or is_of_rejected or is_row_number):
                yield name

    def _note_ignored(self, sheet: Sheet, cells: Mapping[str, str], place: str, rows: list[PhraseRow]) -> None:
        """Note the columns that have been changed although they cannot be corrected."""
        meta = {normalize_name(key): value for key, value in rows[0].get("meta") or ()}
        for name, cell in cells.items():
            is_correctable = name in CORRECTABLE and (name in rows[0] or not is_hit(rows[0]))
            if not cell or name in SHEET_COLUMNS or is_correctable or _UNCHECKED_COLUMNS.fullmatch(name):
                continue
            if name in self._reserved or name.startswith("meta."):
                values = [*(row.get(name) for row in rows), meta.get(name.removeprefix("meta."))]
                if all(differs_from(cell, value) for value in values):
                    sheet.ignored.setdefault(name, place)


def _verdict(cells: Mapping[str, str], place: str) -> str | None:
    answer = _IGNORED_SUFFIX.sub("", cells["is_sluice"].lower())
    if answer not in _ANSWERS:
        raise MinerError(f"{place}: `is_sluice` is {cells['is_sluice']!r}: write yes, no or ?, or leave it empty.")
    return _ANSWERS[answer]


def _stratum(cells: Mapping[str, str], place: str) -> tuple[str | None, int | None]:
    size = _IGNORED_SUFFIX.sub("", cells.get("stratum_size", ""))
    if cells.get("stratum") and "stratum_size" in cells and not (size.isdecimal() and len(size) < 18):
        raise MinerError(f"{place}: `stratum_size` is {size!r}: give it as it was exported, in plain digits.")
    return (cells.get("stratum", ""), int(size)) if size.isdecimal() and len(size) < 18 else (None, None)


def _read_rows(file: InputFile) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each row's place in the file, and its cells by column name."""
    source = lines(file, keep_ends=True)
    first_lines = list(islice(source, FIRST_ROWS))
    layout = layout_of(first_lines, _REQUIRED_COLUMNS)
    header = list(map(normalize_name, layout.header.cells)) if layout else []
    if not (layout and set(_REQUIRED_COLUMNS) <= set(header)):
        remedy = "give a file that `export --to csv` wrote, and save it as CSV, not as a workbook"
        raise MinerError(f"{file.location} has no header with `sluice_id` and `is_sluice`: {remedy}.")
    if header.count("is_sluice") > 1:
        raise MinerError(f"{file.location} has `is_sluice` twice: give each reviewer a file of their own.")
    names = [without_apostrophe(name) or "column" for name in header]
    names = [f"{name}_{n + 1}" if name in names[:n] or not header[n] else name for n, name in enumerate(names)]
    for line, cells, may_be_merged in layout.body(chain(first_lines, source)):
        place = f"{file.location}, line {line}"
        if may_be_merged:
            raise MinerError(f"{place}, {OPEN_QUOTE}. If not, put the cell on one line.")
        if "".join(cells[len(names) :]).strip():
            raise MinerError(f"{place}, has a cell beyond the header: name its column, or clear it.")
        padded = [without_apostrophe(cell.strip()) for cell in cells] + [""] * len(names)
        row = dict(zip(names, padded, strict=False))
        yield place, row | {name: row[name].lower() for name in ("sluice_id", checksums.COLUMN) if name in row}
