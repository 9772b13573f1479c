"""Summing the shards' counts into the PMI table."""

from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from jobs.runtime.gather import collected, read_parts
from miner.antecedents.pmi import with_npmi
from miner.io import tables
from udfs.layout import Folder

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


def sum_counts(
    min_count: int, repeats_once: bool, session: "SparkSession", folder: Folder
) -> tuple[str, pa.Table, dict[str, int]]:
    from pyspark.sql import functions as f

    shares = read_parts(session, folder, "counts", ["wh_type", "governor", "count", "key"])
    if repeats_once:  # copies may have been parsed differently, so one analysis is chosen
        chosen = shares.groupBy("key").agg(f.min(f.struct("wh_type", "governor")).alias("pair"))
        shares = chosen.select("pair.*", f.lit(1).alias("count"))
    summed = shares.groupBy("wh_type", "governor").agg(f.sum("count").alias("count"))
    counts = collected(summed, pa.schema(map(tables.SCHEMAS["counts"].field, summed.columns)))
    table = with_npmi(counts, min_count)
    return "pmi", table, {"overt phrases": pc.sum(counts["count"]).as_py() or 0, "pmi": len(table)}
