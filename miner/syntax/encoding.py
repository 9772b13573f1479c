"""These kernels turn any reader's or parser's fields into token records in the common dependency scheme."""

import numpy as np

from miner.jit import Array, allocating_kernel, item_type, kernel
from miner.limits import SENTENCE_TOKENS
from miner.syntax import trees
from miner.syntax.codes import code_at
from miner.syntax.dependencies import break_cycles, normalize
from miner.syntax.heads import attach
from miner.syntax.tokens import encode, relation

BOUND = item_type(token=np.int64, byte=np.int64, clause=np.int64)  # where a sentence starts among many
HEAD_OUTSIDE, TOO_LONG = -4, -5  # Faults that are specific to a format are numbered from -10 down.
FAULTS = trees.FAULTS | {
    HEAD_OUTSIDE: "a head lies outside it",
    TOO_LONG: f"it is longer than {SENTENCE_TOKENS} tokens",
}
OVER_LIMITS = (TOO_LONG, trees.TOO_DEEP)


@kernel
def encode_all(tokens: Array, text: Array, edges: Array, bounds: Array, faults: Array) -> None:
    """Fill in `tokens` and `faults`. `edges` cuts `text` into each token's word, lemma, tag and relation."""
    for n in range(len(faults)):
        first, origin = bounds[n].token, bounds[n].byte
        s, sentence_text = tokens[first : bounds[n + 1].token], text[origin:]
        for i, token in enumerate(s):
            word, lemma, tag, label, end = edges[4 * (first + i) : 4 * (first + i) + 5]
            token.word_start, token.word_end, token.lemma_end = word - origin, lemma - origin, tag - origin
            encode(token, sentence_text, code_at(text, tag, label))
            token.rel = relation(text, label, end)
            if not -1 <= token.head < len(s):
                token.head, faults[n] = -1, HEAD_OUTSIDE
        break_cycles(s)


@allocating_kernel
def add_all_syntax(tokens: Array, text: Array, bounds: Array, faults: Array, brackets: Array, edges: Array) -> Array:
    """Return all sentences' clauses, and update `bounds` and `faults`. Tree n is brackets[edges[n]:edges[n + 1]]."""
    capacity = 0
    for byte in brackets:
        capacity += byte == ord("(")
    nodes, clauses = np.empty(capacity, trees.NODE), np.empty(capacity, trees.EXTENT)
    for n in range(len(faults)):
        start, end, tree = bounds[n], bounds[n + 1], brackets[edges[n] : edges[n + 1]]
        end.clause = start.clause
        if not faults[n]:
            s = tokens[start.token : end.token]
            count = add_syntax(s, text[start.byte :], tree, nodes, clauses[start.clause :])
            faults[n] = min(count, 0)
            end.clause += max(count, 0)
    return clauses[: bounds[-1].clause]


@kernel
def add_syntax(s: Array, text: Array, tree: Array, nodes: Array, clauses: Array) -> int:
    """Normalize a sentence, and write its tree's clauses to `clauses`. Return their number or a negative fault."""
    # `nodes` and `clauses` need an item for each opening bracket.
    count = trees.read_tree(tree, 0, len(tree), s, text, nodes) if len(s) else 0
    if count < 0:
        return count
    has_dependencies = False
    for token in s:
        has_dependencies |= token.head >= 0
    if not has_dependencies:
        attach(s, nodes[:count])
    normalize(s)
    return trees.tree_clauses(nodes[:count], clauses)
