import numpy as np
import pytest

from miner.forest import Forest

NAMES = ("length", "distance", "tag_kind")


def random_tree(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.normal()
    name = NAMES[rng.integers(3)]
    bound = rng.choice(63, 20, replace=False).tolist() if name == "tag_kind" else int(rng.integers(63))
    return [name, bound, random_tree(rng, depth - 1), random_tree(rng, depth - 1)]


def leaf_of(tree, row):
    while isinstance(tree, list):
        name, bound, left, right = tree
        value = row[NAMES.index(name)]
        goes_left = value in bound if isinstance(bound, list) else value <= bound
        tree = left if goes_left else right
    return tree


@pytest.mark.parametrize("count", [0, 1, 62, 63, 64, 200])
def test_any_number_of_rows_reach_the_leaves_that_each_would_alone(count):
    rng = np.random.default_rng(count)
    trees, rows = [random_tree(rng, 6) for _ in range(20)], rng.integers(0, 63, (count, 3)).astype(float)
    expected = [sum(leaf_of(tree, row) for tree in trees) for row in rows]
    assert Forest(NAMES, trees).sums(rows).tolist() == pytest.approx(expected)


@pytest.mark.parametrize(("trees", "total"), [([], 0), ([0.5, 0.25], 0.75)])
def test_a_forest_needs_no_splits(trees, total):
    assert Forest(NAMES, trees).sums(np.zeros((2, 3))).tolist() == [total, total]
