"""These are Anand and Hardt's features, which the linear models use. Examples show the candidate in brackets."""

from miner.antecedents.clauses import is_parenthetical, is_report, is_subordinate
from miner.antecedents.correlates import is_indefinite, is_repeated, is_temporal
from miner.antecedents.features.context import SluiceContext, is_in_remnant
from miner.antecedents.pmi import association
from miner.antecedents.site import Site, is_in_aside
from miner.detection.phrases import HOW, WHY
from miner.jit import Array, ArrayItem, kernel
from miner.syntax import tag
from miner.syntax.lexicon import LOCATIVE_PREPOSITIONS, OPENERS, REPORTING
from miner.syntax.tokens import dominates, says, seek, skip, tagged

# --without takes the groups' letters.
GROUPS: dict[str, tuple[str, ...]] = {
    "D": ("distance", "follows"),
    "C": ("contains_sluice", "is_dominated_by_sluice", "sluice_in_parenthetical", "sluice_in_coord_vp"),
    "S": ("coord_with_sluice", "after_initial_sluice", "immediate_after_initial_sluice")
    + ("cand_in_parenthetical", "cand_in_rel_clause"),
    "N": ("overlap", "wh_predicate"),
    "R": ("locative_corr", "entity_corr", "temporal_corr", "which_corr"),
    "W": ("sentences_beyond", "fragment"),
}
FEATURES = tuple(name for names in GROUPS.values() for name in names)


@kernel
def describe(row: ArrayItem, s: Array, clause: ArrayItem, context: SluiceContext) -> None:
    _describe_distance(row, s, clause, context)
    _describe_containment(row, s, clause, context)
    _describe_discourse(row, s, clause, context)
    _describe_content(row, s, clause, context)
    _describe_correlate(row, s, clause, context)
    _describe_wide_window(row, s, clause, context)


@kernel
def _describe_distance(row: ArrayItem, s: Array, clause: ArrayItem, context: SluiceContext) -> None:
    """Group D counts the candidates between this one and the sluice."""
    steps = _position(context.clauses, clause.number) - _position_of_sluice(context)
    row.distance = abs(steps)
    row.follows = steps >= 0


@kernel
def _position(clauses: Array, number: int) -> int:
    """Return a candidate's position in pre-order, from 1. A fragment takes no position of its own."""
    position = 0
    for clause in clauses[: number + 1]:
        if not clause.is_fragment:
            position += 1
    return position


@kernel
def _position_of_sluice(context: SluiceContext) -> int:
    """Return the position of the last candidate to start before the sluice, plus 1 if it is in an earlier sentence."""
    for clause in context.clauses[::-1]:
        if clause.offset == 0 and clause.outer_start < context.site.start:
            return _position(context.clauses, clause.number)
        if clause.offset < 0:
            return _position(context.clauses, clause.number) + 1
    return 1


@kernel
def _describe_containment(row: ArrayItem, s: Array, clause: ArrayItem, context: SluiceContext) -> None:
    """Group C says whether the candidate contains the sluice or lies inside it."""
    site, is_host = context.site, clause.number == context.host
    row.contains_sluice = clause.covers_sluice and _is_nothing_but_sluice(s, clause, site)
    row.is_dominated_by_sluice = clause.offset == 0 and _is_dominated_by_sluice(s, clause, site)
    row.sluice_in_parenthetical = is_host and _sluice_in_parenthetical(s, site)
    row.sluice_in_coord_vp = is_host and sluice_in_coord_vp(s, site)


@kernel
def _is_nothing_but_sluice(s: Array, clause: ArrayItem, site: Site) -> bool:
    """Return whether no verb remains without the highest governor and its dependents: "[I need to explain why]"."""
    if tagged(s, site.clause_start - 1, tag.COLON) and site.clause_start == site.start:
        return True  # "[that raises a question: why?]"
    last = clause.end if _sluice_in_parenthetical(s, site) else site.clause_start
    for i in range(clause.start, last):
        # The clause's extent stands in for its dependents, which parsers get wrong around an ellipsis.
        if tagged(s, i, tag.VERB) and not site.clause_start <= i < site.clause_end and not says(s, i, REPORTING):
            return False
    return True


@kernel
def _is_dominated_by_sluice(s: Array, clause: ArrayItem, site: Site) -> bool:
    """Return whether the governor dominates the clause: "it's hard to know how good because [nobody tested them]"."""
    if clause.start < site.end or site.governor < 0:
        return False
    return tagged(s, site.clause_end, tag.COLON) or dominates(s, site.governor, clause.head)


