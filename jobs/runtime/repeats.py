"""Finding the copies among a corpus's sluices."""

from typing import TYPE_CHECKING

import click

from jobs.runtime.gather import Gathered, collected, read_parts
from miner.runs import tables
from udfs.layout import Folder

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_DISTINCTIVE_TOKENS = 12


def find_repeats(session: "SparkSession", folder: Folder) -> Gathered:
    """Later copies of a sluice. A short sentence such as "Why?" recurs by chance, so its context must match too."""
    from pyspark.sql import Window
    from pyspark.sql import functions as f

    order = ["date", "shard", "doc_id", "sentence", "sluice_id"]
    sluices = read_parts(session, folder, "sluices", [*order, "sentence_text", "remnant_start", "context_before"])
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
    repeats = collected(linked.where("sluice_id != original_id"), tables.SCHEMAS["repeats"]).sort_by("sluice_id")
    return Gathered({"repeats": repeats}, {"repeats": len(repeats)})


def _warn_of_shared_ids(sluices: "DataFrame") -> None:
    """Files get names of their own, but a parsed store brings along those of the files that it came from."""
    sentences = sluices.select("sluice_id", "sentence_text").distinct()
    if shared := sentences.groupBy("sluice_id").count().where("count > 1").count():
        click.echo(
            f"Warning: {shared:,} sluice ids stand for two sluices each, since a parsed store in the input is of other "
            "files with the same names. Parse them together, to tell them apart in `candidates` and `repeats`.",
            err=True,
        )
