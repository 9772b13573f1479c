"""Read Parquet, with a document or a turn in each row."""

from collections.abc import Iterator

import pyarrow as pa

from miner import errors
from miner.errors import Problem
from miner.formats.base import Format, Head, Item, ReadOptions, Split
from miner.formats.records.base import RawRecord, read_records, refuse_two_text_columns
from miner.io.parquet import parquet_batches, parquet_footer
from miner.io.streams import InputFile, Stream

_BATCH_ROWS = 256


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    return read_records(_records(stream.file, options), options, stream.file.name, "row")


def _records(file: InputFile, options: ReadOptions) -> Iterator[RawRecord | Problem]:
    schema, _ = parquet_footer(file)
    wanted = (options.id_field, options.text_field, "sentences", "source", "date", "type")
    columns = [field.name for field in schema if field.name in wanted or not _is_blob(field.type)]
    map_columns = [field.name for field in schema if field.name in columns and pa.types.is_map(field.type)]
    for first_row, batch in parquet_batches(file, columns, _BATCH_ROWS):
        for n in range(len(batch)):
            try:
                (record,) = batch.slice(n, 1).to_pylist()
            except (ValueError, OverflowError, LookupError) as error:  # such as a date past the year 9999
                detail = f"The record at row {first_row + n} is skipped: a value cannot be read ({error}). Mend it."
                yield Problem(file.name, None, errors.DAMAGED, detail)
            else:
                yield RawRecord(record | {name: dict(record[name] or ()) for name in map_columns}, first_row + n)


def _is_blob(dtype: pa.DataType) -> bool:
    """Return whether a column holds bytes or vectors, such as audio or embeddings, which are not kept as metadata."""
    is_vector = pa.types.is_nested(dtype) and dtype.num_fields == 1 and pa.types.is_floating(dtype.field(0).type)
    is_bytes = pa.types.is_binary(dtype) or pa.types.is_large_binary(dtype)
    return is_vector or is_bytes or any(_is_blob(dtype.field(n).type) for n in range(dtype.num_fields))


def _field_names(head: Head) -> list[str]:
    refuse_two_text_columns(head.parquet_columns, head)
    return head.parquet_columns


FORMAT = Format(
    "parquet",
    _read,
    recognizes=lambda head: head.content.startswith(b"PAR1"),
    needs_parser=True,
    split=Split.ROW_GROUPS,
    field_names=_field_names,
    binary=True,
)
