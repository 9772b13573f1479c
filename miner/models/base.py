"""What every model offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from miner.antecedents.features.matrix import feature_matrix
from miner.antecedents.pmi import PmiTable
from miner.antecedents.window import Window
from miner.jit import Array
from miner.models.resolution import Ranking


@dataclass(frozen=True, eq=False)
class Model(ABC):
    kind: str
    pmi: PmiTable
    feature_names: tuple[str, ...]  # those it was trained with, whatever has been added since

    @classmethod
    def restored(cls, parameters: dict[str, Any], arrays: dict[str, Array], **common: Any) -> Self:
        """From what `parameters` and `arrays` gave, and the three fields above."""
        return cls(**common, **parameters)

    def features(self, window: Window) -> Array:
        return feature_matrix(window, self.pmi, self.feature_names)

    @abstractmethod
    def score(self, window: Window, features: Array) -> Array:
        """A score for each candidate, whose softmax is the chance that it is the antecedent."""

    @abstractmethod
    def parameters(self) -> dict[str, Any]:
        """What a model file holds besides the kind, the feature names and the PMI table."""

    def arrays(self) -> dict[str, Array]:
        """What is too large for JSON."""
        return {}

    def confidence(self, scores: Array) -> float:
        """The chance that the first of these sorted scores is the antecedent's."""
        return float(1 / np.exp(scores - scores[0]).sum())

    def rank(self, window: Window) -> Ranking:
        features = self.features(window)
        return self.ranked(window, features, self.score(window, features) if len(features) else np.empty(0))

    def ranked(self, window: Window, features: Array, scores: Array) -> Ranking:
        """Ties go to the candidate that starts first."""
        order = np.argsort(-scores, kind="stable")
        confidence = self.confidence(scores[order]) if len(order) else None
        spans = [window.candidates[k] for k in order]
        return Ranking(spans, scores[order], features[order], self.feature_names, confidence)

    def leaders(self, window: Window, scores: Array) -> list[int]:
        """The winner's and the runner-up's places among the candidates."""
        return np.argsort(-scores, kind="stable")[:2].tolist()

    def explain(self, window: Window) -> list[tuple[str, float]]:
        """What the winner's score would lose with each of the runner-up's feature values, most telling first."""
        features = self.features(window)
        if len(features) < 2:
            return []
        scores = self.score(window, features)
        winner, runner_up = self.leaders(window, scores)
        gains = {}
        for f in np.flatnonzero(features[winner] != features[runner_up]):
            changed = features.copy()
            changed[winner, f] = features[runner_up, f]
            gains[self.feature_names[f]] = float(scores[winner] - self.score(window, changed)[winner])
        telling = [name for name, gain in gains.items() if abs(gain) >= 0.005]
        return [(name, gains[name]) for name in sorted(telling, key=lambda name: -abs(gains[name]))]
