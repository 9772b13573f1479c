"""This module is the command behind `make reproduce`."""

from pathlib import Path

import click

from benchmarks import accuracy, anand_hardt, ronning
from benchmarks.data import TABLES, require_data
from benchmarks.harness import ROOT


@click.command()
@click.argument("data", type=click.Path(file_okay=False, path_type=Path))
@click.argument("tables", nargs=-1, type=click.Choice(TABLES))
@click.option("--seeds", default=1, type=click.IntRange(1), help="For the taggers.")
def main(data: Path, tables: tuple[str, ...], seeds: int) -> None:
    """Rewrite some tables of the docs, or all, from the labelled data in DATA. Checkpoints are kept in build/."""
    tables = tables or TABLES
    require_data(data, tables)
    if "anand-hardt" in tables:
        anand_hardt.reproduce(data)
    if "ronning" in tables:
        ronning.reproduce(data, ROOT / "build" / "taggers", seeds)
    if "accuracy" in tables:
        accuracy.measure(data)


if __name__ == "__main__":
    main()
