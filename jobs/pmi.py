"""spark-submit jobs/pmi.py INPUT... --output DIR"""

import sys
from pathlib import Path

if not __package__:  # spark-submit puts jobs/ on the path, not the root
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from functools import partial
from typing import TYPE_CHECKING

import click
import pyarrow as pa
import pyarrow.compute as pc

from jobs.options.command import Command
from jobs.options.corpus import reading_options, run_options
from jobs.runtime.gather import collected, read_parts
from jobs.runtime.run import RunOptions, execute
from miner.antecedents.pmi import with_npmi
from miner.formats.base import ReadOptions
from miner.io import tables
from udfs.layout import Folder
from udfs.pmi import CountWork

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


@click.command(cls=Command)
@run_options
@reading_options
@click.option("--min-count", default=1, type=click.IntRange(1), show_default=True, help="Drop rarer pairs.")
@click.option("--count-repeats-once", is_flag=True, help="Count a sentence once, however often it was re-sent.")
def pmi(run: RunOptions, reading: ReadOptions, min_count: int, count_repeats_once: bool) -> None:
    """Count overt WH-phrases by type and governor, with their normalized PMI.

    \b
    $ sluice-miner pmi gigaword/ --output out --exclude-source nyt --min-count 5
    """
    work = CountWork(reading, min_count, count_repeats_once)
    sys.exit(execute("pmi", run, work, partial(_sum_counts, work)))


def _sum_counts(work: CountWork, session: "SparkSession", folder: Folder) -> tuple[str, pa.Table, dict[str, int]]:
    from pyspark.sql import functions as f

    shares = read_parts(session, folder, "counts", ["wh_type", "governor", "count", "key"])
    if work.repeats_once:  # copies may have been parsed differently, so one analysis is chosen
        chosen = shares.groupBy("key").agg(f.min(f.struct("wh_type", "governor")).alias("pair"))
        shares = chosen.select("pair.*", f.lit(1).alias("count"))
    summed = shares.groupBy("wh_type", "governor").agg(f.sum("count").alias("count"))
    counts = collected(summed, pa.schema(map(tables.SCHEMAS["counts"].field, summed.columns)))
    table = with_npmi(counts, work.min_count)
    return "pmi", table, {"overt phrases": pc.sum(counts["count"]).as_py() or 0, "pmi": len(table)}


if __name__ == "__main__":
    pmi()
