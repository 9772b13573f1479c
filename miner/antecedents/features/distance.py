"""Anand and Hardt's group D: how many candidates lie between this one and the sluice."""

from miner.antecedents.features.scene import Scene
from miner.jit import Array, Fields, kernel


@kernel
def describe(row: Fields, s: Array, clause: Fields, scene: Scene) -> None:
    steps = _position(scene.clauses, clause.number) - _position_of_sluice(scene)
    row.distance = abs(steps)
    row.follows = steps >= 0


@kernel
def _position(clauses: Array, number: int) -> int:
    """In pre-order, from 1. A fragment takes no position of its own."""
    position = 0
    for clause in clauses[: number + 1]:
        if not clause.is_fragment:
            position += 1
    return position


@kernel
def _position_of_sluice(scene: Scene) -> int:
    """That of the last candidate in its sentence to start before it; failing that, the next after those before."""
    for clause in scene.clauses[::-1]:
        if clause.offset == 0 and clause.outer_start < scene.site.start:
            return _position(scene.clauses, clause.number)
        if clause.offset < 0:
            return _position(scene.clauses, clause.number) + 1
    return 1
