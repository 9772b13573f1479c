"""These features give the candidate's position in its sentence, from the sluice, and among the other candidates."""

from miner.antecedents.features.context import SluiceContext
from miner.jit import Array, ArrayItem, kernel
from miner.syntax.tokens import count_words

FEATURES = tuple(
    """sentence_offset length words_before words_after share_of_sentence holds_sluice gap_before_sluice gap_after_sluice
    words_past_sluice is_host depth inner_clauses shares_start shares_end later_main_clauses earlier_main_clauses
    whole_sentence_kind""".split()
)
_NOT_APPLICABLE = -1


@kernel
def describe(row: ArrayItem, s: Array, clause: ArrayItem, context: SluiceContext) -> None:
    site, start, end = context.site, clause.start, clause.end
    precedes = clause.offset == 0 and end <= site.start
    follows = clause.offset == 0 and start >= site.end
    row.sentence_offset = clause.offset
    row.length = count_words(s, start, end)
    row.words_before = count_words(s, 0, start)
    row.words_after = count_words(s, end, len(s))
    row.share_of_sentence = row.length / max(count_words(s, 0, len(s)), 1)
    row.holds_sluice = clause.covers_sluice
    row.gap_before_sluice = count_words(s, end, site.clause_start) if precedes else _NOT_APPLICABLE
    row.gap_after_sluice = count_words(s, site.clause_end, start) if follows else _NOT_APPLICABLE
    row.words_past_sluice = count_words(s, site.clause_end, end) if clause.covers_sluice else _NOT_APPLICABLE
    row.is_host = clause.number == context.host
    for other in context.clauses:
        is_neighbour = other.offset == clause.offset and other.number != clause.number
        is_inside = is_neighbour and start <= other.start and other.end <= end
        is_later = clause.offset < other.offset <= 0 or (other.offset == clause.offset and other.start >= end)
        if is_neighbour and other.start <= start and end <= other.end:
            row.depth += 1
        if is_inside and other.is_main_point:
            row.inner_clauses += 1
        if is_inside and other.start == start:
            row.shares_start += 1
        if is_inside and other.end == end and other.is_main_point:
            row.shares_end += 1
        if is_later and other.is_main_point:
            row.later_main_clauses += 1
        if is_neighbour and other.end <= start and other.is_main_point:
            row.earlier_main_clauses += 1
    row.whole_sentence_kind = _offset_kind(clause.offset) if row.share_of_sentence == 1 else 0


@kernel
def _offset_kind(offset: int) -> int:
    """Return a category from 1, for three or more sentences back, to 5, for any sentence after the sluice's."""
    return min(max(offset + 4, 1), 5)
