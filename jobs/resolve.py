"""spark-submit jobs/resolve.py INPUT... --output DIR"""

import sys
from pathlib import Path

if not __package__:  # spark-submit puts jobs/ on the path, not the root
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

import click

from jobs.options.command import Command
from jobs.options.corpus import reading_options, run_options
from jobs.options.scoring import ChosenPmi, Scoring, chosen_pmi, scoring_options
from jobs.runtime.record import print_sluices, summarize
from jobs.runtime.repeats import find_repeats
from jobs.runtime.run import Run, RunOptions
from miner.formats.base import ReadOptions
from miner.io.locations import Location
from miner.models import model_files
from udfs.resolve import ResolveWork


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
    model = model_files.load(scoring.model)
    pmi = chosen_pmi(Location.of(scoring.pmi)) if scoring.pmi else ChosenPmi(model.pmi, "the model's own")
    with Run("resolve", options, reading, model_files.files_of(scoring.model)) as run:
        work = ResolveWork(run.corpus.reading, pmi.in_model(model), scoring.radius, scoring.min_probability)
        outcome = run.perform("resolve", work, find_repeats, {"pmi": pmi.description})
    summarize("resolve", run.root, outcome)
    print_sluices(run.root, scoring.show)
    sys.exit(outcome.status(options.strict))


if __name__ == "__main__":
    resolve()
