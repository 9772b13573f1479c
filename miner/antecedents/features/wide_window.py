"""Group W, which is ours: the paper's candidates span two sentences, and leave out most clauses without a subject."""

from miner.antecedents.features.scene import Scene
from miner.jit import Array, Fields, kernel


@kernel
def describe(row: Fields, s: Array, clause: Fields, scene: Scene) -> None:
    sentences_after, sentences_before_previous = clause.offset, -1 - clause.offset
    row.sentences_beyond = max(sentences_after, sentences_before_previous, 0)
    row.fragment = clause.is_fragment
