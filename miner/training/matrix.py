"""A `Matrix` holds the candidates of many examples as arrays to train on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from miner.errors import MinerError
from miner.jit import Array
from miner.training.labels.examples import Example


class Matrix(NamedTuple):
    features: Array  # float[candidates, features]
    starts: Array  # example i has the rows starts[i]:starts[i + 1]
    correct: Array  # bool[candidates]

    @classmethod
    def of(cls, examples: Sequence[Example], features: Sequence[Array]) -> "Matrix":
        starts = np.cumsum([0, *map(len, features)])
        return cls(np.concatenate(features), starts, np.concatenate([example.correct for example in examples]))

    def softmax(self, scores: Array) -> Array:
        """Return the softmax of the scores within each example."""
        odds = np.exp(scores - self.spread(np.maximum.reduceat(scores, self.starts[:-1])))
        return odds / self.spread(self.totals(odds))

    def totals(self, values: Array) -> Array:
        """Return, for each example, the sum of its candidates' values."""
        return np.add.reduceat(values, self.starts[:-1])

    def spread(self, values: Array) -> Array:
        """Return, for each candidate, its example's value."""
        return np.repeat(values, np.diff(self.starts))


def solvable(examples: Sequence[Example]) -> list[Example]:
    """Return the examples whose antecedent is among their candidates. Raise MinerError if there is none."""
    if kept := [example for example in examples if example.correct.any()]:
        return kept
    raise MinerError("No record has its antecedent among its candidates, so there is nothing to train on.")