@kernel
def _sluice_in_parenthetical(s: Array, site: Site) -> bool:
    """Return whether the sluice is an aside: "[Part of it, though aides could not say how much, comes from taxes]"."""
    if is_in_aside(s, site.clause_start, site.clause_end):
        return True
    between_commas = tagged(s, site.clause_start - 1, tag.COMMA) and tagged(s, site.clause_end, tag.COMMA)
    return between_commas and tagged(s, site.clause_end + 1, tag.VERB)


@kernel
def sluice_in_coord_vp(s: Array, site: Site) -> bool:
    """Return whether the sluice is in a coordinated verb phrase: "[It must pay the rebates or explain why not]"."""
    is_verb_initial = tagged(s, skip(s, site.clause_start, tag.ADVERB, 1), tag.VERB)
    return is_verb_initial and tagged(s, site.clause_start - 1, tag.CONJUNCTION)


@kernel
def _describe_discourse(row: ArrayItem, s: Array, clause: ArrayItem, context: SluiceContext) -> None:
    """Group S relates the candidate to the sluice and to the main point."""
    site, same_sentence = context.site, clause.offset == 0
    first_after = _first_after_initial_sluice(context.sluice_sentence, site, context.clauses)
    limit = site.clause_start if same_sentence and clause.start < site.start else len(s)
    row.coord_with_sluice = same_sentence and _coord_with_sluice(s, clause, site)
    row.after_initial_sluice = same_sentence and 0 <= first_after <= clause.number
    row.immediate_after_initial_sluice = clause.number == first_after
    row.cand_in_parenthetical = is_parenthetical(s, clause.start, clause.end, clause.head)
    row.cand_in_rel_clause = is_subordinate(s, clause.start, clause.end, clause.head, limit)


@kernel
def _coord_with_sluice(s: Array, clause: ArrayItem, site: Site) -> bool:
    """Detect coordination with the sluice: "[It rose], but he won't say why", "I don't know why, but [I like him]"."""
    start, end, head = clause.start, clause.end, clause.head
    if clause.covers_sluice or clause.is_fragment:
        return False
    if start >= site.clause_end:
        conjunction = skip(s, site.clause_end, tag.PUNCTUATION, 1)
        sluice_is_first = site.clause_start <= seek(s, 0, tag.VERB, 1)
        return sluice_is_first and says(s, conjunction, "but") and start <= conjunction + 1
    if not tagged(s, site.clause_start - 1, tag.CONJUNCTION | tag.COMMA | tag.DASH | tag.COLON):
        return False
    return not is_subordinate(s, start, end, head, site.clause_start) and not is_report(s, start, end, head)


@kernel
def _first_after_initial_sluice(s: Array, site: Site, clauses: Array) -> int:
    """Return the first candidate after a sentence-initial sluice, or -1: "I don't know why, but [I like him]"."""
    before = site.clause_start - 1
    while tagged(s, before, tag.PUNCTUATION) or says(s, before, OPENERS):
        before -= 1
    after = skip(s, site.clause_end, tag.PUNCTUATION, 1)
    if before < 0 and says(s, after, "but yet") and site.wh in (WHY, HOW):
        for clause in clauses:
            if clause.offset == 0 and clause.outer_start >= site.clause_end:
                return clause.number
    return -1


@kernel
def _describe_content(row: ArrayItem, s: Array, clause: ArrayItem, context: SluiceContext) -> None:
    """Group N measures how well the candidate's words go with the remnant."""
    for i in range(clause.start, clause.end):
        if not is_in_remnant(i, clause, context.site) and is_repeated(s, i, context.sluice_sentence, context.site):
            row.overlap += 1  # "[The team is very *good*]. How good?"
    if clause.head >= 0:
        row.wh_predicate = association(context.pmi_keys, context.npmi, context.site.wh, s[clause.head].lemma)


@kernel
def _describe_correlate(row: ArrayItem, s: Array, clause: ArrayItem, context: SluiceContext) -> None:
    """Group R counts the candidate's words that could be a correlate of each kind."""
    for i in range(clause.start, clause.end):
        if is_in_remnant(i, clause, context.site):
            continue
        if says(s, i, LOCATIVE_PREPOSITIONS) and not tagged(s, i, tag.PARTICLE):  # "*in* Ohio", "*elsewhere*"
            row.locative_corr += 1
        if is_indefinite(s, i):
            row.entity_corr += 1
        if is_temporal(s, i):
            row.temporal_corr += 1
        if is_indefinite(s, i) or says(s, i, "or"):
            row.which_corr += 1


@kernel
def _describe_wide_window(row: ArrayItem, s: Array, clause: ArrayItem, context: SluiceContext) -> None:
    """Group W is ours: the paper's candidates span two sentences, and leave out most clauses without a subject."""
    sentences_after, sentences_before_previous = clause.offset, -1 - clause.offset
    row.sentences_beyond = max(sentences_after, sentences_before_previous, 0)
    row.fragment = clause.is_fragment
