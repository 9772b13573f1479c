import numpy as np
import pytest

from miner.models.rankers import weighted_sums
from miner.training.hillclimb import hillclimb


@pytest.mark.parametrize("seed", range(3))
def test_hill_climbing_finds_planted_weights_and_is_seeded(seed):
    features = np.random.default_rng(seed).normal(size=(200, 5, 4))
    planted = np.array([3.0, -2.0, 0.0, 1.0])
    winners = (features @ planted).argmax(axis=1)
    problem = features.reshape(-1, 4), np.arange(0, 1001, 5), np.eye(5, dtype=bool)[winners].ravel()
    weights = hillclimb(*problem, seed)
    assert ((features @ weights).argmax(axis=1) == winners).mean() > 0.9
    assert (weights == hillclimb(*problem, seed)).all()
    assert weighted_sums(problem[0], weights) == pytest.approx(problem[0] @ weights)
