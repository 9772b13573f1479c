"""Training the paper's models, which weigh its features."""

from collections.abc import Callable, Sequence

import numpy as np

from miner.antecedents.features.matrix import GROUPS, LINEAR_FEATURES, feature_matrix
from miner.antecedents.sluice_types import SLUICE_TYPES
from miner.errors import MinerError
from miner.extras import require
from miner.jit import Array
from miner.models.base import Model
from miner.models.baselines import baseline
from miner.models.linear import ANY_TYPE, Linear
from miner.training.hillclimb import hillclimb
from miner.training.labels.examples import Example
from miner.training.matrix import Matrix, solvable
from miner.training.recipe import Recipe

FEWEST_FOR_A_TYPE = 50  # records; rarer sluice types use the weights of all


def train_baseline(recipe: Recipe, examples: Sequence[Example]) -> Model:
    return baseline(recipe.kind, recipe.pmi, recipe.seed)


def train_maxent(recipe: Recipe, examples: Sequence[Example]) -> Linear:
    return _train(recipe, solvable(examples), lambda matrix, start: _maxent(matrix))


def train_hillclimb(recipe: Recipe, examples: Sequence[Example]) -> Linear:
    return _train(recipe, solvable(examples), lambda matrix, start: hillclimb(*matrix, recipe.seed, start))


def _train(recipe: Recipe, examples: list[Example], fit: Callable[[Matrix, Array | None], Array]) -> Linear:
    """`fit` gives weights. For a single sluice type, it may start from those of all."""
    names = tuple(name for group, members in GROUPS.items() if group in recipe.groups for name in members)
    features = {example: feature_matrix(example.window, recipe.pmi, names) for example in examples}

    def matrix_of(some: Sequence[Example]) -> Matrix:
        return Matrix.of(some, [features[example] for example in some])

    def scaled(vector: Array, matrix: Matrix) -> dict[str, float]:
        return dict(zip(names, (vector * _sharpness(matrix.features @ vector, matrix)).tolist(), strict=True))

    general = fit(matrix_of(examples), None)
    weights = {ANY_TYPE: scaled(general, matrix_of(examples))}
    for name in SLUICE_TYPES if recipe.per_type else ():
        own = [example for example in examples if example.sluice_type == name]
        if len({example.record for example in own}) >= FEWEST_FOR_A_TYPE:
            weights[name] = scaled(fit(matrix_of(own), general), matrix_of(own))
    return Linear(recipe.kind, recipe.pmi, LINEAR_FEATURES, weights)


def _maxent(matrix: Matrix) -> Array:
    """Section 6.2: antecedent or not, candidate by candidate. The intercept does not affect the ranking."""
    if matrix.correct.all():
        raise MinerError("Every candidate is an antecedent, so there is nothing to learn: give more records.")
    classifier = require("sklearn.linear_model", "train").LogisticRegression(max_iter=1000)
    return classifier.fit(matrix.features, matrix.correct).coef_[0]


def _sharpness(scores: Array, matrix: Matrix) -> float:
    """The factor under which the scores' softmax gives the right candidates the highest likelihood."""

    def likelihood(factor: float) -> float:
        chances = np.where(matrix.correct, matrix.softmax(factor * scores), 0)
        return np.log(matrix.totals(chances) + 1e-9).sum()

    return max((2.0**power for power in np.arange(-8, 2, 0.25)), key=likelihood)
