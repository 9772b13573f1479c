"""These features describe any span of words, in addition to those that describe a clause."""

from miner.antecedents.correlates import find_correlate, is_indefinite, is_repeated
from miner.antecedents.site import Site
from miner.jit import Array, ArrayItem, kernel
from miner.syntax import rel, tag
from miner.syntax.categories import kind_of
from miner.syntax.lexicon import INDEFINITE_PRONOUNS, OPENERS, REPORTING, WEAK_DETERMINERS
from miner.syntax.tokens import count_tagged, count_words, related, says, seek, skip, tagged

FEATURES = tuple(
    """is_remnant next_kind prior_kind has_opener words_to_first_mark words_from_last_mark quotation_marks stops verbs
    proper_nouns verbs_before verbs_after quotes_before follows_speech is_weak correlate_share remnant_noun_kind
    asks_sort asks_one asks_more sluice_is_quoted tops lost_subjects lost_objects subjects reporting_verbs speakers
    indefinites words_between verbs_between quotes_between questions_between repeats_between
    repeats_elsewhere""".split()
)


@kernel
def describe(
    row: ArrayItem, s: Array, start: int, end: int, sluice_sentence: Array, site: Site, same_sentence: bool
) -> None:
    row.is_remnant = same_sentence and site.start <= start < site.end
    row.next_kind = kind_of(s, end)
    row.prior_kind = kind_of(s, start - 1)
    row.has_opener = says(s, start, OPENERS) or tagged(s, start, tag.INTERJECTION)
    row.words_to_first_mark = min(seek(s, start, tag.BREAK, 1), end) - start
    row.words_from_last_mark = end - max(seek(s, end - 1, tag.BREAK, -1), start)
    row.quotation_marks = count_tagged(s, start, end, tag.QUOTE)
    row.stops = count_tagged(s, start, end, tag.STOP | tag.QUESTION | tag.COLON)
    row.verbs = count_tagged(s, start, end, tag.VERB)
    row.proper_nouns = count_tagged(s, start, end, tag.NAME)
    row.verbs_before = count_tagged(s, 0, start, tag.FINITE)
    limit = site.clause_start if same_sentence and end <= site.start else len(s)
    row.verbs_after = count_tagged(s, end, limit, tag.FINITE)
    row.quotes_before = count_tagged(s, 0, start, tag.QUOTE)
    row.follows_speech = tagged(s, seek(s, start, tag.QUOTE, -1) - 1, tag.COMMA | tag.STOP | tag.QUESTION)
    row.is_weak = says(s, start, WEAK_DETERMINERS) or says(s, start, INDEFINITE_PRONOUNS)
    correlate_start, correlate_end = find_correlate(s, start, end, sluice_sentence, site, same_sentence)
    row.correlate_share = (correlate_end - correlate_start) / (end - start)
    row.remnant_noun_kind = kind_of(sluice_sentence, site.end - 1)
    row.asks_sort = says(sluice_sentence, site.start + 1, "kind kinds sort sorts type")
    row.asks_one = says(sluice_sentence, site.end - 1, "one ones")
    row.asks_more = says(sluice_sentence, site.end - 1, "else more")
    row.sluice_is_quoted = tagged(sluice_sentence, skip(sluice_sentence, site.clause_end, tag.BREAK, 1), tag.QUOTE)
    for i in range(len(s)):
        is_inside, head = start <= i < end, s[i].head
        if is_inside and not start <= head < end and not tagged(s, i, tag.PUNCTUATION):
            row.tops += 1
        if not is_inside and start <= head < end and related(s, i, rel.ANY_SUBJECT | rel.AUXILIARY | rel.COPULA):
            row.lost_subjects += 1
        if not is_inside and start <= head < end and related(s, i, rel.OBJECT | rel.XCOMP | rel.CCOMP | rel.OBLIQUE):
            row.lost_objects += 1
        if is_inside and related(s, i, rel.ANY_SUBJECT):
            row.subjects += 1
        if is_inside and says(s, i, REPORTING):
            row.reporting_verbs += 1
        if is_inside and says(s, i, "i me my you your we us"):
            row.speakers += 1
        if is_inside and is_indefinite(s, i):
            row.indefinites += 1


@kernel
def describe_gap(
    row: ArrayItem, tokens: Array, start: int, end: int, wh: int, sluice_sentence: Array, site: Site
) -> None:
    """Describe the tokens between the span and the WH-word. `start`, `end` and `wh` index the window's `tokens`."""
    first, last = min(end, wh), max(start, wh)
    row.words_between = count_words(tokens, first, last)
    row.verbs_between = count_tagged(tokens, first, last, tag.FINITE)
    row.quotes_between = count_tagged(tokens, first, last, tag.QUOTE)
    row.questions_between = count_tagged(tokens, first, last, tag.QUESTION)
    for i in range(len(tokens)):
        is_near_wh = wh - 2 <= i < wh + site.end - site.start  # roughly the remnant, which would match itself
        is_repeat = not is_near_wh and is_repeated(tokens, i, sluice_sentence, site)
        if is_repeat and first <= i < last:
            row.repeats_between += 1
        if is_repeat and not start <= i < end:
            row.repeats_elsewhere += 1
