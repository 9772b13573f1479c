"""This module fits linear weights by hill climbing on accuracy, as in section 6.3 of Anand and Hardt (2016)."""

import numpy as np

from miner.jit import Array, allocating_kernel, kernel

RESTARTS = 13
STEPS = 100
SCALE = 10.0  # the bound on initial weights, and the size of the first step
DECAY = 0.25  # step i has size SCALE * i ** -DECAY; chosen on the data of 1994-95


def hillclimb(features: Array, starts: Array, correct: Array, seed: int, start: Array | None = None) -> Array:
    """Return the best weights of all random restarts, or those reached from `start`.

    features is float[candidates, n]; sluice i has the candidates starts[i]:starts[i + 1]; correct is bool[candidates].
    """
    columns = np.ascontiguousarray(features.T)
    initial = np.random.default_rng(seed).uniform(-SCALE, SCALE, (RESTARTS, len(columns))) if start is None else [start]
    climbs = [_climb(columns, starts, correct, weights.copy()) for weights in initial]
    _, best_weights = max(climbs, key=lambda climb: climb[0])
    return best_weights


@allocating_kernel
def _climb(columns: Array, starts: Array, correct: Array, weights: Array) -> tuple[int, Array]:
    """Change the one weight that helps most at each step. Return the number of correct choices, and the weights."""
    scores = np.zeros(columns.shape[1])
    for f in range(len(weights)):
        _add_scaled(scores, columns[f], weights[f])
    best = _count_correct(scores, columns[0], 0.0, starts, correct)
    for i in range(1, STEPS + 1):
        size = SCALE * i**-DECAY
        chosen, change = -1, 0.0
        for f in range(len(weights)):
            for step in (size, -size):
                count = _count_correct(scores, columns[f], step, starts, correct)
                if count > best:
                    best, chosen, change = count, f, step
        if chosen >= 0:
            weights[chosen] += change
            _add_scaled(scores, columns[chosen], change)
    return best, weights


@kernel
def _add_scaled(scores: Array, column: Array, step: float) -> None:
    for k in range(len(scores)):
        scores[k] += step * column[k]


@kernel
def _count_correct(scores: Array, column: Array, step: float, starts: Array, correct: Array) -> int:
    """Count the sluices whose top candidate is correct once the weight of `column` has moved by `step`."""
    count = 0
    for i in range(len(starts) - 1):
        is_correct, top = False, -np.inf
        for k in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):  # unsigned indices are faster
            score = scores[k] + step * column[k]
            is_correct = correct[k] if score > top else is_correct
            top = max(top, score)
        if is_correct:
            count += 1
    return count
