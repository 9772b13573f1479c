"""This module runs the pipeline's two stages. `mine` runs both, `pmi` only the scan, and `resolve` only the score."""

import sys
from dataclasses import dataclass, replace
from functools import partial

from jobs.runtime.gather import find_repeats, sum_counts
from jobs.runtime.record import Outcome
from jobs.runtime.run import Run, RunOptions
from miner.antecedents.pmi import FEW_PHRASES, PmiTable
from miner.errors import MinerError
from miner.formats.base import ReadOptions
from miner.io.locations import Location
from miner.models import model_files
from miner.runs import tables
from udfs.layout import Folder
from udfs.stages import ChosenPmi, Scan, Score


@dataclass(frozen=True)
class Counting:
    min_count: int
    count_repeats_once: bool


@dataclass(frozen=True)
class Scoring:
    model: str
    pmi: str | None
    radius: int | None
    min_probability: float
    show: int


def run_pipeline(
    command: str, options: RunOptions, reading: ReadOptions, counting: Counting | None, scoring: Scoring | None
) -> Outcome:
    """Scan the corpus if `counting` is given, and then score it if `scoring` is."""
    scan_folder = Folder(Location.of(options.output), Scan.job) if counting else None
    radius = scoring.radius if scoring else None
    scan = Scan(reading, counting.count_repeats_once, bool(scoring), radius) if counting else None
    score = _score_stage(reading, scoring, scan_folder) if scoring else None
    models = model_files.files_of(scoring.model) if scoring else []
    given_pmi = scoring.pmi if scoring else None
    with Run(command, options, [stage for stage in (scan, score) if stage], models) as run:
        if scan and counting:
            if given_pmi and not run.corpus.is_finished and _is_table_of(Location.of(given_pmi), run.root):
                remedy = "use `resolve --pmi`, or another --output"
                raise MinerError(f"`mine` would replace the PMI table in {run.root}: {remedy}.")
            summing = partial(sum_counts, counting.min_count, counting.count_repeats_once)
            receipts = run.perform(scan, summing, {"min_count": counting.min_count})
        if scan and score:
            sizes = {key: receipt.sizes.get("windows", 0) for key, receipt in receipts.items()}
            score = replace(score, window_bytes=sizes)
            if not given_pmi:
                score = replace(score, pmi=_chosen_pmi(PmiTable(tables.read(run.root / "pmi")), run.root))
        if score:
            run.perform(score, find_repeats, {"pmi": score.pmi.description})
        return run.finish()


def _score_stage(reading: ReadOptions, scoring: Scoring, scan_folder: Folder | None) -> Score:
    """Load the model and any given PMI table now, so that a wrong one is reported before anything is written."""
    model = model_files.load(scoring.model)
    pmi = ChosenPmi(model.clauses.pmi.counts(), "the model's own")
    if scoring.pmi:
        pmi = _chosen_pmi(PmiTable.read(Location.of(scoring.pmi)), Location.of(scoring.pmi))
    return Score(reading, model_files.dumps(model), pmi, scoring.radius, scoring.min_probability, scan_folder)


def _chosen_pmi(table: PmiTable, location: Location) -> ChosenPmi:
    """Add the bundled counts to a run's table if that is small. A table given as a single file stays as it is."""
    description = f"the {table.phrases:,} phrases of {location}"
    if table.phrases >= FEW_PHRASES or location.info().is_file:
        return ChosenPmi(table.counts(), description)
    return ChosenPmi((table + model_files.default_pmi()).counts(), f"{description}, backed by the bundled counts")


def _is_table_of(pmi: Location, root: Location) -> bool:
    return pmi == root or root / "pmi" in (pmi, pmi.parent)


def command_with_pmi(pmi: Location, root: Location) -> str:
    """Return the job for `make resolve-corpus PMI=`. It is `resolve` if `mine` would replace a table in `root`."""
    was_counted_alone = (root / "pmi.json").exists() and not (root / "mine.json").exists()
    return "resolve" if was_counted_alone or _is_table_of(pmi, root) else "mine"


if __name__ == "__main__":
    print(command_with_pmi(*map(Location.of, sys.argv[1:])))
