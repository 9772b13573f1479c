"""For work that spans shards: a job's tables into Spark, and a result out of it."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import pyarrow as pa

from miner.runs import tables
from udfs.gather import read_partition, serialized
from udfs.layout import Folder

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_SQL_TYPES = {pa.string(): "string", pa.int32(): "int", pa.int64(): "bigint", pa.date32(): "date"}


class Gathered(NamedTuple):
    tables: dict[str, pa.Table]
    counts: dict[str, int]  # for the job's record


def read_parts(spark: "SparkSession", folder: Folder, table: str, columns: list[str]) -> "DataFrame":
    """One of a job's tables. Executors read it through pyarrow, so no Hadoop connector is needed."""
    parts = list(folder.parts(table))
    schema = ", ".join(f"`{name}` {_SQL_TYPES[tables.SCHEMAS[table].field(name).type]}" for name in columns)
    slices = min(len(parts), spark.sparkContext.defaultParallelism)
    if not spark.sparkContext.getConf().contains("spark.sql.shuffle.partitions"):
        spark.conf.set("spark.sql.shuffle.partitions", str(slices))
    return spark.range(0, len(parts), 1, slices).mapInArrow(partial(read_partition, parts, columns), schema)


def collected(rows: "DataFrame", schema: pa.Schema) -> pa.Table:
    """As `DataFrame.toArrow`, which Spark 3.5 lacks."""
    batches = rows.mapInArrow(partial(serialized, schema), "batch binary").collect()
    return pa.Table.from_batches([pa.ipc.read_record_batch(row.batch, schema) for row in batches], schema)
