"""Run this job as `spark-submit jobs/resolve.py INPUT... --output DIR`, or as `sluice-miner resolve`."""

import sys
from pathlib import Path

if not __package__:  # spark-submit puts jobs/ on the path, not the root
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

import click

from jobs.options.command import Command
from jobs.options.corpus import reading_options, run_options, scoring_options
from jobs.runtime.pipeline import Scoring, run_pipeline
from jobs.runtime.record import print_sluices, summarize
from jobs.runtime.run import RunOptions
from miner.formats.base import ReadOptions


@click.command(cls=Command)
@run_options
@reading_options
@scoring_options
def resolve(options: RunOptions, reading: ReadOptions, scoring: Scoring) -> None:
    """Find the sluices in a corpus and mark their antecedents, by default with the model's own PMI table.

    \b
    $ sluice-miner resolve gigaword/ --output out --show 1
    Fares will rise in March, but the operator would not say [by how much].
        antecedent: Fares will rise in March
        question: by how much fares will rise in March
    """
    outcome = run_pipeline("resolve", options, reading, None, scoring)
    summarize(outcome)
    print_sluices(outcome.root, scoring.show)
    sys.exit(outcome.status(options.strict))


if __name__ == "__main__":
    resolve()
