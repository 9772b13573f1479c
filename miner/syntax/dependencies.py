"""This module converts every parser's dependencies to one common scheme.

Content words are heads. A preposition depends on its object, as in Universal Dependencies. A copula depends on a noun
or adjective predicate ("she is *sad*"), but heads its clause when the predicate is a WH-phrase or a prepositional
phrase ("how tall he *is*", "she *is* in Paris"). Conjuncts depend on the first one, and a coordinator on the conjunct
after it. Punctuation is unattached.
"""

from miner.jit import Array, kernel
from miner.syntax import rel, tag
from miner.syntax.tokens import BE, child, dominates, related, tagged

_ANY_RELATION = ~0
_CLAUSE_LEVEL = rel.ANY_SUBJECT | rel.AUXILIARY | rel.MARK | rel.ADVERBIAL_CLAUSE | rel.PARATAXIS | rel.COORDINATOR


@kernel
def normalize(s: Array) -> None:
    """Rewrite any parser's dependencies in place. Heads must lie in the sentence, or be -1."""
    break_cycles(s)
    _detach_punctuation(s)
    for i in range(len(s)):
        if s[i].head >= 0 and s[i].rel & (rel.PREPOSITION_OBJECT | rel.PREPOSITION_CLAUSE):
            _lower_preposition(s, i)
    for i in range(len(s)):
        if s[i].head < 0:
            continue
        if s[i].rel == rel.PREDICATE:
            _lower_copula(s, i)
        elif s[i].rel == rel.COPULA:
            _raise_copula(s, i)
        elif s[i].rel == rel.PREPOSITION:
            s[i].rel = rel.OBLIQUE
    for i in range(len(s)):
        if s[i].rel & (rel.CONJUNCT | rel.COORDINATOR):
            _flatten_coordination(s, i)


@kernel
def break_cycles(s: Array) -> None:
    """Break each cycle of heads by making its last token a root. Stanford's converter produces a few cycles."""
    for i in range(len(s)):
        if 0 <= s[i].head <= i:
            ancestor = s[i].head
            for _ in range(i):
                if not 0 <= ancestor < i:
                    break
                ancestor = s[ancestor].head
            if ancestor == i:
                s[i].head = -1


@kernel
def _detach_punctuation(s: Array) -> None:
    for i in range(len(s)):
        while s[i].head >= 0 and s[s[i].head].tag & tag.PUNCTUATION:
            s[i].head = s[s[i].head].head
    for i in range(len(s)):
        if s[i].tag & tag.PUNCTUATION:
            s[i].head = -1
        if s[i].head < 0:
            s[i].rel = 0


@kernel
def _promote(s: Array, i: int, relation: int, moved: int) -> None:
    """Swap token i with its head, which attaches by `relation` and hands over dependents with a `moved` relation."""
    old_head = s[i].head
    s[i].head, s[i].rel = s[old_head].head, s[old_head].rel
    for j in range(len(s)):
        if s[j].head == old_head and s[j].rel & moved:
            s[j].head = i
    s[old_head].head, s[old_head].rel = i, relation


@kernel
def _lower_preposition(s: Array, i: int) -> None:
    is_clausal = s[i].rel == rel.PREPOSITION_CLAUSE and not tagged(s, i, tag.PREPOSITION | tag.TO)
    head = s[i].head
    if not related(s, head, rel.PREPOSITION) and not tagged(s, head, tag.PREPOSITION | tag.TO):
        s[i].rel = rel.OBLIQUE
        return
    _promote(s, i, rel.MARK if is_clausal else rel.CASE, _ANY_RELATION)
    if is_clausal and s[i].rel == rel.PREPOSITION:
        s[i].rel = rel.ADVERBIAL_CLAUSE


@kernel
def _is_fronted_wh(s: Array, predicate: int, copula: int) -> bool:
    if predicate < copula:
        for i in range(predicate + 1):
            if s[i].tag == tag.WH and dominates(s, predicate, i):
                return True
    return False


@kernel
def _lower_copula(s: Array, predicate: int) -> None:
    verb = s[predicate].head
    if s[verb].lemma != BE:
        s[predicate].rel = rel.XCOMP
    elif child(s, verb, rel.EXPLETIVE) >= 0 or _is_fronted_wh(s, predicate, verb):
        s[predicate].rel = rel.OBJECT
    else:
        _promote(s, predicate, rel.COPULA, _ANY_RELATION)


@kernel
def _raise_copula(s: Array, verb: int) -> None:
    predicate = s[verb].head
    case = child(s, predicate, rel.CASE)
    if s[verb].lemma != BE:  # Stanford counts "seem" and "become" as copulas.
        relation = rel.XCOMP
    elif verb < case < predicate:
        relation = rel.OBLIQUE
    elif _is_fronted_wh(s, predicate, verb):
        relation = rel.OBJECT
    else:
        return
    _promote(s, verb, relation, _CLAUSE_LEVEL)
    for j in range(len(s)):
        beyond_verb = j != predicate and (j < verb) != (predicate < verb)
        if s[j].head == predicate and (beyond_verb or (s[j].rel == rel.CONJUNCT and s[j].tag & tag.VERB)):
            s[j].head = verb


@kernel
def _flatten_coordination(s: Array, i: int) -> None:
    head = s[i].head
    if s[i].rel == rel.CONJUNCT:
        if s[head].rel == rel.CONJUNCT:
            s[i].head = s[head].head
    elif head < i:
        for j in range(i + 1, len(s)):
            if s[j].head == head and s[j].rel == rel.CONJUNCT:
                s[i].head = j
                return
