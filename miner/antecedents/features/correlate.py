"""Anand and Hardt's group R: how many of the candidate's words could be a correlate of each kind."""

from miner.antecedents.correlates import is_indefinite, is_locative, is_temporal
from miner.antecedents.features.scene import Scene, is_in_remnant
from miner.jit import Array, Fields, kernel
from miner.syntax.tokens import says


@kernel
def describe(row: Fields, s: Array, clause: Fields, scene: Scene) -> None:
    for i in range(clause.start, clause.end):
        if is_in_remnant(i, clause, scene.site):
            continue
        if is_locative(s, i):
            row.locative_corr += 1
        if is_indefinite(s, i):
            row.entity_corr += 1
        if is_temporal(s, i):
            row.temporal_corr += 1
        if is_indefinite(s, i) or says(s, i, "or"):
            row.which_corr += 1
