"""spark-submit jobs/pmi.py INPUT... --output DIR"""

import sys
from pathlib import Path

if not __package__:  # spark-submit puts jobs/ on the path, not the root
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from functools import partial

import click

from jobs.options.command import Command
from jobs.options.corpus import Counting, counting_options, reading_options, run_options
from jobs.runtime.record import summarize
from jobs.runtime.run import Run, RunOptions
from jobs.runtime.summing import sum_counts
from miner.formats.base import ReadOptions
from udfs.pmi import CountWork


@click.command(cls=Command)
@run_options
@reading_options
@counting_options
def pmi(options: RunOptions, reading: ReadOptions, counting: Counting) -> None:
    """Count overt WH-phrases by type and governor, with their normalized PMI.

    \b
    $ sluice-miner pmi gigaword/ --output out --exclude-source nyt --min-count 5
    """
    with Run("pmi", options, reading) as run:
        work = CountWork(run.corpus.reading, counting.count_repeats_once)
        summing = partial(sum_counts, counting.min_count, counting.count_repeats_once)
        outcome = run.perform("pmi", work, summing, {"min_count": counting.min_count})
    summarize("pmi", run.root, outcome)
    sys.exit(outcome.status(options.strict))


if __name__ == "__main__":
    pmi()
