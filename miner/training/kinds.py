"""Fit a model of any kind to examples."""

from collections.abc import Sequence

import numpy as np

from miner.errors import MinerError
from miner.extras import require
from miner.jit import Array
from miner.labels.examples import Example
from miner.models import store, taggers
from miner.models.base import Model, table_features
from miner.models.boosted import Joined
from miner.models.linear import ANY_TYPE, BASELINES, Linear
from miner.sluices.features import GROUPS, NAMES
from miner.sluices.results import SLUICE_TYPES
from miner.training.boosting import train_boosted
from miner.training.hillclimb import hillclimb
from miner.training.matrix import Matrix
from miner.training.recipe import Recipe

KINDS = ("random", *BASELINES, "maxent", "hillclimb", "fast", "best", *taggers.KINDS)
FEWEST_FOR_A_TYPE = 50  # records; rarer sluice types use the weights of all


def train(recipe: Recipe, examples: Sequence[Example]) -> Model:
    if recipe.kind == "random" or recipe.kind in BASELINES:
        return store.baseline(recipe.kind, recipe.pmi, recipe.seed)
    if recipe.kind in taggers.KINDS:
        require("torch", "neural")
        from miner.training.tagger import train_tagger

        # A tagger needs no candidates, so each record serves once.
        return train_tagger(recipe, list({example.record: example for example in examples if example.gold}.values()))
    examples = [example for example in examples if example.gold]
    if not any(example.correct.any() for example in examples):
        raise MinerError("No record has its antecedent among its candidates, so there is nothing to train on.")
    if recipe.kind == "fast":
        return train_boosted(recipe, examples)
    if recipe.kind == "best":
        require("torch", "neural")
        from miner.training.encoder import train_encoder

        encoder, trees = train_encoder(recipe, examples), train_boosted(recipe, examples)
        return Joined(recipe.kind, recipe.pmi, trees.trees, trees.calibration, encoder)
    return _train_linear(recipe, [example for example in examples if example.correct.any()])


def _train_linear(recipe: Recipe, examples: list[Example]) -> Linear:
    names = [name for group, members in GROUPS.items() if group in recipe.groups for name in members]
    columns = [NAMES.index(name) for name in names]
    features = {example: table_features(example.window, recipe.pmi)[:, columns] for example in examples}

    def fit(some: Sequence[Example], start: Array | None) -> Array:
        matrix = Matrix.of(some, [features[example] for example in some])
        return _maxent(matrix) if recipe.kind == "maxent" else hillclimb(*matrix, recipe.seed, start)

    general = fit(examples, None)
    fitted = {ANY_TYPE: (examples, general)}
    for name in SLUICE_TYPES if recipe.per_type else ():
        own = [example for example in examples if example.sluice_type == name]
        if len({example.record for example in own}) >= FEWEST_FOR_A_TYPE:
            fitted[name] = own, fit(own, general)
    weights = {}
    for name, (own, vector) in fitted.items():
        matrix = Matrix.of(own, [features[example] for example in own])
        vector = vector * _sharpness(matrix.features @ vector, matrix)
        weights[name] = dict(zip(names, vector.tolist(), strict=True))
    return Linear(recipe.kind, recipe.pmi, weights)


def _maxent(matrix: Matrix) -> Array:
    """Section 6.2: antecedent or not, candidate by candidate. The intercept does not affect the ranking."""
    if matrix.correct.all():
        raise MinerError("Every candidate is an antecedent, so there is nothing to learn: give more records.")
    classifier = require("sklearn.linear_model", "train").LogisticRegression(max_iter=1000)
    return classifier.fit(matrix.features, matrix.correct).coef_[0]


def _sharpness(scores: Array, matrix: Matrix) -> float:
    """The factor under which the scores' softmax gives the right candidates the highest likelihood."""

    def likelihood(factor: float) -> float:
        return np.log(
            np.add.reduceat(matrix.softmax(factor * scores) * matrix.correct, matrix.starts[:-1]) + 1e-9
        ).sum()

    return max((2.0**power for power in np.arange(-8, 2, 0.25)), key=likelihood)
