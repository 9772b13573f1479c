"""What every model offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from miner.jit import Array
from miner.pmi import PmiTable
from miner.sluices.features import NAMES, paper_features
from miner.sluices.window import Ranking, Window


@dataclass(frozen=True, eq=False)
class Model(ABC):
    kind: str
    pmi: PmiTable

    @property
    def feature_names(self) -> tuple[str, ...]:
        return NAMES

    def features(self, window: Window) -> Array:
        return table_features(window, self.pmi)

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
        """Ties go to the candidate that starts first."""
        features = self.features(window)
        scores = self.score(window, features) if len(features) else np.empty(0)
        order = np.argsort(-scores, kind="stable")
        confidence = self.confidence(scores[order]) if len(order) else None
        return Ranking([window.span(k) for k in order], scores[order], features[order], self.feature_names, confidence)

    def explain(self, window: Window) -> list[tuple[str, float]]:
        """What the winner's score would lose with each of the runner-up's feature values, most telling first."""
        features = self.features(window)
        if len(features) < 2:
            return []
        scores = self.score(window, features)
        winner, runner_up = np.argsort(-scores, kind="stable")[:2]
        gains = {}
        for f in np.flatnonzero(features[winner] != features[runner_up]):
            changed = features.copy()
            changed[winner, f] = features[runner_up, f]
            gains[self.feature_names[f]] = float(scores[winner] - self.score(window, changed)[winner])
        return sorted(((name, gain) for name, gain in gains.items() if abs(gain) >= 0.005), key=lambda g: -abs(g[1]))


def table_features(window: Window, pmi: PmiTable) -> Array:
    flat = window.flat
    return paper_features(flat.tokens, flat.starts, np.array(window.remnant), window.candidates, *pmi.arrays)
