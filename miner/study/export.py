"""Sluices as CSV and JSON Lines."""

import csv
import io
import json
import re
from typing import Any

import pyarrow as pa

from miner.io.outputs import Output
from miner.pipeline.quotation import Quotation

# What a reviewer needs. The model's probability is left out, so that it sways nobody.
BRIEF = ("sluice_id", "is_sluice", "passage", "antecedent_text", "doc_id", "stratum", "stratum_size")
_FORMULA = re.compile(r"\s*[-+=@]|[\t\r']")
# What a spreadsheet would take for a number, a date or a truth value
_VALUE = re.compile(
    r"\s*([$(]?[\d\s.,:/%e)-]*\d[\d\s.,:/%e)-]*([ap]m)?|true|false"
    r"|(\d+[\s-]*)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}(?(3)[\s\d,.-]*|[\s,.-]*\d[\s\d,.-]*))\s*$",
    re.IGNORECASE,
)


def harmless(value: Any) -> Any:
    """Corpus text must not run as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def cell(value: Any) -> Any:
    """Text stays text."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and _VALUE.match(value) else harmless(value)


def _rows(batch: pa.RecordBatch) -> list[dict[str, Any]]:
    """Arrow gives a map as a list of pairs."""
    return [row | {"meta": dict(row["meta"])} if "meta" in row else row for row in batch.to_pylist()]


def for_review(row: dict[str, Any]) -> dict[str, Any]:
    quotation = Quotation.of(row)
    return row | {"passage": quotation.bracketed(quotation.whole), "is_sluice": None}


def write_csv(sluices: pa.Table, output: Output, delimiter: str, brief: bool = False) -> None:
    """The byte-order mark tells Excel that it is UTF-8."""
    names = [*sluices.column_names, "passage", "is_sluice"]
    names = [name for name in BRIEF if name in names] if brief else names
    with output.writing() as stream:
        stream.write(f"\ufeff{delimiter.join(names)}\r\n".encode())
        for batch in sluices.to_batches(10_000):
            text, rows = io.StringIO(), map(for_review, _rows(batch))
            csv.writer(text, delimiter=delimiter).writerows([cell(row[name]) for name in names] for row in rows)
            stream.write(text.getvalue().encode())


def write_jsonl(sluices: pa.Table, output: Output) -> None:
    with output.writing() as stream:
        for batch in sluices.to_batches(10_000):
            stream.write("".join(json.dumps(row, default=str) + "\n" for row in _rows(batch)).encode())
