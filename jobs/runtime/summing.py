"""Summing the shards' counts into the tables `pmi` and `overt_questions`."""

from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from jobs.runtime.gather import Gathered, collected, read_parts
from miner.antecedents.pmi import with_npmi
from miner.runs import tables
from udfs.layout import Folder

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


def sum_counts(min_count: int, repeats_once: bool, session: "SparkSession", folder: Folder) -> Gathered:
    from pyspark.sql import functions as f

    names = ["wh_type", "governor", "embedder"]
    shares = read_parts(session, folder, "counts", [*names, "count", "key"])
    if repeats_once:  # copies may have been parsed differently, so one analysis is chosen
        chosen = shares.groupBy("key").agg(f.min(f.struct(*names)).alias("phrase"))
        shares = chosen.select("phrase.*", f.lit(1).alias("count"))
    summed = shares.groupBy(*names).agg(f.sum("count").alias("count"))
    counts = collected(summed, pa.schema(map(tables.SCHEMAS["counts"].field, summed.columns)))
    pmi = with_npmi(_summed_by(counts, "governor"), min_count)
    questions = _summed_by(counts, "embedder").sort_by(
        [("wh_type", "ascending"), ("count", "descending"), ("governor", "ascending")]
    )
    return Gathered(
        {"pmi": pmi, "overt_questions": questions.cast(tables.SCHEMAS["overt_questions"])},
        {"overt phrases": pc.sum(counts["count"]).as_py() or 0, "pmi": len(pmi)},
    )


def _summed_by(counts: pa.Table, word: str) -> pa.Table:
    summed = counts.group_by(["wh_type", word]).aggregate([("count", "sum")]).drop_null()
    return summed.rename_columns({word: "governor", "count_sum": "count"})
