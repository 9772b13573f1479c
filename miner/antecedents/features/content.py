"""Anand and Hardt's group N: how well the candidate's words go with the remnant."""

from miner.antecedents.correlates import is_repeated
from miner.antecedents.features.scene import Scene, is_in_remnant
from miner.antecedents.pmi import association
from miner.jit import Array, Fields, kernel


@kernel
def describe(row: Fields, s: Array, clause: Fields, scene: Scene) -> None:
    for i in range(clause.start, clause.end):
        if not is_in_remnant(i, clause, scene.site) and is_repeated(s, i, scene.home, scene.site):
            row.overlap += 1  # "[The team is very *good*]. How good?"
    if clause.head >= 0:
        row.wh_predicate = association(scene.pmi_keys, scene.npmi, scene.site.wh, s[clause.head].lemma)
