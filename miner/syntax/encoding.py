"""The kernels that bring any reader's or parser's fields into token records and the common scheme."""

import numpy as np

from miner.jit import Array, allocating_kernel, item_type, kernel
from miner.limits import SENTENCE_TOKENS
from miner.syntax import trees
from miner.syntax.codes import code_at
from miner.syntax.dependencies import break_cycles, normalize
from miner.syntax.heads import attach
from miner.syntax.tokens import encode, relation

BOUND = item_type(token=np.int64, byte=np.int64, clause=np.int64)  # where a sentence starts among many
HEAD_OUTSIDE, TOO_LONG = -4, -5  # a format's own faults are numbered from -10 down
FAULTS = trees.FAULTS | {
    HEAD_OUTSIDE: "a head lies outside it",
    TOO_LONG: f"it is longer than {SENTENCE_TOKENS} tokens",
}
OVER_LIMITS = (TOO_LONG, trees.TOO_DEEP)


@kernel
def encode_all(tokens: Array, text: Array, edges: Array, bounds: Array, faults: Array) -> None:
    """The text has each token's word, lemma, tag and relation in turn, and `edges` says where each starts."""
    for n in range(len(faults)):
        first, origin = bounds[n].token, bounds[n].byte
        s, own_text = tokens[first : bounds[n + 1].token], text[origin:]
        for i, token in enumerate(s):
            word, lemma, tag, label, end = edges[4 * (first + i) : 4 * (first + i) + 5]
            token.word_start, token.word_end, token.lemma_end = word - origin, lemma - origin, tag - origin
            encode(token, own_text, code_at(text, tag, label))
            token.rel = relation(text, label, end)
            if not -1 <= token.head < len(s):
                token.head, faults[n] = -1, HEAD_OUTSIDE
        break_cycles(s)


@allocating_kernel
def add_all_syntax(tokens: Array, text: Array, bounds: Array, faults: Array, brackets: Array, edges: Array) -> Array:
    """Each sentence's tree lies between two edges in `brackets`. Returns the clauses, and notes them in `bounds`."""
    room = 0
    for byte in brackets:
        room += byte == ord("(")
    nodes, clauses = np.empty(room, trees.NODE), np.empty(room, trees.EXTENT)
    for n in range(len(faults)):
        at, after, tree = bounds[n], bounds[n + 1], brackets[edges[n] : edges[n + 1]]
        after.clause = at.clause
        if not faults[n]:
            count = add_syntax(tokens[at.token : after.token], text[at.byte :], tree, nodes, clauses[at.clause :])
            faults[n] = min(count, 0)
            after.clause += max(count, 0)
    return clauses[: bounds[-1].clause]


@kernel
def add_syntax(s: Array, text: Array, tree: Array, nodes: Array, clauses: Array) -> int:
    """Bring a sentence into the common scheme. Returns the number of clauses in its tree, or a fault of `trees`.

    `nodes` and `clauses` have room for one per opening bracket.
    """
    count = trees.read_tree(tree, 0, len(tree), s, text, nodes) if len(s) else 0
    if count < 0:
        return count
    attached = False
    for token in s:
        attached |= token.head >= 0
    if not attached:
        attach(s, nodes[:count])
    normalize(s)
    return trees.tree_clauses(nodes[:count], clauses)
