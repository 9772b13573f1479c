"""spark-submit jobs/mine.py INPUT... --output DIR"""

import sys
from pathlib import Path

if not __package__:  # spark-submit puts jobs/ on the path, not the root
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from dataclasses import replace
from functools import partial

import click

from jobs.options.command import Command
from jobs.options.corpus import Counting, counting_options, reading_options, run_options
from jobs.options.scoring import Scoring, chosen_pmi, scoring_options
from jobs.runtime.record import joined, print_sluices, summarize
from jobs.runtime.repeats import find_repeats
from jobs.runtime.run import Run, RunOptions
from jobs.runtime.summing import sum_counts
from miner.antecedents.pmi import PmiTable
from miner.errors import MinerError
from miner.formats.base import ReadOptions
from miner.io.locations import Location
from miner.models import model_files
from miner.runs import tables
from udfs.pmi import ScanWork
from udfs.resolve import ScoreWork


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
    model = model_files.load(scoring.model)
    given_pmi = chosen_pmi(Location.of(scoring.pmi)) if scoring.pmi else None
    with Run(tables.MINE, options, reading, model_files.files_of(scoring.model)) as run:
        reading, scans = run.corpus.reading, run.folders["pmi"]
        if scoring.pmi and not run.corpus.is_finished and _is_table_of(Location.of(scoring.pmi), run.root):
            raise MinerError(
                f"`mine` would replace the PMI table in {run.root}: use `resolve --pmi`, or another --output."
            )
        run.announce("resolve", reading.settings() | {"radius": scoring.radius})
        scan = ScanWork(reading, counting.count_repeats_once, scoring.radius)
        summing = partial(sum_counts, counting.min_count, counting.count_repeats_once)
        scanned = run.perform("pmi", scan, summing, {"min_count": counting.min_count})

        pmi = given_pmi or chosen_pmi(run.root, PmiTable(tables.read(scans.table("pmi"))))
        score = ScoreWork(reading, pmi.in_model(model), scoring.radius, scoring.min_probability, scans=scans)
        shards = [replace(shard, size=scanned.receipts[shard.key].sizes.get("windows", 0)) for shard in run.shards]
        outcome = joined(scanned, run.perform("resolve", score, find_repeats, {"pmi": pmi.description}, shards))
        scans.mine_record.write_json(outcome.record)
    summarize(tables.MINE, run.root, outcome)
    print_sluices(run.root, scoring.show)
    sys.exit(outcome.status(options.strict))


def _is_table_of(pmi: Location, root: Location) -> bool:
    return pmi == root or root / "pmi" in (pmi, pmi.parent)


if __name__ == "__main__":
    mine()
