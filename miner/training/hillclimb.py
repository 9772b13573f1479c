"""Section 6.3: climb over weights to the most exact choices."""

import numpy as np

from miner.jit import Array, allocating_kernel, kernel

RESTARTS = 13
STEPS = 100
DECAY = 0.25  # step i has size 10 * i ** -DECAY; chosen on 1994-95


def hillclimb(features: Array, starts: Array, correct: Array, seed: int, start: Array | None = None) -> Array:
    """The best weights of all restarts, or those reached from `start`.

    features is float[candidates, n]; sluice i has the candidates starts[i]:starts[i + 1]; correct is bool[candidates].
    """
    columns = np.ascontiguousarray(features.T)
    beginnings = np.random.default_rng(seed).uniform(-10, 10, (RESTARTS, len(columns))) if start is None else [start]
    climbs = [_climb(columns, starts, correct, weights.copy(), STEPS, DECAY) for weights in beginnings]
    hits, weights = zip(*climbs, strict=True)
    return weights[np.argmax(hits)]


@allocating_kernel
def _climb(
    columns: Array, starts: Array, correct: Array, weights: Array, steps: int, decay: float
) -> tuple[int, Array]:
    scores = np.zeros(columns.shape[1])
    for f in range(len(weights)):
        _shift(scores, columns[f], weights[f])
    best = _hits(scores, columns[0], 0.0, starts, correct)
    for i in range(1, steps + 1):
        size = 10.0 * i**-decay
        chosen, change = -1, 0.0
        for f in range(len(weights)):
            for step in (size, -size):
                hits = _hits(scores, columns[f], step, starts, correct)
                if hits > best:
                    best, chosen, change = hits, f, step
        if chosen >= 0:
            weights[chosen] += change
            _shift(scores, columns[chosen], change)
    return best, weights


@kernel
def _shift(scores: Array, column: Array, step: float) -> None:
    for k in range(len(scores)):
        scores[k] += step * column[k]


@kernel
def _hits(scores: Array, column: Array, step: float, starts: Array, correct: Array) -> int:
    """How many sluices are resolved rightly once one weight has moved by `step`."""
    hits = 0
    for i in range(len(starts) - 1):
        is_right, top = False, -np.inf
        for k in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):  # unsigned places are faster
            score = scores[k] + step * column[k]
            is_right = correct[k] if score > top else is_right
            top = max(top, score)
        if is_right:
            hits += 1
    return hits
