"""Read Parquet input in batches of bounded size."""

from collections.abc import Iterator
from itertools import accumulate

import pyarrow as pa
import pyarrow.parquet as pq

from miner.errors import UnreadableError
from miner.io.locations import SMALL_READ_AHEAD
from miner.io.streams import InputFile

_BATCH_BYTES = 8 << 20
_READ_ERRORS = (OSError, pa.ArrowException, UnicodeError)


def parquet_footer(file: InputFile) -> tuple[pa.Schema, pq.FileMetaData]:
    try:
        with file.location.open(SMALL_READ_AHEAD) as handle:
            parquet = pq.ParquetFile(handle)
            return parquet.schema_arrow, parquet.metadata
    except _READ_ERRORS as error:
        raise UnreadableError(f"{file.name} is not a readable Parquet file ({error}): copy it again.") from error


def row_group_starts(metadata: pq.FileMetaData) -> list[int]:
    """Return each row group's offset in the uncompressed content, and then the end. Ranges use these offsets."""
    sizes = (max(metadata.row_group(n).total_byte_size, 0) for n in range(metadata.num_row_groups))
    return [0, *accumulate(sizes)]


def parquet_batches(file: InputFile, columns: list[str] | None, max_rows: int) -> Iterator[tuple[int, pa.RecordBatch]]:
    """Yield (first row's number, batch) for the row groups that start in the file's range."""
    row = 0
    try:
        with file.location.open() as handle:
            # Without a buffer size, a row group's column would be read whole, and it may be gigabytes.
            parquet = pq.ParquetFile(handle, buffer_size=_BATCH_BYTES, pre_buffer=False)
            present = [name for name in parquet.schema_arrow.names if name in (columns or ())]
            for group, offset in enumerate(row_group_starts(parquet.metadata)[:-1]):
                if file.in_range(offset):
                    yield from _group_batches(parquet, group, row, present or None, max_rows)
                row += parquet.metadata.row_group(group).num_rows
            if row != parquet.metadata.num_rows:
                raise OSError("row groups are missing")
    except _READ_ERRORS as error:
        raise UnreadableError(f"{file.name} cannot be read past row {row:,} ({error}): copy it again.") from error


def _group_batches(
    parquet: pq.ParquetFile, group: int, row: int, columns: list[str] | None, max_rows: int
) -> Iterator[tuple[int, pa.RecordBatch]]:
    metadata = parquet.metadata.row_group(group)
    end = row + metadata.num_rows
    rows_that_fit = max(metadata.num_rows * _BATCH_BYTES // max(metadata.total_byte_size, 1), 1)
    for batch in parquet.iter_batches(min(max_rows, rows_that_fit), [group], columns, use_threads=False):
        batch.validate(full=True)
        yield row, batch
        row += len(batch)
    if row != end:
        raise OSError("rows are missing")
