"""A clause ranker scores each candidate clause of a window by its features. This module defines their base class."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from miner.antecedents.features.matrix import feature_matrix
from miner.antecedents.pmi import PmiTable
from miner.antecedents.window import Span, Window
from miner.jit import Array

_NEGLIGIBLE = 0.005  # a difference in score that `explain` leaves out


class Ranking(NamedTuple):
    """A Ranking lists a window's candidate clauses, best first."""

    spans: list[Span]
    scores: Array
    features: Array  # [candidates, names]
    names: tuple[str, ...]
    confidence: float | None  # the probability that the first candidate is right; None if there is no candidate


@dataclass(frozen=True, eq=False)
class ClauseRanker(ABC):
    kind: str  # a key of `KINDS`
    pmi: PmiTable
    feature_names: tuple[str, ...]  # those that it was trained with, whatever has been added since

    @abstractmethod
    def score(self, window: Window, features: Array) -> Array:
        """Return a score for each candidate. Their softmax is the probability that each holds the antecedent."""

    @abstractmethod
    def parameters(self) -> dict[str, Any]:
        """Return what a model file stores as JSON, besides the three fields above."""

    def arrays(self) -> dict[str, Array]:
        """Return what a model file stores as arrays, because it is too large for JSON."""
        return {}

    @classmethod
    def restored(cls, parameters: dict[str, Any], arrays: dict[str, Array], **fields: Any) -> Self:
        """Rebuild a ranker from what `parameters` and `arrays` returned, and from the three fields above."""
        return cls(**fields, **parameters)

    def features(self, window: Window) -> Array:
        return feature_matrix(window, self.pmi, self.feature_names)

    def confidence(self, scores: Array) -> float:
        """Return the probability that the first of some sorted scores belongs to the right clause."""
        return float(1 / np.exp(scores - scores[0]).sum())

    def rank(self, window: Window) -> Ranking:
        features = self.features(window)
        return self.ranking(window, features, self.score(window, features) if len(features) else np.empty(0))

    def ranking(self, window: Window, features: Array, scores: Array) -> Ranking:
        """Sort the candidates by their scores. A tie goes to the candidate that starts first."""
        order = np.argsort(-scores, kind="stable")
        confidence = self.confidence(scores[order]) if len(order) else None
        spans = [window.candidates[k] for k in order]
        return Ranking(spans, scores[order], features[order], self.feature_names, confidence)

    def explain(self, window: Window, ranking: Ranking) -> list[tuple[str, float]]:
        """Return the features that set the winner apart from the runner-up, the most important first.

        Each comes with the score that the winner would lose if it had the runner-up's value.
        """
        if len(ranking.spans) < 2 or not set(ranking.spans[:2]) <= set(window.candidates):  # a tagger has its own spans
            return []
        winner, runner_up = map(window.candidates.index, ranking.spans[:2])
        features = self.features(window)
        best = self.score(window, features)[winner]
        losses = {}
        for column in np.flatnonzero(features[winner] != features[runner_up]):
            changed = features.copy()
            changed[winner, column] = features[runner_up, column]
            losses[self.feature_names[column]] = float(best - self.score(window, changed)[winner])
        important = [(name, loss) for name, loss in losses.items() if abs(loss) >= _NEGLIGIBLE]
        return sorted(important, key=lambda pair: -abs(pair[1]))
