"""Measure the trained models' accuracy and calibration by cross-validation, for docs/accuracy.md."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.pages import markdown, publish
from miner.models import model_files
from miner.models.model import Model
from miner.parsing import parsers
from miner.training.evaluation import Prediction, accuracy, accuracy_at, calibration_error, fold_models, predict
from miner.training.labels.analyses import Analysis, analyses_by_parser, analyses_in_corpus
from miner.training.labels.examples import Example, WindowOptions, make_examples, training_examples
from miner.training.labels.files import SPLITS, read_labels
from miner.training.labels.records import LabelledRecord
from miner.training.recipe import Recipe

KINDS, FOLDS = ("hillclimb", "fast", "best"), 10
COVERAGES = (0.25, 0.5, 0.75, 0.9, 1.0)
_END_TO_END = ("Gigaword trees, end to end", "spaCy, end to end")


def _with_clauses_of(analysis: Analysis, other: Analysis) -> Analysis:
    """Combine one parser's dependencies with another's constituents."""
    pairs = zip(analysis.sentences, other.sentences, strict=True)
    return Analysis(analysis.record, [replace(sentence, clauses=source.clauses) for sentence, source in pairs])


def _examples(data: Path) -> tuple[list[Example], dict[str, list[Example]]]:
    """Return the training examples, and the test examples of each setting."""
    records = read_labels([str(data / "newswire" / "antecedents.jsonl"), str(data / "dialogue")]).records
    parsed = analyses_by_parser(records, parsers.load("spacy"))
    shards = analyses_in_corpus(records, [str(data / "newswire" / "shards")])
    spacy, trees = ([p for p in pairs if SPLITS["test"](p.record.month)] for pairs in (parsed, shards))
    mixed = [_with_clauses_of(*pair) for pair in zip(spacy, trees, strict=True)]
    end_to_end = WindowOptions(pad=True, detect=True, seed=1)
    tests = {
        "given candidates": make_examples(spacy, WindowOptions(given=True)),
        _END_TO_END[0]: make_examples(trees, end_to_end),
        _END_TO_END[1]: make_examples(spacy, end_to_end),
        "trees with another parser's dependencies": make_examples(mixed, end_to_end),
        "Gigaword trees, radius 6": make_examples(trees, replace(end_to_end, radius=6)),
    }
    for kind in ("embedded", "root"):
        tests[f"dialogue, {kind}"] = make_examples(
            [pair for pair in parsed if pair.record.id.startswith(kind)], WindowOptions()
        )
    return training_examples([parsed, shards], None, 0), tests


def _models(training: list[Example]) -> Iterator[tuple[str, Model, set[LabelledRecord]]]:
    """Yield each kind's model for each fold, with the records that it has not seen.

    Only the clause ranker is trained, and `best` shares that of `fast`. The other parts are the bundled ones, which
    have seen none of the tested records.
    """
    news = [example for example in training if example.record.candidates]  # as the bundled hillclimb is trained
    for model, held_out in fold_models(Recipe("hillclimb"), news, FOLDS):
        yield "hillclimb", model, held_out
    for model, held_out in fold_models(Recipe("fast"), training, FOLDS):
        yield "fast", model, held_out
        yield "best", replace(model_files.bundled("best"), clauses=model.clauses), held_out


def _accuracy_cell(predictions: list[Prediction]) -> str:
    return f"{accuracy(predictions):.1%}, {np.mean([p.token_f1 for p in predictions]):.3f}" if predictions else "-"


def _calibration_table(predictions: dict[tuple[str, str], list[Prediction]]) -> str:
    rows = []
    for kind, setting in product(KINDS, (*_END_TO_END, "dialogue")):
        # The two settings of dialogue share a row.
        groups = (group for (k, name), group in predictions.items() if k == kind and name.startswith(setting))
        if answered := [prediction for group in groups for prediction in group if prediction.span]:
            by_coverage = (accuracy_at(answered, coverage) for coverage in COVERAGES)
            cells = (f"{share:.0%} ({confidence:.2f})" for share, confidence in by_coverage)
            rows.append([f"`{kind}`", setting, f"{calibration_error(answered):.3f}", *cells])
    header = ["model", "setting", "calibration error", *(f"surest {coverage:.0%}" for coverage in COVERAGES)]
    return markdown(header, rows)


def measure(data: Path) -> None:
    training, tests = _examples(data)
    predictions: dict[tuple[str, str], list[Prediction]] = {(kind, name): [] for kind in KINDS for name in tests}
    for kind, model, held_out in _models(training):
        for name, examples in tests.items():
            predictions[kind, name] += [predict(model, example) for example in examples if example.record in held_out]
    rows = [[name, f"{len(tests[name]):,}", *(_accuracy_cell(predictions[k, name]) for k in KINDS)] for name in tests]
    publish("accuracy.md", "accuracy", markdown(["setting", "records", *(f"`{kind}`" for kind in KINDS)], rows))
    publish("accuracy.md", "calibration", _calibration_table(predictions))
