"""Fit a model of any kind to examples."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from miner.errors import MinerError
from miner.evaluation.examples import Example
from miner.jit import Array
from miner.models import store
from miner.models.base import Model, table_features
from miner.models.hillclimb import hillclimb
from miner.models.linear import ANY_TYPE, BASELINES, Linear
from miner.pmi import PmiTable
from miner.sluices.features import GROUPS, NAMES

KINDS = ("random", *BASELINES, "hillclimb")


@dataclass(frozen=True)
class Recipe:
    kind: str
    groups: str = "".join(GROUPS)
    seed: int = 0
    pmi: PmiTable = field(default_factory=store.default_pmi)


class Matrix(NamedTuple):
    """Examples end to end."""

    features: Array  # float[candidates, features]
    starts: Array  # example i has the rows starts[i]:starts[i + 1]
    correct: Array  # bool[candidates]

    @classmethod
    def of(cls, examples: Sequence[Example], features: Sequence[Array]) -> "Matrix":
        starts = np.cumsum([0, *map(len, features)])
        return cls(np.concatenate(features), starts, np.concatenate([example.correct for example in examples]))


def train(recipe: Recipe, examples: Sequence[Example]) -> Model:
    if recipe.kind == "random" or recipe.kind in BASELINES:
        return store.baseline(recipe.kind, recipe.pmi, recipe.seed)
    examples = [example for example in examples if example.correct.any()]
    if not examples:
        raise MinerError("No record has its antecedent among its candidates, so there is nothing to train on.")
    names = [name for group, members in GROUPS.items() if group in recipe.groups for name in members]
    columns = [NAMES.index(name) for name in names]
    matrix = Matrix.of(examples, [table_features(example.window, recipe.pmi)[:, columns] for example in examples])
    weights = hillclimb(*matrix, recipe.seed)
    weights = weights * _sharpness(matrix.features @ weights, matrix)
    return Linear(recipe.kind, recipe.pmi, {ANY_TYPE: dict(zip(names, weights.tolist(), strict=True))})


def _sharpness(scores: Array, matrix: Matrix) -> float:
    """The factor under which the scores' softmax gives the right candidates the highest likelihood."""
    firsts = matrix.starts[:-1]
    scores = scores - np.repeat(np.maximum.reduceat(scores, firsts), np.diff(matrix.starts))

    def likelihood(factor: float) -> float:
        odds = np.exp(factor * scores)
        return np.log(np.add.reduceat(odds * matrix.correct, firsts) / np.add.reduceat(odds, firsts) + 1e-9).sum()

    return max((2.0**power for power in np.arange(-8, 2, 0.25)), key=likelihood)
