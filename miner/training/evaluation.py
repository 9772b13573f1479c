"""How well a predicted span matches the antecedent. Punctuation never counts."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from miner.antecedents.sluice_types import SLUICE_TYPES
from miner.antecedents.window import Span
from miner.detection.detector import LIKELY, probabilities
from miner.extras import require
from miner.models.base import Model
from miner.models.model_files import marker_of
from miner.syntax.sentences import Sentences
from miner.training.labels.examples import Example
from miner.training.labels.folds import assign_folds
from miner.training.labels.records import Record
from miner.training.recipe import Recipe, train


class Outcome(NamedTuple):
    example: Example
    span: Span | None  # in the window
    confidence: float
    exact: bool  # the paper's ConAccuracy, averaged
    token_f1: float  # its TokF
    bag_f1: float
    found: bool = True  # False if the detector was asked, and missed the sluice

    @property
    def credit(self) -> float:
        return 1.0 if self.exact else 0.0


def f1(predicted: Collection[Hashable], gold: Collection[Hashable]) -> float:
    """Over multisets."""
    shared = (Counter(predicted) & Counter(gold)).total()
    return 2 * shared / (len(predicted) + len(gold)) if shared else 0.0


def bag_of_words(words: Iterable[str]) -> list[str]:
    """As question-answering papers compare answers: lower case, without punctuation or articles."""
    stripped = (re.sub(r"[^\w]", "", word.lower()) for word in words)
    return [word for word in stripped if word not in ("", "a", "an", "the")]


def predict(model: Model, example: Example) -> Outcome:
    """Where the sluice is to be found too, it scores 0 if it is missed or said to have no antecedent."""
    if not _is_found(model, example):
        return Outcome(example, None, 0.0, False, 0.0, 0.0, found=False)
    ranking = model.rank(example.window)
    is_dismissed = example.suggestion is not None and ranking.marks and not ranking.marks.pieces
    if not ranking.spans or is_dismissed:
        return Outcome(example, None, 0.0, False, 0.0, 0.0)
    span = ranking.spans[0]
    chosen = example.window.words(span)
    bags = [bag_of_words(example.word(*place) for place in places) for places in (chosen, example.gold)]
    return Outcome(
        example, span, ranking.confidence or 0.0, chosen == example.clause, f1(chosen, example.gold), f1(*bags)
    )


def _is_found(model: Model, example: Example) -> bool:
    if example.suggestion is None:
        return True
    marker, window = marker_of(model), example.window
    firsts = probabilities(marker.detector, Sentences.of([window.home]), example.suggestion)
    return any(marker.probability(window, first) >= LIKELY for first in firsts)


def accuracy(outcomes: Sequence[Outcome]) -> float:
    return share([outcome.exact for outcome in outcomes])


def share(conditions: Sequence[bool]) -> float:
    return np.count_nonzero(conditions) / len(conditions)


def interval(values: Sequence[float]) -> tuple[float, float]:
    """The mean, and the half-width of its 95% confidence interval by the normal approximation."""
    return float(np.mean(values)), float(1.96 * np.std(values) / np.sqrt(max(len(values) - 1, 1)))


def paired_p(ours: Sequence[Outcome], theirs: Sequence[Outcome]) -> float:
    """The two-sided p-value of a paired t-test on exact choices, record by record."""
    differences = [a.credit - b.credit for a, b in zip(ours, theirs, strict=True)]
    if len(set(differences)) == 1:
        return 1.0 if differences[0] == 0 else 0.0
    return float(require("scipy.stats", "train").ttest_1samp(differences, 0).pvalue)


def calibration_error(outcomes: Sequence[Outcome]) -> float:
    return calibration_gap([outcome.confidence for outcome in outcomes], [outcome.exact for outcome in outcomes])


def calibration_gap(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """The gap between confidence and accuracy in ten bins of equal width, weighted by their sizes."""
    bins = [min(int(10 * confidence), 9) for confidence in confidences]
    return float(np.abs(np.bincount(bins, np.subtract(confidences, right))).sum() / len(bins))


def accuracy_at(outcomes: Sequence[Outcome], coverage: float) -> tuple[float, float]:
    """The accuracy of the surest share of the outcomes, and the least confidence among them."""
    kept = sorted(outcomes, key=lambda outcome: -outcome.confidence)[: max(round(coverage * len(outcomes)), 1)]
    return accuracy(kept), kept[-1].confidence


def summary(outcomes: Sequence[Outcome], detected: bool) -> str:
    """Percentages, each with the half-width of its 95% confidence interval."""
    lines = [f"{'':10}{'records':>8}{'ConAccuracy':>14}{'TokF':>14}{'bag F1':>14}"]
    for name in ("all", *SLUICE_TYPES):
        if own := [outcome for outcome in outcomes if name in ("all", outcome.example.sluice_type)]:
            figures = (interval([getattr(o, metric) for o in own]) for metric in ("credit", "token_f1", "bag_f1"))
            lines.append(f"{name:10}{len(own):8,}" + "".join(f"{100 * m:7.1f} ±{100 * e:5.1f}" for m, e in figures))
    offered = share([any(outcome.example.correct) for outcome in outcomes])
    lines.append(f"The gold clause is among the candidates for {offered:.1%}.")
    if chosen := [outcome for outcome in outcomes if outcome.span]:
        half, _ = accuracy_at(chosen, 0.5)
        lines.append(f"Calibration error {calibration_error(chosen):.3f}; the surer half is {half:.1%} exact.")
    if detected:
        lines.append(f"The detector finds {share([o.found for o in outcomes]):.1%} of the sluices.")
    return "\n".join(lines)


def fold_models(recipe: Recipe, training: Sequence[Example], folds: int) -> Iterator[tuple[Model, set[Record]]]:
    """For each fold, a model and the records that it has not seen. The recipe's checkpoint is a folder."""
    fold = assign_folds([example.record for example in training], folds, recipe.seed)
    for n in range(folds):
        held_out = {record for record in fold if fold[record] == n}
        own = replace(recipe, checkpoint=recipe.checkpoint / f"{folds}-{n}") if recipe.checkpoint else recipe
        yield train(own, [example for example in training if example.record not in held_out]), held_out


def cross_validate(recipe: Recipe, training: Sequence[Example], tests: Sequence[Example], folds: int) -> list[Outcome]:
    """An outcome for each test example, in order. Its record must be among the training examples'."""
    outcomes = {
        example: predict(model, example)
        for model, held_out in fold_models(recipe, training, folds)
        for example in tests
        if example.record in held_out
    }
    return [outcomes[example] for example in tests]
