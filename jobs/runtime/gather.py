"""Spark does the work that spans shards: it sums the scan's counts, and finds the repeats among the sluices."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import click
import pyarrow as pa
import pyarrow.compute as pc

from jobs.runtime.spark import SHUFFLE_PARTITIONS
from miner.antecedents.pmi import with_npmi
from miner.runs import tables
from miner.spark.types import sql_schema
from udfs.gather import read_partition, serialized
from udfs.layout import Folder
from udfs.stages import Scan

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_DISTINCTIVE_TOKENS = 12  # a sentence this long does not recur by chance


class Gathered(NamedTuple):
    tables: dict[str, pa.Table]
    counts: dict[str, int]  # for the job's record


def _read_parts(spark: "SparkSession", folder: Folder, table: str, columns: list[str]) -> "DataFrame":
    """Return a table as a DataFrame. Executors read it through pyarrow, so no Hadoop connector is needed."""
    parts = list(folder.parts(table))
    schema = sql_schema(map(tables.SCHEMAS[table].field, columns))
    slices = min(len(parts), spark.sparkContext.defaultParallelism)
    if not spark.sparkContext.getConf().contains(SHUFFLE_PARTITIONS):
        spark.conf.set(SHUFFLE_PARTITIONS, str(slices))
    return spark.range(0, len(parts), 1, slices).mapInArrow(partial(read_partition, parts, columns), schema)


def _collected(rows: "DataFrame", schema: pa.Schema) -> pa.Table:
    """Return the rows as an Arrow table. Spark 3.5 lacks `DataFrame.toArrow`."""
    batches = rows.mapInArrow(partial(serialized, schema), "batch binary").collect()
    return pa.Table.from_batches([pa.ipc.read_record_batch(row.batch, schema) for row in batches], schema)


def sum_counts(scan: Scan, session: "SparkSession", folder: Folder) -> Gathered:
    """Sum the shards' counts into the tables `pmi` and `overt_questions`."""
    from pyspark.sql import functions as f

    names = ["wh_type", "governor", "embedder"]
    by_shard = _read_parts(session, folder, "counts", [*names, "count", "key"])
    if scan.repeats_once:  # copies may have been parsed differently, so one analysis is chosen
        chosen = by_shard.groupBy("key").agg(f.min(f.struct(*names)).alias("phrase"))
        by_shard = chosen.select("phrase.*", f.lit(1).alias("count"))
    summed = by_shard.groupBy(*names).agg(f.sum("count").alias("count"))
    counts = _collected(summed, pa.schema(map(tables.SCHEMAS["counts"].field, summed.columns)))
    pmi = with_npmi(_summed_by(counts, "governor"), scan.min_count)
    questions = _summed_by(counts, "embedder").sort_by(
        [("wh_type", "ascending"), ("count", "descending"), ("governor", "ascending")]
    )
    return Gathered(
        {"pmi": pmi, "overt_questions": questions.cast(tables.SCHEMAS["overt_questions"])},
        {"overt phrases": pc.sum(counts["count"]).as_py() or 0, "pmi": len(pmi)},
    )


def _summed_by(counts: pa.Table, word: str) -> pa.Table:
    """Sum the counts by WH type and by the column `word`. Both output tables call that column `governor`."""
    summed = counts.group_by(["wh_type", word]).aggregate([("count", "sum")]).drop_null()
    return summed.rename_columns({word: "governor", "count_sum": "count"})


def find_repeats(session: "SparkSession", folder: Folder) -> Gathered:
    """Find the later copies of each sluice. For a short sentence such as "Why?", the context must match too."""
    from pyspark.sql import Window
    from pyspark.sql import functions as f

    order = ["date", "shard", "doc_id", "sentence", "sluice_id"]
    sluices = _read_parts(session, folder, "sluices", [*order, "sentence_text", "remnant_start", "context_before"])
    _warn_of_shared_ids(sluices)
    short = f.size(f.split("sentence_text", " ")) < _DISTINCTIVE_TOKENS
    sluices = sluices.where(~short | (f.col("context_before") != ""))
    same = Window.partitionBy("sentence_text", "remnant_start", f.when(short, f.col("context_before")))
    copies = same.orderBy(*map(f.asc_nulls_last, order)).rowsBetween(
        Window.unboundedPreceding, Window.unboundedFollowing
    )
    linked = sluices.select(
        "sluice_id", f.first("sluice_id").over(copies).alias("original_id"), f.count("*").over(copies).alias("copies")
    )
    repeats = _collected(linked.where("sluice_id != original_id"), tables.SCHEMAS["repeats"]).sort_by("sluice_id")
    return Gathered({"repeats": repeats}, {"repeats": len(repeats)})


def _warn_of_shared_ids(sluices: "DataFrame") -> None:
    """Warn if two sluices have one id, which happens when parsed corpora come from different files of one name."""
    sentences = sluices.select("sluice_id", "sentence_text").distinct()
    if shared := sentences.groupBy("sluice_id").count().where("count > 1").count():
        click.echo(
            f"Warning: {shared:,} sluice ids stand for two sluices each, since a parsed store in the input is of other "
            "files with the same names. Parse them together, to tell them apart in `candidates` and `repeats`.",
            err=True,
        )
