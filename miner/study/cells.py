"""Write values as a sheet's cells, so that a spreadsheet keeps them as text and a reviewer's edits can be told."""

import json
import re
from collections.abc import Collection
from typing import Any

from miner.pipeline.quotation import SluiceRow
from miner.runs import checksums
from miner.runs.corrections import STATUS
from miner.runs.matching import is_hit
from miner.runs.reviews import CORRECTABLE

# The report's download uses these two expressions too, so they are valid in JavaScript.
FORMULA_START = re.compile(r"^(\s*[-+=@]|[\t\r'])")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
NUMBER_DATE_OR_BOOLEAN = re.compile(
    r"^\s*([$(]?[\s.,:/%e)-]*\d[\d\s.,:/%e)-]*([ap]m)?|true|false"
    rf"|\d+[\s-]*{_MONTH}[\s\d,.-]*|{_MONTH}[\s,.-]*\d[\s\d,.-]*)\s*$",
    re.IGNORECASE,
)


def escape_formula(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{value}" if isinstance(value, str) and FORMULA_START.match(value) else value


def csv_cell(value: Any) -> Any:
    """Return nested values as JSON, and put an apostrophe before text that a spreadsheet would not keep as text."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and NUMBER_DATE_OR_BOOLEAN.match(value) else escape_formula(value)


def without_apostrophe(cell: str) -> str:
    """Undo `csv_cell`."""
    return cell[1:] if cell.startswith("'") and csv_cell(cell[1:]) == cell else cell


def cell_text(value: Any) -> str:
    """Return a value in the one spelling in which cells are compared: None is empty, and spaces are single."""
    return str(value).lower() if isinstance(value, bool) else " ".join(str("" if value is None else value).split())


def row_checksum(row: SluiceRow, columns: Collection[str], own_columns: Collection[str] = ()) -> str:
    """Return the cell `checksum` for a sheet that has these columns."""
    cells = {field: cell_text(row[field]) for field in CORRECTABLE if field in columns and field in row and is_hit(row)}
    return checksums.of_row(cells, {name: cell_text(row.get(name)) for name in own_columns}, bool(row.get(STATUS)))
