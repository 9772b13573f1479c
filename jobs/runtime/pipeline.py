"""This module runs the pipeline's two stages. `mine` runs both, `pmi` only the scan, and `resolve` only the score."""

import json
import os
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
from udfs.layout import Folder, Receipt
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
    scan = _scan_stage(reading, counting, scoring) if counting else None
    scan_folder = Folder(options.root, Scan.job) if scan else None
    score = _score_stage(reading, scoring, scan_folder) if scoring else None
    model_locations = model_files.files_of(scoring.model) if scoring else []
    with Run(command, options, [stage for stage in (scan, score) if stage], model_locations) as run:
        if scan and score:
            _protect_given_table(score.pmi, run)
        if scan:
            receipts = run.perform(scan, partial(sum_counts, scan))
            score = score and _with_results_of_scan(score, receipts, run.root)
        if score:
            run.perform(score, find_repeats)
        return run.finish()


def _scan_stage(reading: ReadOptions, counting: Counting, scoring: Scoring | None) -> Scan:
    scan = Scan(reading, counting.min_count, counting.count_repeats_once)
    return replace(scan, stores_excerpts=True, radius=scoring.radius) if scoring else scan


def _score_stage(reading: ReadOptions, scoring: Scoring, scan_folder: Folder | None) -> Score:
    """Load the model and any given PMI table now, so that a wrong one is reported before anything is written."""
    model = model_files.load(scoring.model)
    if scoring.pmi:
        pmi = _chosen_pmi(PmiTable.read(Location.of(scoring.pmi)), Location.of(scoring.pmi))
    else:
        pmi = ChosenPmi(json.dumps(model.clauses.pmi.counts()), "the model's own")
    return Score(reading, model_files.dumps(model), pmi, scoring.radius, scoring.min_probability, scan_folder)


def _with_results_of_scan(score: Score, receipts: dict[str, Receipt], root: Location) -> Score:
    """Give the score the sizes of the stored excerpts and, unless the user gave one, the PMI table just counted."""
    pmi = score.pmi if score.pmi.location else _chosen_pmi(PmiTable(tables.read(root / "pmi")), root)
    excerpt_bytes = {key: receipt.sizes.get("windows", 0) for key, receipt in receipts.items()}
    return replace(score, pmi=pmi, excerpt_bytes=excerpt_bytes)


def _chosen_pmi(table: PmiTable, location: Location) -> ChosenPmi:
    """Add the bundled counts to a run's table if that is small. A table given as a single file stays as it is."""
    description = f"the {table.phrases:,} phrases of {location}"
    if table.phrases < FEW_PHRASES and not location.info().is_file:
        table, description = table + model_files.default_pmi(), f"{description}, backed by the bundled counts"
    return ChosenPmi(json.dumps(table.counts()), description, location)


def _protect_given_table(pmi: ChosenPmi, run: Run) -> None:
    if pmi.location and _is_table_of(pmi.location, run.root) and not run.corpus.is_finished:
        raise MinerError(f"`mine` would replace the PMI table in {run.root}: use `resolve --pmi`, or another --output.")


def _is_table_of(pmi: Location, root: Location) -> bool:
    """Return whether a table is the one in an output folder, even by way of a symbolic link."""
    pmi, root = (path if path.root else Location(os.path.realpath(path.path)) for path in (pmi, root))
    return pmi == root or root / "pmi" in (pmi, pmi.parent)


def command_with_pmi(pmi: Location, root: Location) -> str:
    """Return the job for `make resolve-corpus PMI=`. It is `resolve` if `mine` would replace a table in `root`."""
    was_counted_alone = (root / "pmi.json").exists() and not (root / "mine.json").exists()
    return "resolve" if was_counted_alone or _is_table_of(pmi, root) else "mine"


if __name__ == "__main__":
    try:
        print(command_with_pmi(*map(Location.of, sys.argv[1:])))
    except MinerError as error:
        sys.exit(f"Error: {error}")
