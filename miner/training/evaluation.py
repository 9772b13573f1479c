"""This module measures how well a model's clauses match labelled antecedents. Punctuation never counts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from miner.antecedents.sluice_types import SLUICE_TYPES, sluice_type
from miner.antecedents.window import Span
from miner.detection.detector import LIKELY
from miner.extras import require
from miner.models.clauses import Ranking
from miner.models.model import Model
from miner.models.words import f1
from miner.training.labels.examples import Example
from miner.training.labels.folds import assign_folds
from miner.training.labels.records import LabelledRecord
from miner.training.model import train
from miner.training.recipe import Recipe


class Prediction(NamedTuple):
    example: Example
    span: Span | None = None  # the chosen clause, in the window
    confidence: float = 0.0
    exact: bool = False  # its mean is Anand and Hardt's ConAccuracy
    token_f1: float = 0.0  # its mean is their TokF
    bag_f1: float = 0.0
    is_detected: bool = True  # False if the model had to find the sluice too, and missed it

    @property
    def credit(self) -> float:
        return 1.0 if self.exact else 0.0


def multiset(words: Iterable[str]) -> set[tuple[str, int]]:
    """Number the repeats of each word, so that `f1` counts every one."""
    return {(word, repeat) for word, count in Counter(words).items() for repeat in range(count)}


def bag_of_words(words: Iterable[str]) -> set[tuple[str, int]]:
    """Return the words as question-answering papers compare them: in lower case, without punctuation or articles."""
    stripped = (re.sub(r"[^\w]", "", word.lower()) for word in words)
    return multiset(word for word in stripped if word not in ("", "a", "an", "the"))


def predict(model: Model, example: Example) -> Prediction:
    """Score a model on an example. If it must find the sluice too, a miss or a missing antecedent scores 0."""
    if example.must_detect and model.probability(example.window) < LIKELY:
        return Prediction(example, is_detected=False)
    antecedent, ranking = model.antecedent(example.window)
    return Prediction(example) if example.must_detect and not antecedent.pieces else first_choice(ranking, example)


def first_choice(ranking: Ranking, example: Example) -> Prediction:
    """Score a ranking's first clause against the example's label."""
    if not ranking.spans:
        return Prediction(example)
    span = ranking.spans[0]
    chosen = example.window.word_positions(span)
    bags = [bag_of_words(example.word(*position) for position in words) for words in (chosen, example.gold)]
    exact = chosen == example.clause
    return Prediction(example, span, ranking.confidence or 0.0, exact, f1(chosen, example.gold), f1(*bags))


def accuracy(predictions: Sequence[Prediction]) -> float:
    return float(np.mean([prediction.exact for prediction in predictions]))


def interval(values: Sequence[float]) -> tuple[float, float]:
    """Return the mean, and the half-width of its 95% confidence interval by the normal approximation."""
    return float(np.mean(values)), float(1.96 * np.std(values) / np.sqrt(max(len(values) - 1, 1)))


def paired_p(first: Sequence[Prediction], second: Sequence[Prediction]) -> float:
    """Return the two-sided p-value of a paired t-test on exact choices, record by record."""
    differences = [a.credit - b.credit for a, b in zip(first, second, strict=True)]
    if len(set(differences)) == 1:
        return 1.0 if differences[0] == 0 else 0.0
    return float(require("scipy.stats", "train").ttest_1samp(differences, 0).pvalue)


def calibration_error(predictions: Sequence[Prediction]) -> float:
    return calibration_gap([p.confidence for p in predictions], [p.exact for p in predictions])


def calibration_gap(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """Return the gap between confidence and accuracy in ten bins of equal width, weighted by their sizes."""
    bins = [min(int(10 * confidence), 9) for confidence in confidences]
    return float(np.abs(np.bincount(bins, np.subtract(confidences, right))).sum() / len(bins))


def accuracy_at(predictions: Sequence[Prediction], coverage: float) -> tuple[float, float]:
    """Return the accuracy of the most confident share of the predictions, and the lowest confidence among those."""
    count = max(round(coverage * len(predictions)), 1)
    kept = sorted(predictions, key=lambda prediction: -prediction.confidence)[:count]
    return accuracy(kept), kept[-1].confidence


def summary(predictions: Sequence[Prediction], with_detection: bool) -> str:
    """Return a table of percentages, each with the half-width of its 95% confidence interval."""
    lines = [f"{'':10}{'records':>8}{'ConAccuracy':>14}{'TokF':>14}{'bag F1':>14}"]
    for name in ("all", *SLUICE_TYPES):
        if of_type := [p for p in predictions if name in ("all", sluice_type(p.example.window))]:
            figures = (interval([getattr(p, metric) for p in of_type]) for metric in ("credit", "token_f1", "bag_f1"))
            lines.append(f"{name:10}{len(of_type):8,}" + "".join(f"{100 * m:7.1f} ±{100 * e:5.1f}" for m, e in figures))
    offered = np.mean([any(prediction.example.correct) for prediction in predictions])
    lines.append(f"The gold clause is among the candidates for {offered:.1%}.")
    if chosen := [prediction for prediction in predictions if prediction.span]:
        half, _ = accuracy_at(chosen, 0.5)
        lines.append(f"Calibration error {calibration_error(chosen):.3f}; the surer half is {half:.1%} exact.")
    if with_detection:
        lines.append(f"The detector finds {np.mean([p.is_detected for p in predictions]):.1%} of the sluices.")
    return "\n".join(lines)


def fold_models(recipe: Recipe, training: Sequence[Example], folds: int) -> Iterator[tuple[Model, set[LabelledRecord]]]:
    """Yield, for each fold, a model and the records that it has not seen. A recipe's checkpoint names a folder here."""
    fold = assign_folds([example.record for example in training], folds, recipe.seed)
    for n in range(folds):
        held_out = {record for record in fold if fold[record] == n}
        fold_recipe = replace(recipe, checkpoint=recipe.checkpoint / f"{folds}-{n}") if recipe.checkpoint else recipe
        yield train(fold_recipe, [example for example in training if example.record not in held_out]), held_out


def cross_validate(
    recipe: Recipe, training: Sequence[Example], tests: Sequence[Example], folds: int
) -> list[Prediction]:
    """Return a prediction for each test example, in order. Every tested record must also have a training example."""
    predictions = {
        example: predict(model, example)
        for model, held_out in fold_models(recipe, training, folds)
        for example in tests
        if example.record in held_out
    }
    return [predictions[example] for example in tests]
