"""Executors run these functions, through `mapInArrow`, for the work that spans shards."""

from collections.abc import Iterator

import pyarrow as pa

from miner.io.locations import Location
from miner.runs import tables

_BATCH_ROWS = 4096


def read_partition(
    parts: list[Location], columns: list[str], batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    """Yield the rows of the parts whose indices the batches hold."""
    for batch in batches:
        for i in batch["id"].to_pylist():
            yield from tables.open_part(parts[i]).iter_batches(_BATCH_ROWS, columns=columns)


def serialized(schema: pa.Schema, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Yield each batch as one binary value, which is far cheaper to collect than its rows."""
    for batch in batches:
        yield pa.record_batch({"batch": [batch.cast(schema).serialize().to_pybytes()]})
