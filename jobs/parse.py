"""Run this job as `spark-submit jobs/parse.py INPUT... --output DIR`, or as `sluice-miner parse`."""

import sys
from pathlib import Path

if not __package__:  # spark-submit puts jobs/ on the path, not the root
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

import click

from jobs.options.command import Command
from jobs.options.corpus import reading_options, run_options
from jobs.runtime.record import summarize
from jobs.runtime.run import Run, RunOptions
from miner.errors import MinerError
from miner.formats.base import ReadOptions
from miner.io.locations import Location
from udfs.stages import Parse


@click.command(cls=Command)
@run_options
@reading_options
def parse(options: RunOptions, reading: ReadOptions) -> None:
    """Parse every sentence of a corpus once. Give DIR to the other jobs as their input.

    \b
    $ sluice-miner parse texts/ --output parsed
    $ sluice-miner mine parsed --output out
    """
    if options.root in map(Location.of, options.inputs):
        raise MinerError("The output folder is an input too, so each text would be there twice: choose another.")
    with Run("parse", options, [Parse(reading)]) as run:
        run.perform(Parse(reading))
        outcome = run.finish()
    summarize(outcome)
    sys.exit(outcome.status(options.strict))


if __name__ == "__main__":
    parse()
