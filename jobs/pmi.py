"""spark-submit jobs/pmi.py INPUT... --output DIR"""

import sys
from pathlib import Path

if not __package__:  # spark-submit puts jobs/ on the path, not the root
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from functools import partial
from typing import TYPE_CHECKING

import click
import pyarrow.compute as pc

from jobs.options import Command, reading_options, run_options
from jobs.run import Run, execute
from jobs.spark import read_parts
from miner import tables
from miner.pmi import with_npmi
from miner.reading.formats import Reading
from udfs.layout import Folder
from udfs.pmi import CountWork

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


@click.command(cls=Command)
@run_options
@reading_options
@click.option("--min-count", default=1, type=click.IntRange(1), show_default=True, help="Drop rarer pairs.")
def pmi(run: Run, reading: Reading, min_count: int) -> None:
    """Count overt WH-phrases by type and governor, with their normalized PMI.

    \b
    $ sluice-miner pmi gigaword/ --output out --exclude-source nyt --min-count 5
    """
    sys.exit(execute("pmi", run, CountWork(reading), partial(_sum_counts, min_count)))


def _sum_counts(min_count: int, session: "SparkSession", folder: Folder) -> dict[str, int]:
    shares = read_parts(session, folder.table("counts"), ["wh_type", "governor", "count"])
    counts = shares.groupBy("wh_type", "governor").sum("count").toDF("wh_type", "governor", "count").toArrow()
    table = with_npmi(counts, min_count)
    folder.table("pmi").make_folder()
    tables.write(folder.part("pmi", "all"), table, folder.drafts)
    return {"overt phrases": pc.sum(counts["count"]).as_py() or 0, "pairs": len(table), "min_count": min_count}


if __name__ == "__main__":
    pmi()
