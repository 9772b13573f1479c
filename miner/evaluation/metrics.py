"""How well a predicted span matches the antecedent. Punctuation never counts."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from miner.antecedents.window import Span
from miner.extras import require
from miner.labels.examples import Example
from miner.models.base import Model


class Outcome(NamedTuple):
    example: Example
    span: Span | None  # in the window
    confidence: float
    exact: bool  # the paper's ConAccuracy, averaged
    token_f1: float  # its TokF
    bag_f1: float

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
    """A sluice that the detector missed scores 0."""
    ranking = model.rank(example.window)
    if not (example.found and ranking.spans):
        return Outcome(example, None, 0.0, False, 0.0, 0.0)
    span = ranking.spans[0]
    chosen = example.window.words(span)
    bags = [bag_of_words(example.word(*place) for place in places) for places in (chosen, example.gold)]
    return Outcome(
        example, span, ranking.confidence or 0.0, chosen == example.clause, f1(chosen, example.gold), f1(*bags)
    )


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
    """The gap between confidence and accuracy in ten bins of equal width, weighted by their sizes."""
    bins = [min(int(10 * outcome.confidence), 9) for outcome in outcomes]
    return float(np.abs(np.bincount(bins, [o.confidence - o.credit for o in outcomes])).sum() / len(outcomes))


def accuracy_at(outcomes: Sequence[Outcome], coverage: float) -> tuple[float, float]:
    """The accuracy of the surest share of the outcomes, and the least confidence among them."""
    kept = sorted(outcomes, key=lambda outcome: -outcome.confidence)[: max(round(coverage * len(outcomes)), 1)]
    return accuracy(kept), kept[-1].confidence
