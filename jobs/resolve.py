"""spark-submit jobs/resolve.py INPUT... --output DIR"""

import sys
from pathlib import Path

if not __package__:  # spark-submit puts jobs/ on the path, not the root
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from dataclasses import replace

import click

from jobs.options import Command, model_option, radius_option, reading_options, run_options
from jobs.run import Run, execute
from miner import tables
from miner.files import Location
from miner.models import store
from miner.pmi import PmiTable
from miner.reading.formats import Reading
from udfs.resolve import ResolveWork


@click.command(cls=Command)
@run_options
@reading_options
@model_option
@click.option("--pmi", metavar="DIR", help="Output of `pmi`, to use instead of the model's own PMI table.")
@radius_option
@click.option("--show", default=0, type=click.IntRange(0), metavar="N", help="Print N of the sluices at the end.")
def resolve(run: Run, reading: Reading, model: str, pmi: str | None, radius: int, show: int) -> None:
    """Find the sluices in a corpus and choose their antecedents.

    \b
    $ sluice-miner resolve gigaword/ --output out --show 1
    Fares will rise in March , but the operator would not say [by how much] .
        antecedent: Fares will rise in March
    """
    chosen = store.load(model)
    if pmi:
        chosen = replace(chosen, pmi=PmiTable.read(Location.of(pmi)))
    status = execute("resolve", run, ResolveWork(reading, store.dumps(chosen), radius))
    if show:
        _print_some(Location.of(run.output) / "sluices", show)
    sys.exit(status)


def _print_some(sluices: Location, count: int) -> None:
    for part in tables.parts(sluices):
        for row in tables.open_part(part).read().slice(0, count).to_pylist():
            words, start, end = row["sentence_text"].split(" "), row["remnant_start"], row["remnant_end"]
            click.echo(" ".join([*words[:start], f"[{row['remnant']}]", *words[end:]]))
            click.echo(f"    antecedent: {row['antecedent'] or '(none)'}")
            count -= 1
        if not count:
            return


if __name__ == "__main__":
    resolve()
