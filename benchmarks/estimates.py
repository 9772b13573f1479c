"""Measure how often the intervals of `rates --corrected` hold the true rate, in simulations and against labels."""

import json
import warnings
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks import simulation
from benchmarks.data import RUNNING_DEV
from benchmarks.harness import run_job
from benchmarks.pages import markdown, publish
from miner.io.locations import Location
from miner.runs.reviews import NO, YES, PhraseRow, Review
from miner.study.estimates import corrected_rates
from miner.study.rates import compute_rates
from miner.study.sampling import Sampling
from miner.study.selection import Filters, Selection
from miner.study.study import Study
from miner.study.view import RunView
from miner.training.labels.running_labels import SUFFIX

_SAMPLES = (60, 300)  # of hits, and as many of rejected phrases
_TRIALS, _DRAWS = 1000, 200
Labels = dict[str, list[dict[str, Any]]]  # those that say "sluice", by document


def measure(data: Path, work: Path) -> None:
    rows = [
        [name, str(sample), *(f"{share:.1%}" for share in simulation.coverage(scenario, sample, _TRIALS).values())]
        for name, scenario in simulation.SCENARIOS.items()
        for sample in _SAMPLES
    ]
    publish("review.md", "simulated", markdown(["scenario", "sample", *simulation.ROWS], rows))
    run_job("mine", data / RUNNING_DEV, work / "dev", "--parser", "spacy")
    labels: Labels = defaultdict(list)
    for label in map(json.loads, (data / f"{RUNNING_DEV}{SUFFIX}").read_text().splitlines()):
        labels[label["doc_id"]] += [label] * (label["label"] == "sluice")
    with warnings.catch_warnings(action="ignore"):
        rows = _against_labels(RunView(Location.of(work / "dev")), labels)
    header = ["row", "labelled", "hits", "sample", "mean estimate", "mean interval", "holds the labelled count"]
    publish("review.md", "labelled", markdown(header, rows))


def _construction(label: dict[str, Any]) -> str | None:
    return ("merger" if label["correlate"] else "sprouting") if label["antecedent"] else None


def _review(row: PhraseRow, labels: Labels) -> Review:
    """Return the review of somebody who agrees with the labels on what is a sluice, and on its construction."""
    inside = range(row["remnant_char_start"], row["remnant_char_end"])
    label = next((label for label in labels[row["doc_id"]] if label["wh"][0] in inside), None)
    construction = _construction(label) if label else None
    cells, stratum = {"construction": construction or ""}, (row["stratum"], row["stratum_size"])
    return Review("", "", YES if label else NO, cells, [*cells], {}, "", *stratum, row | {"construction": construction})


def _against_labels(run: RunView, labels: Labels) -> list[list[str]]:
    """Return a row for the corpus, each genre and each construction, with counts of sluices rather than rates."""
    sluices = {(label["doc_id"], label["remnant"][0]): label for own in labels.values() for label in own}.values()
    truth = Counter(name for label in sluices for name in ("all", label["genre"], _construction(label)))
    selections = [Selection(Study(run), Filters(), rejected) for rejected in (False, True)]
    counts, hits = defaultdict(list), dict[tuple, int]()
    for sample, seed in ((sample, seed) for sample in _SAMPLES for seed in range(_DRAWS)):
        drawn = (row for selection in selections for row in Sampling(sample, seed=seed).draw(selection).to_pylist())
        reviewed = Selection(Study(run.with_reviews([_review(row, labels) for row in drawn])), Filters())
        for by in ([], [reviewed.study.field("shard")], [reviewed.study.field("construction")]):
            rates = compute_rates(reviewed, by)
            hits |= {rate.group: rate.sluices for rate in compute_rates(selections[0], by)} if not seed else {}
            for rate, estimate in zip(rates, corrected_rates(reviewed, by, rates), strict=True):
                counts[rate.group, sample].append(estimate.times(rate.words / 1e6))
    rows = []
    for (group, sample), estimates in counts.items():
        if None not in group:
            name = str(group[0]).split(".")[0] if group else "all"
            value, low, high = (f"{fmean(column):.0f}" for column in zip(*estimates, strict=True))
            held = fmean(estimate.low <= truth[name] <= estimate.high for estimate in estimates)
            rows.append(
                [name, str(truth[name]), str(hits[group]), str(sample), value, f"{low} to {high}", f"{held:.1%}"]
            )
    return rows
