"""Dependencies from a tree, for sentences that come without them. They are Stanford-like, and go on to `normalize`."""

import numpy as np

from miner.jit import Array, allocating_kernel, kernel
from miner.syntax import rel, tag
from miner.syntax.lexicon import SUBORDINATORS
from miner.syntax.tokens import BE, says, tagged
from miner.syntax.trees import ADJP, ADVP, NP, PP, PRN, SBAR, VP, WORD, S

# A daughter's category is its label or, for a word, its tag above the labels' bits.
_SHIFT = 16
_VERB = (tag.VERB | tag.TO) << _SHIFT
_NOMINAL = (tag.NOMINAL | tag.NUMBER | tag.PRONOUN) << _SHIFT
_PREPOSITION = (tag.PREPOSITION | tag.TO) << _SHIFT
_COORDINATOR = tag.CONJUNCTION << _SHIFT
_ADJECTIVE = tag.ADJECTIVE << _SHIFT
_ADVERB = (tag.ADVERB | tag.PARTICLE) << _SHIFT
_ANY = ~((tag.PUNCTUATION | tag.CONJUNCTION) << _SHIFT)


@allocating_kernel
def attach(s: Array, nodes: Array) -> None:
    """Set every token's head and relation from the tree."""
    heads = np.full(len(nodes), -1)
    kinds = np.zeros(len(nodes), np.int64)
    daughters = np.zeros(len(nodes), np.int64)
    for n in range(len(nodes) - 1, -1, -1):
        if nodes[n].label == WORD:
            heads[n] = nodes[n].start
            continue
        count = 0
        for d in range(n + 1, len(nodes)):
            if nodes[d].parent < n:
                break
            if nodes[d].parent == n and heads[d] >= 0:
                kinds[count] = int(s[heads[d]].tag) << _SHIFT if nodes[d].label == WORD else nodes[d].label
                if nodes[d].label == NP and tagged(s, nodes[d].end - 1, tag.POSSESSIVE):
                    kinds[count] = tag.POSSESSIVE << _SHIFT
                daughters[count] = d
                count += 1
        if count:
            h = _head_daughter(nodes[n].label, kinds[:count])
            heads[n] = heads[daughters[h]]
            for d in range(count):
                if d != h:
                    word = heads[daughters[d]]
                    s[word].head = heads[n]
                    s[word].rel = _relation(nodes[n].label, kinds[:count], h, d, s[heads[n]].lemma == BE)
                    if s[word].rel & (rel.CCOMP | rel.RELATIVE_CLAUSE):
                        s[word].rel = _clause_relation(s, nodes[daughters[d]].start, kinds[d], s[word].rel)


@kernel
def _first(kinds: Array, wanted: int) -> int:
    for d in range(len(kinds)):
        if kinds[d] & wanted:
            return d
    return -1


@kernel
def _head_daughter(label: int, kinds: Array) -> int:
    if label == VP:
        verb, phrase = _first(kinds, _VERB), _first(kinds, VP)
        order = (VP, _VERB, _ANY) if verb < 0 or verb < phrase else (_VERB, VP, _ANY)
    elif label == S:
        order = (VP, _VERB, S | SBAR | ADJP)
    elif label == SBAR:
        order = (S, SBAR, VP)
    elif label == PP:
        order = (_PREPOSITION, _VERB, PP)
    elif label == ADJP:
        order = (_ADJECTIVE | ADJP, _VERB, _NOMINAL)
    elif label == ADVP:
        order = (_ADVERB, ADVP, _ADJECTIVE)
    elif label == NP:
        for d in range(len(kinds) - 1, -1, -1):
            if kinds[d] & _NOMINAL:
                return d
        order = (NP, _ADJECTIVE | ADJP, _ANY)
    else:
        order = (S | VP, SBAR, NP)
    for wanted in order:
        if _first(kinds, wanted) >= 0:
            return _first(kinds, wanted)
    return max(_first(kinds, _ANY), 0)


@kernel
def _relation(label: int, kinds: Array, h: int, d: int, copular: bool) -> int:
    """The relation of daughter d to the head daughter h."""
    kind = kinds[d]
    if kind & _COORDINATOR:
        return rel.COORDINATOR
    coordinated = d > h and _first(kinds[h:], _COORDINATOR) >= 0
    both_clauses = kind & (S | SBAR) != 0 and kinds[h] & (S | SBAR) != 0
    if coordinated and (kind == kinds[h] or both_clauses):
        return rel.CONJUNCT
    if kind == PRN or (kind & (S | SBAR) and kinds[h] == S):
        return rel.PARATAXIS
    if label == PP and d > h and kind & (NP | S | SBAR | PP | ADJP | ADVP | _NOMINAL):
        return rel.PREPOSITION_CLAUSE if kind & (S | SBAR | PP) else rel.PREPOSITION_OBJECT
    if kind == PP:
        return rel.PREPOSITION
    if kind & (ADVP | _ADVERB):
        return rel.ADVERB
    if label == NP:
        if kind & (S | SBAR | VP):
            return rel.RELATIVE_CLAUSE if kind == SBAR else rel.NOUN_CLAUSE
        if kind & ((tag.DETERMINER | tag.POSSESSIVE | tag.WH) << _SHIFT):
            return rel.DETERMINER
        return rel.APPOSITION if kind == NP and d > h else rel.MODIFIER
    if kind & _VERB and label & (VP | S):
        return rel.AUXILIARY
    if label == SBAR:
        return rel.MARK if kind & _PREPOSITION else rel.OBJECT
    if label == S and kind == NP and _first(kinds, NP) == d:
        return rel.SUBJECT
    if label == S and kind & (S | SBAR) and d < h and _first(kinds, NP) < 0:
        return rel.CLAUSAL_SUBJECT
    if kind & (S | SBAR):
        return rel.CCOMP
    if kind == ADJP or (kind == NP and copular):
        return rel.PREDICATE
    return rel.OBJECT if kind == NP else rel.OTHER


@kernel
def _clause_relation(s: Array, start: int, kind: int, relation: int) -> int:
    """A clause's first word tells "wants *to* go" and "left *because* it rained" from "said *that* it rained"."""
    if tagged(s, start, tag.TO | tag.GERUND) and kind == S:
        return rel.XCOMP
    return rel.ADVERBIAL_CLAUSE if relation == rel.CCOMP and says(s, start, SUBORDINATORS) else relation
