"""Run this job as `spark-submit jobs/mine.py INPUT... --output DIR`, or as `sluice-miner mine`."""

import sys
from pathlib import Path

if not __package__:  # spark-submit puts jobs/ on the path, not the root
    sys.path[0] = str(Path(__file__).resolve().parent.parent)


import click

from jobs.options.command import Command
from jobs.options.corpus import counting_options, reading_options, run_options, scoring_options
from jobs.runtime.pipeline import Counting, Scoring, run_pipeline
from jobs.runtime.record import print_sluices, summarize
from jobs.runtime.run import RunOptions
from miner.formats.base import ReadOptions


@click.command(cls=Command)
@run_options
@reading_options
@counting_options
@scoring_options
def mine(options: RunOptions, reading: ReadOptions, counting: Counting, scoring: Scoring) -> None:
    """Do `pmi`, and then `resolve` with that table, in one reading of the corpus.

    On a finished folder, another --model, --pmi, --min-count or --min-probability scores again without reading it.

    \b
    $ sluice-miner mine gigaword/ --output out --model fast
    $ sluice-miner mine gigaword/ --output out --model best
    """
    outcome = run_pipeline("mine", options, reading, counting, scoring)
    summarize(outcome)
    print_sluices(outcome.root, scoring.show)
    sys.exit(outcome.status(options.strict))


if __name__ == "__main__":
    mine()
