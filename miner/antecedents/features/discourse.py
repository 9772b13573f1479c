"""Anand and Hardt's group S: how the candidate, shown in brackets, stands to the sluice and to the main point."""

from miner.antecedents.clauses import is_parenthetical, is_report, is_subordinate
from miner.antecedents.features.scene import Scene
from miner.antecedents.site import Site
from miner.detection.phrases import HOW, WHY
from miner.jit import Array, Fields, kernel
from miner.syntax import tag
from miner.syntax.lexicon import OPENERS
from miner.syntax.tokens import says, seek, skip, tagged


@kernel
def describe(row: Fields, s: Array, clause: Fields, scene: Scene) -> None:
    site, at_home = scene.site, clause.offset == 0
    first_after = _first_after_initial_sluice(scene.home, site, scene.clauses)
    limit = site.clause_start if at_home and clause.start < site.start else len(s)
    row.coord_with_sluice = at_home and _coord_with_sluice(s, clause, site)
    row.after_initial_sluice = at_home and 0 <= first_after <= clause.number
    row.immediate_after_initial_sluice = clause.number == first_after
    row.cand_in_parenthetical = is_parenthetical(s, clause.start, clause.end, clause.head)
    row.cand_in_rel_clause = is_subordinate(s, clause.start, clause.end, clause.head, limit)


@kernel
def _coord_with_sluice(s: Array, clause: Fields, site: Site) -> bool:
    """ "[It rose], but he would not say why"; "I don't know why, but [I like him]"."""
    start, end, head = clause.start, clause.end, clause.head
    if clause.holds_sluice or clause.is_fragment:
        return False
    if start >= site.clause_end:
        joint = skip(s, site.clause_end, tag.PUNCTUATION, 1)
        sluice_is_first = site.clause_start <= seek(s, 0, tag.VERB, 1)
        return sluice_is_first and says(s, joint, "but") and start <= joint + 1
    if not tagged(s, site.clause_start - 1, tag.CONJUNCTION | tag.COMMA | tag.DASH | tag.COLON):
        return False
    return not is_subordinate(s, start, end, head, site.clause_start) and not is_report(s, start, end, head)


@kernel
def _first_after_initial_sluice(home: Array, site: Site, clauses: Array) -> int:
    """The first candidate after a sluice that opens its sentence, or -1: "I don't know why, but [I like him]"."""
    before = site.clause_start - 1
    while tagged(home, before, tag.PUNCTUATION) or says(home, before, OPENERS):
        before -= 1
    after = skip(home, site.clause_end, tag.PUNCTUATION, 1)
    if before < 0 and says(home, after, "but yet") and site.wh in (WHY, HOW):
        for clause in clauses:
            if clause.offset == 0 and clause.outer_start >= site.clause_end:
                return clause.number
    return -1
