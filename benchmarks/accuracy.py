"""Cross-validated accuracy and calibration of the trained models, for docs/accuracy.md."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.pages import markdown, publish
from miner.models import model_files
from miner.models.model import Model
from miner.parsing import parsers
from miner.training.evaluation import Prediction, accuracy_at, calibration_error, fold_models, predict
from miner.training.evaluation import accuracy as exact_share
from miner.training.labels.analyses import Analysis, analyses_by_parser, analyses_in_corpus
from miner.training.labels.examples import Example, WindowOptions, make_examples, training_examples
from miner.training.labels.files import SPLITS, read_labels
from miner.training.labels.records import LabelledRecord
from miner.training.recipe import Recipe

KINDS, FOLDS = ("hillclimb", "fast", "best"), 10
COVERAGES = (0.25, 0.5, 0.75, 0.9, 1.0)
_REAL_USE = ("Gigaword trees, end to end", "spaCy, end to end")


def _examples(data: Path) -> tuple[list[Example], dict[str, list[Example]]]:
    records = read_labels([str(data / "newswire" / "antecedents.jsonl"), str(data / "dialogue")]).records
    parsed = analyses_by_parser(records, parsers.load("spacy"))
    shards = analyses_in_corpus(records, [str(data / "newswire" / "shards")])
    spacy, trees = ([p for p in pairs if SPLITS["test"](p.record.month)] for pairs in (parsed, shards))
    mixed = [
        Analysis(
            record, [replace(sentence, clauses=other.clauses) for sentence, other in zip(own, others, strict=True)]
        )
        for (record, own), (_, others) in zip(spacy, trees, strict=True)
    ]
    real = WindowOptions(pad=True, detect=True, seed=1)
    tests = {
        "given candidates": make_examples(spacy, WindowOptions(given=True)),
        _REAL_USE[0]: make_examples(trees, real),
        _REAL_USE[1]: make_examples(spacy, real),
        "trees with another parser's dependencies": make_examples(mixed, real),
        "Gigaword trees, radius 6": make_examples(trees, replace(real, radius=6)),
    }
    for kind in ("embedded", "root"):
        tests[f"dialogue, {kind}"] = make_examples(
            [pair for pair in parsed if pair.record.id.startswith(kind)], WindowOptions()
        )
    return training_examples([parsed, shards], None, 0), tests


def _models(training: list[Example]) -> Iterator[tuple[str, Model, set[LabelledRecord]]]:
    """`best` has the trees of `fast`. The bundled markers have seen none of the records that are tested."""
    news = [example for example in training if example.record.candidates]  # as the bundled hillclimb is trained
    for model, held_out in fold_models(Recipe("hillclimb"), news, FOLDS):
        yield "hillclimb", model, held_out
    for model, held_out in fold_models(Recipe("fast"), training, FOLDS):
        yield "fast", model, held_out
        yield "best", replace(model_files.bundled("best"), clauses=model.clauses), held_out


def accuracy(data: Path) -> None:
    training, tests = _examples(data)
    predictions: dict[tuple[str, str], list[Prediction]] = {(kind, name): [] for kind in KINDS for name in tests}
    for kind, model, held_out in _models(training):
        for name, examples in tests.items():
            predictions[kind, name] += [predict(model, example) for example in examples if example.record in held_out]

    def cell(own: list[Prediction]) -> str:
        return f"{exact_share(own):.1%}, {np.mean([o.token_f1 for o in own]):.3f}" if own else "-"

    rows = [[name, f"{len(tests[name]):,}", *(cell(predictions[kind, name]) for kind in KINDS)] for name in tests]
    publish("accuracy.md", "accuracy", markdown(["setting", "records", *(f"`{kind}`" for kind in KINDS)], rows))
    rows = []
    for kind in KINDS:
        for name in (*_REAL_USE, "dialogue"):
            own = [
                o for (k, n), some in predictions.items() if k == kind and n.startswith(name) for o in some if o.span
            ]
            if own:
                kept = (f"{share:.0%} ({least:.2f})" for share, least in (accuracy_at(own, c) for c in COVERAGES))
                rows.append([f"`{kind}`", name, f"{calibration_error(own):.3f}", *kept])
    header = ["model", "setting", "calibration error", *(f"surest {coverage:.0%}" for coverage in COVERAGES)]
    publish("accuracy.md", "calibration", markdown(header, rows))
