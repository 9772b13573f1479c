"""The paper's baselines, which learn nothing."""

import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from miner.antecedents.features.matrix import LINEAR_FEATURES
from miner.antecedents.pmi import PmiTable
from miner.antecedents.window import Window
from miner.jit import Array
from miner.models.base import Model
from miner.models.linear import ANY_TYPE, Linear

_WEIGHTS = {
    "clst": {"distance": -1.0, "follows": -10.0},
    "clstbef": {"distance": -1.0, "follows": -10.0, "contains_sluice": -10.0},
}
BASELINES = ("random", *_WEIGHTS)


def baseline(kind: str, pmi: PmiTable, seed: int = 0) -> Model:
    if kind == "random":
        return Random(kind, pmi, LINEAR_FEATURES, seed)
    return Linear(kind, pmi, LINEAR_FEATURES, {ANY_TYPE: _WEIGHTS[kind]})


@dataclass(frozen=True, eq=False)
class Random(Model):
    """Seeded by the sluice's own words, so that the choice does not depend on the order of work."""

    seed: int = 0

    def score(self, window: Window, features: Array) -> Array:
        words = zlib.crc32(window.flat.tokens["word"].tobytes())
        return np.random.default_rng([self.seed, words, *window.remnant]).random(len(features))

    def confidence(self, scores: Array) -> float:
        return 1 / len(scores)

    def parameters(self) -> dict[str, Any]:
        return {"seed": self.seed}
