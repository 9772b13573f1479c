"""Export sluices as CSV and as JSON Lines."""

import csv
import io
import json
import re
from typing import Any

import pyarrow as pa

from miner.io.outputs import Output
from miner.pipeline.quotation import Quotation, SluiceRow

BATCH_ROWS = 10_000
# A reviewer needs only these. The model's probability is left out, so that it biases nobody.
_BRIEF_COLUMNS = ("sluice_id", "is_sluice", "passage", "antecedent_text", "doc_id", "stratum", "stratum_size")
_FORMULA_START = re.compile(r"\s*[-+=@]|[\t\r']")
_NUMBER_DATE_OR_BOOLEAN = re.compile(
    r"\s*([$(]?[\d\s.,:/%e)-]*\d[\d\s.,:/%e)-]*([ap]m)?|true|false"
    r"|(\d+[\s-]*)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}(?(3)[\s\d,.-]*|[\s,.-]*\d[\s\d,.-]*))\s*$",
    re.IGNORECASE,
)


def escape_formula(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA_START.match(value) else value


def csv_cell(value: Any) -> Any:
    """Return nested values as JSON, and put an apostrophe before text that a spreadsheet would not keep as text."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and _NUMBER_DATE_OR_BOOLEAN.match(value) else escape_formula(value)


def passage_of(row: SluiceRow) -> str:
    """Return the column `passage`: the sluice's whole context, with the remnant in brackets."""
    quotation = Quotation.of(row)
    return quotation.bracketed(quotation.full_context)


def write_csv(sluices: pa.Table, output: Output, delimiter: str, brief: bool = False) -> None:
    """Write a review sheet, with `passage` and an empty `is_sluice`. A byte-order mark tells Excel that it is UTF-8."""
    names = [*sluices.column_names, "passage", "is_sluice"]
    names = [name for name in _BRIEF_COLUMNS if name in names] if brief else names
    with output.writing() as stream:
        stream.write(f"\ufeff{delimiter.join(names)}\r\n".encode())
        for batch in sluices.to_batches(BATCH_ROWS):
            rows = (row | {"passage": passage_of(row), "is_sluice": None} for row in _rows(batch))
            text = io.StringIO()
            csv.writer(text, delimiter=delimiter).writerows([csv_cell(row[name]) for name in names] for row in rows)
            stream.write(text.getvalue().encode())


def write_jsonl(sluices: pa.Table, output: Output) -> None:
    with output.writing() as stream:
        for batch in sluices.to_batches(BATCH_ROWS):
            stream.write("".join(json.dumps(row, default=str) + "\n" for row in _rows(batch)).encode())


def _rows(batch: pa.RecordBatch) -> list[dict[str, Any]]:
    """Return the rows with `meta` as a dict, since Arrow gives a map as a list of pairs."""
    return [row | {"meta": dict(row["meta"])} if "meta" in row else row for row in batch.to_pylist()]
