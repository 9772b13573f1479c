"""Examples as arrays to train on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from miner.jit import Array
from miner.labels.examples import Example


class Matrix(NamedTuple):
    features: Array  # float[candidates, features]
    starts: Array  # example i has the rows starts[i]:starts[i + 1]
    correct: Array  # bool[candidates]

    @classmethod
    def of(cls, examples: Sequence[Example], features: Sequence[Array]) -> "Matrix":
        starts = np.cumsum([0, *map(len, features)])
        return cls(np.concatenate(features), starts, np.concatenate([example.correct for example in examples]))

    def softmax(self, scores: Array) -> Array:
        """Within each example."""
        firsts, sizes = self.starts[:-1], np.diff(self.starts)
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, firsts), sizes))
        return odds / np.repeat(np.add.reduceat(odds, firsts), sizes)
