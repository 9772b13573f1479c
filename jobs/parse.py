"""spark-submit jobs/parse.py INPUT... --output DIR"""

import sys
from pathlib import Path

if not __package__:  # spark-submit puts jobs/ on the path, not the root
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

import click

from jobs.options.command import Command
from jobs.options.corpus import reading_options, run_options
from jobs.runtime.run import RunOptions, execute
from miner.errors import MinerError
from miner.formats.base import ReadOptions
from miner.io.locations import Location
from udfs.parse import ParseWork


@click.command(cls=Command)
@run_options
@reading_options
def parse(run: RunOptions, reading: ReadOptions) -> None:
    """Parse every sentence of a corpus once. Give DIR to `pmi` and `resolve` as their input.

    \b
    $ sluice-miner parse texts/ --output parsed
    $ sluice-miner resolve parsed --output out
    """
    if Location.of(run.output) in map(Location.of, run.inputs):
        raise MinerError("The output folder is an input too, so each text would be there twice: choose another.")
    sys.exit(execute("parse", run, ParseWork(reading)))


if __name__ == "__main__":
    parse()
