"""Export sluices, or rejected phrases, as CSV and as JSON Lines."""

import csv
import io
import json
from collections.abc import Collection, Iterable
from typing import Any

import pyarrow as pa

from miner.io.outputs import Output
from miner.pipeline.quotation import Quotation, SluiceRow
from miner.runs.checksums import COLUMN as CHECKSUM
from miner.runs.reviews import TEXT_FIELDS
from miner.study.cells import csv_cell, escape_formula, row_checksum

BATCH_ROWS = 10_000
# A reviewer needs only these. The model's probability is left out, so that it biases nobody.
_BRIEF_COLUMNS = ("sluice_id", "is_sluice", "passage", "remnant", *TEXT_FIELDS, "doc_id", "stratum", "stratum_size")


def passage_of(row: SluiceRow) -> str:
    """Return the column `passage`: the sluice's whole context, with the remnant in brackets."""
    quotation = Quotation.of(row)
    return quotation.bracketed(quotation.full_context)


def _sheet_columns(phrases: pa.Table, brief: bool, own_columns: Collection[str]) -> list[str]:
    """Return a review sheet's header. A sheet of rejected phrases has empty columns for an antecedent and so on."""
    empty = [*TEXT_FIELDS, *sorted(own_columns)] if "antecedent" not in phrases.column_names else []
    names = list(dict.fromkeys([*phrases.column_names, *empty, CHECKSUM, "passage", "is_sluice"]))
    return [name for name in (*_BRIEF_COLUMNS, *sorted(own_columns), CHECKSUM) if name in names] if brief else names


def write_csv(
    phrases: pa.Table, output: Output, delimiter: str, brief: bool = False, own_columns: Collection[str] = ()
) -> None:
    """Write a review sheet, with `passage` and an empty `is_sluice`. A byte-order mark tells Excel that it is UTF-8."""

    def lines(rows: Iterable[Iterable[Any]]) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows(rows)
        return text.getvalue().encode()

    names = _sheet_columns(phrases, brief, own_columns)
    with output.writing() as stream:
        stream.write("\ufeff".encode() + lines([map(escape_formula, names)]))
        for batch in phrases.to_batches(BATCH_ROWS):
            rows = (
                row | {"passage": passage_of(row), CHECKSUM: row_checksum(row, names, own_columns)}
                for row in _rows(batch)
            )
            stream.write(lines([csv_cell(row.get(name)) for name in names] for row in rows))


def write_jsonl(phrases: pa.Table, output: Output) -> None:
    with output.writing() as stream:
        for batch in phrases.to_batches(BATCH_ROWS):
            stream.write("".join(json.dumps(row, default=str) + "\n" for row in _rows(batch)).encode())


def _rows(batch: pa.RecordBatch) -> list[dict[str, Any]]:
    """Return the rows with `meta` as a dict, since Arrow gives a map as a list of pairs."""
    return [row | {"meta": dict(row["meta"] or ())} if "meta" in row else row for row in batch.to_pylist()]
