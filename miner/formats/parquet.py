"""Parquet: a document in each row."""

from collections.abc import Iterator

from miner import errors
from miner.errors import Problem
from miner.formats.base import Format, Item, ReadOptions, Split
from miner.formats.records import OTHER_FIELDS, text_of
from miner.io.parquet import parquet_batches
from miner.io.streams import Stream

_BATCH_ROWS = 256


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    file, columns = stream.file, [options.id_field, options.text_field, *OTHER_FIELDS]
    for first, batch in parquet_batches(file, columns, _BATCH_ROWS):
        for n in range(len(batch)):
            try:
                (record,) = batch.slice(n, 1).to_pylist()
            except (ValueError, OverflowError, LookupError) as error:  # such as a date past the year 9999
                detail = f"The record at row {first + n} is skipped: a value cannot be read ({error}). Mend it."
                yield Problem(file.name, None, errors.DAMAGED, detail)
            else:
                yield text_of(record, options, file.name, first + n, "row")


FORMAT = Format(
    "parquet",
    _read,
    recognizes=lambda head: head.content.startswith(b"PAR1"),
    needs_parser=True,
    split=Split.ROW_GROUPS,
    field_names=lambda head: head.parquet_columns,
    binary=True,
)
