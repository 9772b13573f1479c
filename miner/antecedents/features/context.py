"""This module defines the records from which a candidate's features are computed.

A module's `describe(row, s, clause, context)` is called once for each candidate. `clause` is the candidate, a CLAUSE
record, and `s` is its sentence. It sets the fields of `row` that the module lists in `FEATURES`, which all start at 0.
"""

from typing import NamedTuple

import numpy as np

from miner.antecedents.clauses import is_fragment, is_parenthetical, is_subordinate, main_predicate
from miner.antecedents.site import Site
from miner.jit import Array, ArrayItem, item_type, kernel
from miner.syntax import tag
from miner.syntax.tokens import seek, trimmed

CLAUSE = item_type(
    number=np.int64,  # its index in `SluiceContext.clauses`
    sentence=np.int64,  # its sentence's index in the window
    offset=np.int64,  # 0 in the sluice's sentence, -1 in the one before, and so on
    outer_start=np.int64,  # the start, before any punctuation that a given candidate opens with
    start=np.int64,
    end=np.int64,
    head=np.int64,  # its main predicate, or -1
    covers_sluice=np.bool_,
    is_fragment=np.bool_,
    is_main_point=np.bool_,  # asserted for its own sake, and not after the sluice in its sentence
)


class SluiceContext(NamedTuple):
    """A SluiceContext holds what all the candidates of a sluice have in common."""

    sluice_sentence: Array
    previous: Array  # the sentence before it, which is empty if there is none
    following: Array
    site: Site
    clauses: Array  # CLAUSE[k]: all the candidates, in pre-order
    host: int  # the result of `host_of`
    pmi_keys: Array  # with `npmi`, the arguments of `pmi.association`
    npmi: Array


@kernel
def complete_clause(clause: ArrayItem, s: Array, site: Site) -> None:
    """Fill in the other fields of a CLAUSE record whose `offset`, `outer_start` and `end` are set."""
    start, end = trimmed(s, clause.outer_start, clause.end)
    head = main_predicate(s, start, end)
    clause.start, clause.end, clause.head = start, end, head
    clause.covers_sluice = clause.offset == 0 and start <= site.start < end
    clause.is_fragment = is_fragment(s, start, end)
    is_minor = is_subordinate(s, start, end, head, len(s)) or is_parenthetical(s, start, end, head)
    reaches_sluice = clause.offset == 0 and end > site.start
    clause.is_main_point = not (clause.is_fragment or is_minor or reaches_sluice)


@kernel
def host_of(s: Array, site: Site, clauses: Array) -> int:
    """Return the number of the smallest candidate that contains the sluice's clause and another verb, or -1."""
    host = -1
    for clause in clauses:
        surrounds = clause.offset == 0 and clause.outer_start < site.clause_start and site.start < clause.end
        if surrounds and not clause.is_fragment:
            verb_before = seek(s, clause.start, tag.VERB, 1) < site.clause_start
            verb_after = seek(s, site.clause_end, tag.VERB, 1) < clause.end
            if verb_before or (verb_after and clause.outer_start < site.clause_start - 1):
                host = clause.number
    return host


@kernel
def is_in_remnant(i: int, clause: ArrayItem, site: Site) -> bool:
    return clause.offset == 0 and site.start <= i < site.end
