"""Sluices as CSV and JSON Lines."""

import csv
import io
import json
import re
from typing import Any

import pyarrow as pa

from miner.io.locations import Location

# What a spreadsheet would take for a formula, a number, a date or a truth value
_NOT_READ_AS_TEXT = re.compile(
    r"\s*[-+=@]|[\t\r']|\s*([$(]?[\d\s.,:/%e)-]*\d[\d\s.,:/%e)-]*([ap]m)?|true|false"
    r"|(\d+[\s-]*)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}(?(3)[\s\d,.-]*|[\s,.-]*\d[\s\d,.-]*))\s*$",
    re.IGNORECASE,
)


def _rows(batch: pa.RecordBatch) -> list[dict[str, Any]]:
    """Arrow gives a map as a list of pairs."""
    return [row | {"meta": dict(row["meta"])} if "meta" in row else row for row in batch.to_pylist()]


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and _NOT_READ_AS_TEXT.match(value) else value


def write_csv(sluices: pa.Table, output: Location, delimiter: str) -> None:
    """The byte-order mark tells Excel that it is UTF-8."""
    with output.writing() as stream:
        stream.write(b"\xef\xbb\xbf")
        for n, batch in enumerate(sluices.to_batches(10_000) or [sluices]):
            text = io.StringIO()
            writer = csv.writer(text, delimiter=delimiter)
            if n == 0:
                writer.writerow(sluices.column_names)
            writer.writerows(map(_cell, row.values()) for row in _rows(batch))
            stream.write(text.getvalue().encode())


def write_jsonl(sluices: pa.Table, output: Location) -> None:
    with output.writing() as stream:
        for batch in sluices.to_batches(10_000):
            stream.write("".join(json.dumps(row, default=str) + "\n" for row in _rows(batch)).encode())
