"""What is measured of any stretch of words, beyond what is measured of a clause."""

from miner.antecedents.correlates import find_correlate, is_indefinite, is_repeated
from miner.antecedents.site import Site
from miner.jit import Array, Fields, kernel
from miner.syntax import rel, tag
from miner.syntax.categories import kind_of
from miner.syntax.lexicon import INDEFINITE_PRONOUNS, OPENERS, REPORTING, WEAK_DETERMINERS
from miner.syntax.tokens import count_tagged, count_words, related, says, seek, skip, tagged


@kernel
def describe(row: Fields, s: Array, start: int, end: int, home: Array, site: Site, at_home: bool) -> None:
    row.is_remnant = at_home and site.start <= start < site.end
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
    row.verbs_after = count_tagged(s, end, site.clause_start if at_home and end <= site.start else len(s), tag.FINITE)
    row.quotes_before = count_tagged(s, 0, start, tag.QUOTE)
    row.follows_speech = tagged(s, seek(s, start, tag.QUOTE, -1) - 1, tag.COMMA | tag.STOP | tag.QUESTION)
    row.is_weak = says(s, start, WEAK_DETERMINERS) or says(s, start, INDEFINITE_PRONOUNS)
    correlate_start, correlate_end = find_correlate(s, start, end, home, site, at_home)
    row.correlate_share = (correlate_end - correlate_start) / (end - start)
    row.remnant_noun_kind = kind_of(home, site.end - 1)
    row.asks_sort = says(home, site.start + 1, "kind kinds sort sorts type")
    row.asks_one = says(home, site.end - 1, "one ones")
    row.asks_more = says(home, site.end - 1, "else more")
    row.sluice_is_quoted = tagged(home, skip(home, site.clause_end, tag.BREAK, 1), tag.QUOTE)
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
def describe_way(row: Fields, tokens: Array, start: int, end: int, wh: int, home: Array, site: Site) -> None:
    """What lies between the stretch and the WH-word. Places are counted through the window."""
    first, last = min(end, wh), max(start, wh)
    row.words_between = count_words(tokens, first, last)
    row.verbs_between = count_tagged(tokens, first, last, tag.FINITE)
    row.quotes_between = count_tagged(tokens, first, last, tag.QUOTE)
    row.questions_between = count_tagged(tokens, first, last, tag.QUESTION)
    for i in range(len(tokens)):
        is_repeat = not wh - 2 <= i < wh + site.end - site.start and is_repeated(tokens, i, home, site)
        if is_repeat and first <= i < last:
            row.repeats_between += 1
        if is_repeat and not start <= i < end:
            row.repeats_elsewhere += 1
