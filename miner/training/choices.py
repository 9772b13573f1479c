"""This module fits trees and weights to choices among options, each of which agrees more or less with a label."""

from collections.abc import Iterable, Sequence

import numpy as np

from miner.antecedents.features.span_matrix import SPAN_FEATURES
from miner.extras import require
from miner.forest import Forest
from miner.jit import Array
from miner.training.boosting import dumped, fit_booster
from miner.training.matrix import Matrix

_NEAR_F1 = 0.5  # a choice is left out of training unless some option agrees this well with its label
Choices = tuple[Array, Array]  # a row of features for each option, and each option's F1 with the label


def _matrix(choices: Iterable[Choices]) -> Matrix:
    """Join the choices of many sluices. The options that agree best with a sluice's label count as correct."""
    usable = ((rows.astype(np.float32), scores) for rows, scores in choices if scores.max() >= _NEAR_F1)
    rows, agreements = zip(*usable, strict=True)
    correct = np.concatenate([agreement == agreement.max() for agreement in agreements])
    return Matrix(np.concatenate(rows), np.cumsum([0, *map(len, rows)]), correct)


def ranking_trees(choices: Iterable[Choices], seed: int, rounds: int, learning_rate: float) -> Forest:
    matrix = _matrix(choices)
    weights = np.ones(len(matrix.starts) - 1)
    booster = fit_booster(matrix, weights, seed, SPAN_FEATURES, rounds, learning_rate=learning_rate, lambda_l2=10.0)
    return Forest(SPAN_FEATURES, dumped(booster))


def binary_weights(evidence: Array, answers: Sequence[bool]) -> list[float]:
    """Fit a logistic regression, as a choice between a row of zeros for "no" and the evidence for "yes"."""
    pairs = zip(evidence, answers, strict=True)
    return choice_weights([(np.array([0 * row, row]), np.array([not answer, answer], float)) for row, answer in pairs])


def choice_weights(choices: Sequence[Choices]) -> list[float]:
    """Return the weights that make the correct options likeliest. A slight penalty keeps them finite."""
    matrix = _matrix(choices)

    def loss(weights: Array) -> float:
        likelihoods = matrix.totals(matrix.softmax(matrix.features @ weights) * matrix.correct)
        return float(-np.log(likelihoods + 1e-4).sum() + 0.1 * weights @ weights)

    fitted = require("scipy.optimize", "train").minimize(loss, np.zeros(matrix.features.shape[1]))
    return fitted.x.round(4).tolist()
