"""Run this job as `spark-submit jobs/pmi.py INPUT... --output DIR`, or as `sluice-miner pmi`."""

import sys
from pathlib import Path

if not __package__:  # spark-submit puts jobs/ on the path, not the root
    sys.path[0] = str(Path(__file__).resolve().parent.parent)


import click

from jobs.options.command import Command
from jobs.options.corpus import counting_options, reading_options, run_options
from jobs.runtime.pipeline import Counting, run_pipeline
from jobs.runtime.record import summarize
from jobs.runtime.run import RunOptions
from miner.formats.base import ReadOptions


@click.command(cls=Command)
@run_options
@reading_options
@counting_options
def pmi(options: RunOptions, reading: ReadOptions, counting: Counting) -> None:
    """Count overt WH-phrases by type and governor, with their normalized PMI.

    \b
    $ sluice-miner pmi gigaword/ --output out --exclude-source nyt --min-count 5
    """
    outcome = run_pipeline("pmi", options, reading, counting, None)
    summarize(outcome)
    sys.exit(outcome.status(options.strict))


if __name__ == "__main__":
    pmi()
