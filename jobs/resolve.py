"""spark-submit jobs/resolve.py INPUT... --output DIR"""

import sys
from pathlib import Path

if not __package__:  # spark-submit puts jobs/ on the path, not the root
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

import click
import pyarrow as pa

from jobs.options.command import Command
from jobs.options.corpus import model_option, probability_option, radius_option, reading_options, run_options
from jobs.runtime.gather import collected, read_parts
from jobs.runtime.run import RunOptions, execute
from miner.antecedents.pmi import PmiTable
from miner.formats.base import ReadOptions
from miner.io import tables
from miner.io.locations import Location
from miner.models import model_files
from udfs.layout import Folder
from udfs.resolve import ResolveWork

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_DISTINCTIVE_TOKENS = 12


@click.command(cls=Command)
@run_options
@reading_options
@model_option
@click.option("--pmi", metavar="DIR", help="Output of `pmi`, to use instead of the model's own PMI table.")
@radius_option
@probability_option
@click.option("--show", default=0, type=click.IntRange(0), metavar="N", help="Print N of the sluices at the end.")
def resolve(
    run: RunOptions,
    reading: ReadOptions,
    model: str,
    pmi: str | None,
    radius: int | None,
    min_probability: float,
    show: int,
) -> None:
    """Find the sluices in a corpus and mark their antecedents.

    \b
    $ sluice-miner resolve gigaword/ --output out --show 1
    Fares will rise in March , but the operator would not say [by how much] .
        antecedent: Fares will rise in March
        question: by how much fares will rise in March
    """
    chosen = model_files.load(model)
    if pmi:
        chosen = replace(chosen, pmi=PmiTable.read(Location.of(pmi)))
    work = ResolveWork(reading, model_files.dumps(chosen), radius, min_probability)
    status = execute("resolve", run, work, _find_repeats)
    if show:
        _print_some(Location.of(run.output) / "sluices", show)
    sys.exit(status)


def _find_repeats(session: "SparkSession", folder: Folder) -> tuple[str, pa.Table, dict[str, int]]:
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
    return "repeats", repeats, {"repeats": len(repeats)}


def _warn_of_shared_ids(sluices: "DataFrame") -> None:
    """Files get names of their own, but a parsed store brings along those of the files that it came from."""
    if shared := sluices.groupBy("sluice_id").count().where("count > 1").count():
        click.echo(
            f"Warning: {shared:,} sluice ids occur twice. The input holds texts along with their parsed store, or two "
            "stores of files with the same names: leave one out, or parse them together.",
            err=True,
        )


def _print_some(sluices: Location, count: int) -> None:
    batches = (batch for part in tables.parts(sluices) for batch in tables.open_part(part).iter_batches(count))
    for row in islice((row for batch in batches for row in batch.to_pylist()), count):
        words, start, end = row["sentence_text"].split(" "), row["remnant_start"], row["remnant_end"]
        click.echo(" ".join([*words[:start], f"[{row['remnant']}]", *words[end:]]))
        click.echo(f"    antecedent: {row['antecedent_text'] or '(none)'}\n    question: {row['question'] or '(none)'}")


if __name__ == "__main__":
    resolve()
