"""Measure accuracy in documents and passages that training has not seen. docs/accuracy.md defines the measures."""

from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

import miner
from benchmarks.data import PASSAGES_DEV, QA_DEV, RUNNING_DEV
from benchmarks.pages import markdown, publish, share
from miner.formats.inputs import find_inputs
from miner.io.locations import Location
from miner.models import model_files
from miner.pipeline.score import Scorer
from miner.training import measures
from miner.training.labels.questions import QaExample, read_qa_examples
from miner.training.labels.running_labels import SUFFIX
from miner.training.measures import ALL, MEASURES, Scores

MODELS = ("best", "fast")
CONSTRUCTIONS_DEV = Path(miner.__file__).parent / "bundled" / "constructions" / "dev"
_CLASS_MEASURES = [f"{name} {measure}" for name in ("merger", "sprouting") for measure in ("precision", "recall")]


def _scores(folder: Path, model: str, min_probability: float = Scorer.min_probability) -> dict[str, Scores]:
    scorer = Scorer(model_files.bundled(model), min_probability=min_probability)
    return measures.measure(find_inputs([f"{folder}{SUFFIX}"])[0], "spacy", scorer)


def _by_genre(by_model: dict[str, dict[str, Scores]], heading: str) -> str:
    """Return a table with a row for each genre of `best`, and one for all of `fast`."""
    rows = [["`best`", genre, *measures.means(scores)] for genre, scores in by_model["best"].items()]
    return markdown(
        ["model", heading, "sluices", *MEASURES], [*rows, ["`fast`", ALL, *measures.means(by_model["fast"][ALL])]]
    )


def _question_f1(example: QaExample, model: str) -> float:
    """Return how well a model spells out the sluice in an example's last line, or 0 if it misses that sluice."""
    sluices = miner.resolve("\n".join(example.lines), model=model, parser="spacy")
    in_last_line = [s.question for s in sluices if s.question and s.context_before and not s.context_after]
    return example.agreement(in_last_line[-1]) if in_last_line else 0


def _qa_summary(path: Path) -> str:
    examples = read_qa_examples(Location.of(path))
    baseline = fmean(example.agreement(f"{example.lines[-1]} {example.lines[0]}") for example in examples)
    means = " and ".join(f"{fmean(_question_f1(e, model) for e in examples):.3f} for `{model}`" for model in MODELS)
    return f"On {len(examples)} sluices, the mean F1 is {means}. The baseline scores {baseline:.3f}.\n"


def measure(data: Path) -> None:
    folders = {"running-text": data / RUNNING_DEV, "passages": data / PASSAGES_DEV, "constructions": CONSTRUCTIONS_DEV}
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        runs = {(name, model): pool.submit(_scores, folders[name], model) for model, name in product(MODELS, folders)}
        suggested = {name: pool.submit(_scores, folder, "fast", 0) for name, folder in folders.items()}
        qa_summary = pool.submit(_qa_summary, data / QA_DEV)
    for name in folders:
        by_model = {model: runs[name, model].result() for model in MODELS}
        errors = " and ".join(f"{measures.calibration(by_model[model][ALL]):.3f} for `{model}`" for model in MODELS)
        proposed = fmean(suggested[name].result()[ALL]["recall"])
        note = f"\nThe suggester proposes {proposed:.1%} of these sluices. The calibration error is {errors}.\n"
        publish("accuracy.md", name, _by_genre(by_model, "construction" if name == "constructions" else "genre") + note)
    rows = [
        [
            f"`{model}`",
            *(share(runs["passages", model].result()[ALL][name]) for name in ("construction", *_CLASS_MEASURES)),
        ]
        for model in MODELS
    ]
    publish("accuracy.md", "construction", markdown(["model", "right", *_CLASS_MEASURES], rows))
    rows = [
        [
            f"`{model}`",
            name,
            share(scores["reprise precision"]),
            share(scores["reprise recall"]),
            f"{measures.reprise_f1(scores):.2f}",
        ]
        for model, name in product(MODELS, ("passages", "constructions"))
        for scores in [runs[name, model].result()[ALL]]
    ]
    publish("accuracy.md", "reprises", markdown(["model", "text", "precision", "recall", "F1"], rows))
    publish("accuracy.md", "qa-examples", qa_summary.result())
