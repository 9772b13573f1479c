"""This module trains Anand and Hardt's rankers, which are weighted sums of their features."""

from collections.abc import Callable, Sequence

import numpy as np

from miner.antecedents.features.matrix import GROUPS, LINEAR_FEATURES, feature_matrix
from miner.antecedents.sluice_types import SLUICE_TYPES, sluice_type
from miner.errors import MinerError
from miner.extras import require
from miner.jit import Array
from miner.models.clauses import ClauseRanker
from miner.models.rankers import ANY_TYPE, LinearRanker, baseline
from miner.training.hillclimb import hillclimb
from miner.training.labels.examples import Example
from miner.training.matrix import Matrix, solvable
from miner.training.recipe import Recipe

MIN_RECORDS_PER_TYPE = 50  # a rarer sluice type uses the general weights


def train_baseline(recipe: Recipe, examples: Sequence[Example]) -> ClauseRanker:
    return baseline(recipe.kind, recipe.pmi, recipe.seed)


def train_maxent(recipe: Recipe, examples: Sequence[Example]) -> LinearRanker:
    return _train(recipe, solvable(examples), lambda matrix, start: _maxent(matrix))


def train_hillclimb(recipe: Recipe, examples: Sequence[Example]) -> LinearRanker:
    return _train(recipe, solvable(examples), lambda matrix, start: hillclimb(*matrix, recipe.seed, start))


def _train(recipe: Recipe, examples: list[Example], fit: Callable[[Matrix, Array | None], Array]) -> LinearRanker:
    """Train a ranker with `fit`, which returns weights. For one sluice type, it may start from the general weights."""
    names = tuple(name for group, members in GROUPS.items() if group in recipe.groups for name in members)
    features = {example: feature_matrix(example.window, recipe.pmi, names) for example in examples}

    def matrix_of(subset: Sequence[Example]) -> Matrix:
        return Matrix.of(subset, [features[example] for example in subset])

    def scaled(vector: Array, matrix: Matrix) -> dict[str, float]:
        return dict(zip(names, (vector * _sharpness(matrix.features @ vector, matrix)).tolist(), strict=True))

    matrix = matrix_of(examples)
    general = fit(matrix, None)
    weights = {ANY_TYPE: scaled(general, matrix)}
    for name in SLUICE_TYPES if recipe.per_type else ():
        of_type = [example for example in examples if sluice_type(example.window) == name]
        if len({example.record for example in of_type}) >= MIN_RECORDS_PER_TYPE:
            matrix = matrix_of(of_type)
            weights[name] = scaled(fit(matrix, general), matrix)
    return LinearRanker(recipe.kind, recipe.pmi, LINEAR_FEATURES, weights)


def _maxent(matrix: Matrix) -> Array:
    """Classify each candidate as antecedent or not, as in the paper's section 6.2. The ranking needs no intercept."""
    if matrix.correct.all():
        raise MinerError("Every candidate is an antecedent, so there is nothing to learn: give more records.")
    classifier = require("sklearn.linear_model", "train").LogisticRegression(max_iter=1000)
    return classifier.fit(matrix.features, matrix.correct).coef_[0]


def _sharpness(scores: Array, matrix: Matrix) -> float:
    """Return the factor for the scores that gives the right candidates the highest likelihood under a softmax."""

    def likelihood(factor: float) -> float:
        probabilities = np.where(matrix.correct, matrix.softmax(factor * scores), 0)
        return np.log(matrix.totals(probabilities) + 1e-9).sum()

    return max((2.0**power for power in np.arange(-8, 2, 0.25)), key=likelihood)
