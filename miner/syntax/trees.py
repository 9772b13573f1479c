"""This module reads bracketed trees into arrays of nodes, and finds the clauses in them."""

import numpy as np

from miner.jit import Array, item_type, kernel
from miner.limits import TREE_DEPTH
from miner.syntax.codes import code_at, lookup, table

# Nodes are in pre-order, so a parent comes before its children.
NODE = item_type(label=np.int32, start=np.int32, end=np.int32, parent=np.int32)
EXTENT = item_type(start=np.int32, end=np.int32)  # a span of tokens
WORD, S, SBAR, VP, NP, PP, ADJP, ADVP, PRN, OTHER = (1 << n for n in range(10))
_LABELS = table(
    {
        S: "S SINV SQ",
        SBAR: "SBAR SBARQ",
        VP: "VP",
        NP: "NP NX NML WHNP",
        PP: "PP WHPP",
        ADJP: "ADJP WHADJP",
        ADVP: "ADVP WHADVP PRT",
        PRN: "PRN",
    }
)
UNBALANCED, WRONG_LEAVES, TOO_DEEP = -1, -2, -3
FAULTS = {
    UNBALANCED: "its tree has unbalanced brackets",
    WRONG_LEAVES: "its tree's leaves are not its tokens",
    TOO_DEEP: f"its tree is deeper than {TREE_DEPTH} levels",
}
_LEFT, _RIGHT, _SPACE = b"() "


@kernel
def read_tree(data: Array, start: int, end: int, s: Array, text: Array, nodes: Array) -> int:
    """Parse the tree of `s` in data[start:end] into `nodes`. Return their number (0 if no words) or a fault."""
    count = leaves = depth = 0  # `count` grows by one for each opening bracket, and `nodes` must be that long.
    current = -1
    p = start
    while p < end:
        byte = data[p]
        p += 1
        if byte == _LEFT:
            label_start = p
            while p < end and data[p] > _SPACE and data[p] != _LEFT and data[p] != _RIGHT:
                p += 1
            label_end = p
            while p < end and data[p] <= _SPACE:
                p += 1
            leaf_end = _leaf_end(data, p, end, s, text, leaves)
            node = nodes[count]
            node.start, node.parent = leaves, current
            if leaf_end > p:
                while leaves < len(s) and s[leaves].word_end == s[leaves].word_start:  # an empty word has no leaf
                    leaves += 1
                node.label, node.start = WORD, leaves
                leaves += 1
            else:
                node.label = lookup(_LABELS, code_at(data, label_start, label_end)) or OTHER
            p, current = leaf_end, count
            count += 1
            depth += 1
            if depth > TREE_DEPTH:
                return TOO_DEEP
        elif byte == _RIGHT:
            if current < 0:
                return UNBALANCED
            nodes[current].end = leaves
            current = nodes[current].parent
            depth -= 1
        elif byte > _SPACE:
            return UNBALANCED
    if current >= 0:
        return UNBALANCED
    if leaves == 0:
        return 0
    while leaves < len(s) and s[leaves].word_end == s[leaves].word_start:
        leaves += 1
    return count if leaves == len(s) else WRONG_LEAVES


@kernel
def _leaf_end(data: Array, p: int, end: int, s: Array, text: Array, i: int) -> int:
    """Return where the leaf at p ends, or p if there is none. It may contain spaces, and brackets if token i does."""
    if i < len(s):
        size = s[i].word_end - s[i].word_start
        matched = 0
        while matched < size and p + size < end and data[p + matched] == text[s[i].word_start + matched]:
            matched += 1
        if size and matched == size and data[p + size] == _RIGHT:
            return p + size
    while p < end and data[p] != _LEFT and data[p] != _RIGHT:
        p += 1
    return p


@kernel
def tree_clauses(nodes: Array, clauses: Array) -> int:
    """Write the spans of the sentence-level nodes to `clauses`, EXTENT[len(nodes)], and return their number."""
    count = 0
    for node in nodes:
        if node.label & (S | SBAR) or node.parent < 0:
            clauses[count].start, clauses[count].end = node.start, node.end
            count += 1
    return count
