"""This module derives Stanford-like dependencies from a tree, for sentences that lack them. `normalize` runs next."""

import numpy as np

from miner.jit import Array, allocating_kernel, kernel
from miner.syntax import rel, tag
from miner.syntax.lexicon import SUBORDINATORS
from miner.syntax.tokens import BE, says, tagged
from miner.syntax.trees import ADJP, ADVP, NP, PP, PRN, SBAR, VP, WORD, S

# A daughter's category is its label or, for a word, its tag shifted above the labels' bits.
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
    categories = np.zeros(len(nodes), np.int64)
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
                categories[count] = int(s[heads[d]].tag) << _SHIFT if nodes[d].label == WORD else nodes[d].label
                if nodes[d].label == NP and tagged(s, nodes[d].end - 1, tag.POSSESSIVE):
                    categories[count] = tag.POSSESSIVE << _SHIFT
                daughters[count] = d
                count += 1
        if count:
            h = _head_daughter(nodes[n].label, categories[:count])
            heads[n] = heads[daughters[h]]
            for d in range(count):
                if d != h:
                    word = heads[daughters[d]]
                    s[word].head = heads[n]
                    s[word].rel = _relation(nodes[n].label, categories[:count], h, d, s[heads[n]].lemma == BE)
                    if s[word].rel & (rel.CCOMP | rel.RELATIVE_CLAUSE):
                        s[word].rel = _clause_relation(s, nodes[daughters[d]].start, categories[d], s[word].rel)


@kernel
def _first_daughter(categories: Array, wanted: int) -> int:
    for d in range(len(categories)):
        if categories[d] & wanted:
            return d
    return -1


@kernel
def _head_daughter(label: int, categories: Array) -> int:
    if label == VP:
        verb, phrase = _first_daughter(categories, _VERB), _first_daughter(categories, VP)
        preferences = (VP, _VERB, _ANY) if verb < 0 or verb < phrase else (_VERB, VP, _ANY)
    elif label == S:
        preferences = (VP, _VERB, S | SBAR | ADJP)
    elif label == SBAR:
        preferences = (S, SBAR, VP)
    elif label == PP:
        preferences = (_PREPOSITION, _VERB, PP)
    elif label == ADJP:
        preferences = (_ADJECTIVE | ADJP, _VERB, _NOMINAL)
    elif label == ADVP:
        preferences = (_ADVERB, ADVP, _ADJECTIVE)
    elif label == NP:
        for d in range(len(categories) - 1, -1, -1):
            if categories[d] & _NOMINAL:
                return d
        preferences = (NP, _ADJECTIVE | ADJP, _ANY)
    else:
        preferences = (S | VP, SBAR, NP)
    for wanted in preferences:
        if _first_daughter(categories, wanted) >= 0:
            return _first_daughter(categories, wanted)
    return max(_first_daughter(categories, _ANY), 0)


@kernel
def _relation(label: int, categories: Array, h: int, d: int, is_copular: bool) -> int:
    """Return the relation of daughter d to the head daughter h."""
    category = categories[d]
    if category & _COORDINATOR:
        return rel.COORDINATOR
    is_coordinated = d > h and _first_daughter(categories[h:], _COORDINATOR) >= 0
    both_clauses = category & (S | SBAR) != 0 and categories[h] & (S | SBAR) != 0
    if is_coordinated and (category == categories[h] or both_clauses):
        return rel.CONJUNCT
    if category == PRN or (category & (S | SBAR) and categories[h] == S):
        return rel.PARATAXIS
    if label == PP and d > h and category & (NP | S | SBAR | PP | ADJP | ADVP | _NOMINAL):
        return rel.PREPOSITION_CLAUSE if category & (S | SBAR | PP) else rel.PREPOSITION_OBJECT
    if category == PP:
        return rel.PREPOSITION
    if category & (ADVP | _ADVERB):
        return rel.ADVERB
    if label == NP:
        if category & (S | SBAR | VP):
            return rel.RELATIVE_CLAUSE if category == SBAR else rel.NOUN_CLAUSE
        if category & ((tag.DETERMINER | tag.POSSESSIVE | tag.WH) << _SHIFT):
            return rel.DETERMINER
        return rel.APPOSITION if category == NP and d > h else rel.MODIFIER
    if category & _VERB and label & (VP | S):
        return rel.AUXILIARY
    if label == SBAR:
        return rel.MARK if category & _PREPOSITION else rel.OBJECT
    if label == S and category == NP and _first_daughter(categories, NP) == d:
        return rel.SUBJECT
    if label == S and category & (S | SBAR) and d < h and _first_daughter(categories, NP) < 0:
        return rel.CLAUSAL_SUBJECT
    if category & (S | SBAR):
        return rel.CCOMP
    if category == ADJP or (category == NP and is_copular):
        return rel.PREDICATE
    return rel.OBJECT if category == NP else rel.OTHER


@kernel
def _clause_relation(s: Array, start: int, category: int, relation: int) -> int:
    """Refine a clause's relation by its first word: "wants *to* go", "left *as* it hurt", "said *that* it hurt"."""
    if tagged(s, start, tag.TO | tag.GERUND) and category == S:
        return rel.XCOMP
    return rel.ADVERBIAL_CLAUSE if relation == rel.CCOMP and says(s, start, SUBORDINATORS) else relation
