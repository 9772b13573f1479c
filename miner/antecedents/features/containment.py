"""Anand and Hardt's group C: whether the candidate, shown in brackets, holds the sluice or lies inside it."""

from miner.antecedents.features.scene import Scene
from miner.antecedents.site import Site, is_in_aside
from miner.jit import Array, Fields, kernel
from miner.syntax import tag
from miner.syntax.lexicon import REPORTING
from miner.syntax.tokens import dominates, says, skip, tagged


@kernel
def describe(row: Fields, s: Array, clause: Fields, scene: Scene) -> None:
    site, is_host = scene.site, clause.number == scene.host
    row.contains_sluice = clause.holds_sluice and _is_nothing_but_sluice(s, clause, site)
    row.is_dominated_by_sluice = clause.offset == 0 and _is_dominated_by_sluice(s, clause, site)
    row.sluice_in_parenthetical = is_host and _sluice_in_parenthetical(s, site)
    row.sluice_in_coord_vp = is_host and sluice_in_coord_vp(s, site)


@kernel
def _is_nothing_but_sluice(s: Array, clause: Fields, site: Site) -> bool:
    """No verb is left once the sluice's highest governor goes, with its dependents: "[I need to explain why]"."""
    if tagged(s, site.clause_start - 1, tag.COLON) and site.clause_start == site.start:
        return True  # "[that raises a question: why?]"
    last = clause.end if _sluice_in_parenthetical(s, site) else site.clause_start
    for i in range(clause.start, last):
        # The clause's extent stands in for its dependents, which parsers get wrong around an ellipsis.
        if tagged(s, i, tag.VERB) and not site.clause_start <= i < site.clause_end and not says(s, i, REPORTING):
            return False
    return True


@kernel
def _is_dominated_by_sluice(s: Array, clause: Fields, site: Site) -> bool:
    """Inside the phrase that the governor heads: "it's hard to know how good because [nobody tested them]"."""
    if clause.start < site.end or site.governor < 0:
        return False
    return tagged(s, site.clause_end, tag.COLON) or dominates(s, site.governor, clause.head)


@kernel
def _sluice_in_parenthetical(s: Array, site: Site) -> bool:
    """ "[Part of it, though aides could not say how much, would come from taxes]"."""
    if is_in_aside(s, site.clause_start, site.clause_end):
        return True
    between_commas = tagged(s, site.clause_start - 1, tag.COMMA) and tagged(s, site.clause_end, tag.COMMA)
    return between_commas and tagged(s, site.clause_end + 1, tag.VERB)


@kernel
def sluice_in_coord_vp(s: Array, site: Site) -> bool:
    """ "[It must pay the rebates or explain why not]"."""
    verb_first = tagged(s, skip(s, site.clause_start, tag.ADVERB, 1), tag.VERB)
    return verb_first and tagged(s, site.clause_start - 1, tag.CONJUNCTION)
