"""Tell which cells of a sheet's row a reviewer has edited, and what the edits mean."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from miner.errors import MinerError
from miner.runs import checksums
from miner.runs.consensus import comparable
from miner.runs.matching import is_hit, letters
from miner.runs.reviews import ANTECEDENT_FIELDS, CORRECTABLE, TEXT_FIELDS, PhraseRow
from miner.study.cells import cell_text
from miner.study.fields import FIXED_VALUES
from miner.study.values import normalize_value

NOTHING = "(none)"  # in any cell, says expressly that there is no value
_OF_EMPTY_CELL = checksums.of_text("")
_NON_ASCII = re.compile(r"[^\x00-\x7f]")
_SYNONYMS = {"yes": "true", "1": "true", "no": "false", "0": "false", "none": "", "null": "", "na": ""}


def has_edits(cells: Mapping[str, str]) -> bool:
    """Return whether a row may have been edited. This needs no look at the run."""
    checksum = cells.get(checksums.COLUMN, "")
    return any(
        cells[field].lower() == NOTHING
        or checksums.of_text(_spelled(field, cells[field])) != (checksums.of_field(checksum, field) or _OF_EMPTY_CELL)
        for field in CORRECTABLE
        if field in cells
    )


def read_edits(cells: Mapping[str, str], versions: Sequence[PhraseRow]) -> tuple[dict[str, str], list[str]]:
    """Return the correctable cells that say something, and the names of those that differ from what was exported.

    `versions` are the rows that the sheet may have been exported from. The first is the mined one.
    """
    texts, edited, mined = {}, [], versions[0]
    for field in CORRECTABLE:
        if (
            field in cells
            and (field in mined or not is_hit(mined))
            and (cells[field] or _was_exported(field, cells, mined))
        ):
            left = None if cells[field].lower() == NOTHING else _text_if_left(field, cells, versions)
            texts[field] = _spelled(field, cells[field]) if left is None else left
            edited += [field] if left is None else []
    return texts, edited


def _text_if_left(field: str, cells: Mapping[str, str], versions: Sequence[PhraseRow]) -> str | None:
    """Return a cell's text as it was exported, or None if it has been edited."""
    text, checksum = _spelled(field, cells[field]), checksums.of_field(cells.get(checksums.COLUMN, ""), field)
    for exported in (cell_text(row.get(field)) for row in versions if row is versions[0] or field in row):
        if checksum in (None, checksums.of_text(exported)) and is_same(field, text, exported):
            return exported
    return text if checksums.of_text(text) == checksum else None  # The run has changed since the export.


def read_own_cells(cells: Mapping[str, str], names: Iterable[str]) -> dict[str, str]:
    """Return the cells of own columns that the reviewer has filled in, changed or cleared."""
    checksum, own = cells.get(checksums.COLUMN, ""), {}
    for name in names:
        if checksums.of_text(cell_text(cells[name])) != (checksums.of_own_cell(checksum, name) or _OF_EMPTY_CELL):
            own[name] = "" if cells[name].lower() == NOTHING else cells[name]
    return own


def _was_exported(field: str, cells: Mapping[str, str], mined: PhraseRow) -> bool:
    """Return whether a column came filled in, so that an empty cell there means that there is no value."""
    if checksum := cells.get(checksums.COLUMN):
        return checksums.of_field(checksum, field) is not None
    return is_hit(mined) and ("passage" in cells or field == "antecedent_text")


def _spelled(field: str, cell: str) -> str:
    """Return a cell as an export would spell it: "Pied piped" becomes "pied-piped", and "YES" becomes "true"."""
    text = "" if cell.lower() == NOTHING else cell_text(cell)
    if field not in FIXED_VALUES:
        return text.lower() if field == "governor" else text
    values = {normalize_value(value): value for value in FIXED_VALUES[field]}
    key = normalize_value(text)
    return values.get(key) or _SYNONYMS.get(key, text)


def is_same(field: str, saved: str, exported: str) -> bool:
    """Return whether a cell is unchanged. A non-ASCII character that was lost in saving is no change."""
    if not exported.isascii():
        pairs = zip(saved, exported, strict=False)
        if len(saved) == len(exported) and all(a == b or not b.isascii() for a, b in pairs):
            return True
        saved, exported = _NON_ASCII.sub("", saved), _NON_ASCII.sub("", exported)
    return saved == exported if field == "question" else comparable(field, saved) == comparable(field, exported)


def value_of(field: str, text: str, place: str) -> Any:
    """Return the value that an edited cell stands for, or raise MinerError."""
    choices = FIXED_VALUES.get(field)
    may_be_empty = field in (*ANTECEDENT_FIELDS, "governor")
    if choices and text not in choices and (text or not may_be_empty):
        remedy = f"write {' or '.join(choices)}. If this is a column of your own, give it another name"
        raise MinerError(f"{place}: `{field}` is {text!r}: {remedy}.")
    return (
        (text or None)
        if field in (*TEXT_FIELDS, "governor")
        else {"true": True, "false": False}.get(text, text or None)
    )


def differs_from(cell: str, value: Any) -> bool:
    """Return whether a cell that cannot be corrected has been changed by more than a spreadsheet would."""
    if isinstance(value, float):
        return not re.fullmatch(r"[\d.,]+(e-?\d+)?", cell, re.IGNORECASE)  # Scoring again changes the number too.
    if not isinstance(value, str | int | None):
        return False
    saved, exported = (letters(normalize_value(text)) for text in (cell, cell_text(value)))
    return not (is_same("", cell, cell_text(value)) or is_same("", saved, exported) or saved in ("na", "nan"))
