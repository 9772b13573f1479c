"""These features describe the sluice. They are the same for all candidates: trees use them to weigh the others."""

from miner.antecedents.features.context import SluiceContext
from miner.antecedents.features.paper import sluice_in_coord_vp
from miner.antecedents.site import is_in_aside, is_negated
from miner.jit import Array, ArrayItem, kernel
from miner.syntax import tag
from miner.syntax.categories import final_kind, kind_of
from miner.syntax.tokens import count_tagged, count_words, says, skip, tagged

FEATURES = tuple(
    """wh_kind is_root is_negated why_not pied_piped remnant_length governor_kind sluice_opener_kind connector_kind
    after_sluice_kind second_after_sluice_kind words_before_sluice verbs_before_sluice words_after_sluice
    sluice_clause_length sluice_is_aside sluice_shares_subject previous_length previous_end_kind previous_verbs
    next_length home_length home_opener_kind conversational""".split()
)


@kernel
def describe(row: ArrayItem, s: Array, clause: ArrayItem, context: SluiceContext) -> None:
    sentence, previous, site = context.sluice_sentence, context.previous, context.site
    row.wh_kind = site.wh
    row.is_root = site.governor < 0
    row.is_negated = is_negated(sentence, site)
    row.why_not = says(sentence, site.end - 1, "not")
    row.pied_piped = tagged(sentence, site.start, tag.PREPOSITION | tag.TO)
    row.remnant_length = site.end - site.start
    row.governor_kind = kind_of(sentence, site.governor)
    row.sluice_opener_kind = kind_of(sentence, site.clause_start)
    row.connector_kind = kind_of(sentence, skip(sentence, site.clause_start - 1, tag.QUOTE, -1))
    row.after_sluice_kind = kind_of(sentence, site.clause_end)
    row.second_after_sluice_kind = kind_of(sentence, site.clause_end + 1)
    row.words_before_sluice = count_words(sentence, 0, site.clause_start)
    row.verbs_before_sluice = count_tagged(sentence, 0, site.clause_start, tag.FINITE)
    row.words_after_sluice = count_words(sentence, site.clause_end, len(sentence))
    row.sluice_clause_length = site.start - site.clause_start
    row.sluice_is_aside = is_in_aside(sentence, site.clause_start, site.clause_end)
    row.sluice_shares_subject = sluice_in_coord_vp(sentence, site)
    row.previous_length = count_words(previous, 0, len(previous))
    row.previous_end_kind = final_kind(previous)
    row.previous_verbs = count_tagged(previous, 0, len(previous), tag.VERB)
    row.next_length = len(context.following)
    row.home_length = count_words(sentence, 0, len(sentence))
    row.home_opener_kind = kind_of(sentence, 0)
    row.conversational = _conversational(sentence, previous)


@kernel
def _conversational(sentence: Array, previous: Array) -> float:
    """Return a score that is high for short turns that speak of "I" and "you" without quotation marks."""
    personal = words = quotes = 0
    for s in (sentence, previous):
        words += count_words(s, 0, len(s))
        quotes += count_tagged(s, 0, len(s), tag.QUOTE)
        for i in range(len(s)):
            if says(s, i, "i me my you your we us ? ! -"):
                personal += 1
    return (1 + personal) / (1 + words) / (1 + 3 * quotes)
