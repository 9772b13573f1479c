"""Further features, for the tree models. Those whose names end in `_kind` are categories, numbered below 64."""

import numpy as np

from miner.jit import Array, allocating_kernel, kernel
from miner.sluices import features
from miner.sluices.correlates import correlate
from miner.sluices.site import Site, aside_around, is_negated, site_of
from miner.syntax import lexicon, rel, tag
from miner.syntax.codes import lookup, table
from miner.syntax.tokens import child, says, seek, skip, tagged, trimmed

_WORD_GROUPS = (
    "but yet|and|or nor|though although|because since|if unless|when whenever after before once until|as while|that|"
    "who which whose whom|why|what how where whether|to|i|we|you|he she|they|it|there this|the|a an|so then|"
    ",|-- — – -|: ;|-LRB- (|-RRB- )|`` ` “|'' ” ' \"|.|?|! ... …|not n't no never|oh well yes yeah okay hey|"
    "said says say saying|know knows knew|understand see explain figure"
)
_WORD_KINDS = table(dict(enumerate(_WORD_GROUPS.split("|"), 1)))
_TAG_KINDS = 39  # the first number after those above

SLUICE = (
    "wh_kind is_root is_negated why_not pied_piped remnant_length governor_kind sluice_opener_kind connector_kind "
    "after_sluice_kind second_after_sluice_kind words_before_sluice verbs_before_sluice words_after_sluice "
    "sluice_clause_length sluice_is_aside sluice_shares_subject previous_length previous_end_kind previous_verbs "
    "next_length home_length home_opener_kind "
    "conversational"
).split()
PLACE = (
    "sentence_offset length words_before words_after share_of_sentence holds_sluice gap_before_sluice gap_after_sluice "
    "words_past_sluice is_host depth inner_clauses shares_start shares_end later_main_clauses earlier_main_clauses "
    "whole_sentence_kind"
).split()
FORM = (
    "first_kind second_kind last_kind before_kind second_before_kind after_kind second_after_kind head_kind "
    "relation_kind above_kind above_reports subject_kind same_subject head_reports is_report has_complementizer "
    "quoted finite_verbs commas clause_conjunctions negations modals numbers has_correlate shared_words wh_words "
    "sentence_length sentence_end_kind sentence_opener_kind sentence_verbs"
).split()
NAMES = (*SLUICE, *PLACE, *FORM)
_PLACE, _FORM, _COUNT = len(SLUICE), len(SLUICE) + len(PLACE), len(NAMES)
_CONTENT = tag.NOMINAL | tag.ADJECTIVE | tag.NUMBER | tag.GERUND | tag.PARTICIPLE


@allocating_kernel
def rich_features(tokens: Array, starts: Array, remnant: Array, candidates: Array) -> Array:
    """float64[candidates, NAMES]; the arguments are those of `features.paper_features`."""
    at = remnant[0]
    home = tokens[starts[at] : starts[at + 1]]
    previous = tokens[starts[max(at - 1, 0)] : starts[at]]
    site = site_of(home, remnant[1], remnant[2])
    host = features.host_clause(home, at, site, candidates)
    spans = np.empty((len(candidates), 4), np.int64)  # trimmed, and whether it is a main-point clause
    for k in range(len(candidates)):
        n = candidates[k, 0]
        s = tokens[starts[n] : starts[n + 1]]
        start, end = trimmed(s, candidates[k, 1], candidates[k, 2])
        head = features.main_predicate(s, start, end)
        minor = features.is_fragment(s, start, end) or features.cand_in_rel_clause(s, start, end, head, len(s))
        minor = minor or features.cand_in_parenthetical(s, start, end, head) or (n == at and end > site.start)
        spans[k, 0], spans[k, 1], spans[k, 2], spans[k, 3] = n, start, end, not minor
    rows = np.zeros((len(candidates), _COUNT))
    for k in range(len(candidates)):
        n = spans[k, 0]
        s = tokens[starts[n] : starts[n + 1]]
        _describe_sluice(rows[k], home, site, previous, starts[min(at + 2, len(starts) - 1)] - starts[at + 1])
        _describe_place(rows[k, _PLACE:], s, spans, k, at, site, host)
        _describe_form(rows[k, _FORM:], s, spans[k, 1], spans[k, 2], home, site, n == at)
    return rows


@kernel
def _kind(s: Array, i: int) -> int:
    """A function word's group, another word's tag, or 0 outside the sentence."""
    if not 0 <= i < len(s):
        return 0
    return lookup(_WORD_KINDS, s[i].word) or _TAG_KINDS + min(_bit(s[i].tag), 21)


@kernel
def _bit(flags: int) -> int:
    number = 0
    while flags > 1:
        flags, number = flags >> 1, number + 1
    return number


@kernel
def _count(s: Array, start: int, end: int, tags: int) -> int:
    count = 0
    for i in range(start, end):
        count += tagged(s, i, tags)
    return count


@kernel
def _words(s: Array, start: int, end: int) -> int:
    return _count(s, start, end, ~tag.PUNCTUATION)


@kernel
def _end_kind(s: Array) -> int:
    return _kind(s, skip(s, len(s) - 1, tag.QUOTE | tag.CLOSE, -1))


@kernel
def _describe_sluice(row: Array, home: Array, site: Site, previous: Array, next_length: int) -> None:
    row[0] = site.wh
    row[1] = site.governor < 0
    row[2] = is_negated(home, site)
    row[3] = says(home, site.end - 1, "not")
    row[4] = tagged(home, site.start, tag.PREPOSITION | tag.TO)
    row[5] = site.end - site.start
    row[6] = _kind(home, site.governor)
    row[7] = _kind(home, site.clause_start)
    row[8] = _kind(home, skip(home, site.clause_start - 1, tag.QUOTE, -1))
    row[9] = _kind(home, site.clause_end)
    row[10] = _kind(home, site.clause_end + 1)
    row[11] = _words(home, 0, site.clause_start)
    row[12] = _count(home, 0, site.clause_start, tag.FINITE)
    row[13] = _words(home, site.clause_end, len(home))
    row[14] = site.start - site.clause_start
    row[15] = aside_around(home, site.clause_start, site.clause_end)[1] > 0
    row[16] = features.sluice_in_coord_vp(home, site)
    row[17] = _words(previous, 0, len(previous))
    row[18] = _end_kind(previous)
    row[19] = _count(previous, 0, len(previous), tag.VERB)
    row[20] = next_length
    row[21] = _words(home, 0, len(home))
    row[22] = _kind(home, 0)
    # Short turns, and no quotation marks, though they speak of "I" and "you"
    marks = _count(home, 0, len(home), tag.QUOTE) + _count(previous, 0, len(previous), tag.QUOTE)
    row[23] = (1 + _persons(home) + _persons(previous)) / (1 + row[17] + row[21]) / (1 + 3 * marks)


@kernel
def _persons(s: Array) -> int:
    count = 0
    for i in range(len(s)):
        count += says(s, i, "i me my you your we us ? ! -")
    return count


@kernel
def _describe_place(row: Array, s: Array, spans: Array, k: int, at: int, site: Site, host: int) -> None:
    n, start, end = spans[k, 0], spans[k, 1], spans[k, 2]
    holds = n == at and start <= site.start < end
    row[0] = n - at
    row[1] = _words(s, start, end)
    row[2] = _words(s, 0, start)
    row[3] = _words(s, end, len(s))
    row[4] = row[1] / max(row[1] + row[2] + row[3], 1)
    row[5] = holds
    row[6] = _words(s, end, site.clause_start) if n == at and end <= site.start else -1
    row[7] = _words(s, site.clause_end, start) if n == at and start >= site.end else -1
    row[8] = _words(s, site.clause_end, end) if holds else -1
    row[9] = k == host
    row[16] = max(min(n - at, 1), -3) + 4 if row[4] == 1 else 0
    for j in range(len(spans)):
        if j != k and spans[j, 0] == n:
            around, inside = spans[j, 1] <= start and end <= spans[j, 2], start <= spans[j, 1] and spans[j, 2] <= end
            row[10] += around
            row[11] += inside and spans[j, 3]
            row[12] += inside and spans[j, 1] == start
            row[13] += inside and spans[j, 2] == end and spans[j, 3]
            row[15] += spans[j, 2] <= start and spans[j, 3]
        later = n < spans[j, 0] <= at or (spans[j, 0] == n and spans[j, 1] >= end)
        row[14] += later and spans[j, 3]


@kernel
def _describe_form(row: Array, s: Array, start: int, end: int, home: Array, site: Site, same_sentence: bool) -> None:
    head = features.main_predicate(s, start, end)
    above = s[head].head if head >= 0 else -1
    subject = child(s, head, rel.ANY_SUBJECT) if head >= 0 else -1
    own_subject = child(home, site.highest, rel.ANY_SUBJECT)
    before, after = skip(s, start - 1, tag.QUOTE, -1), skip(s, end, tag.QUOTE, 1)
    row[0] = _kind(s, start)
    row[1] = _kind(s, start + 1)
    row[2] = _kind(s, end - 1)
    row[3] = _kind(s, before)
    row[4] = _kind(s, skip(s, before - 1, tag.QUOTE, -1))
    row[5] = _kind(s, after)
    row[6] = _kind(s, skip(s, after + 1, tag.QUOTE, 1))
    row[7] = _kind(s, head)
    row[8] = _bit(s[head].rel) + (above >= 0) if head >= 0 else 0
    row[9] = _kind(s, above)
    row[10] = _reports(s, above) or _reports(s, before - says(s, before, "that"))
    row[11] = _kind(s, subject)
    row[12] = subject >= 0 and own_subject >= 0 and s[subject].lemma == home[own_subject].lemma
    row[13] = _reports(s, head)
    row[14] = features.is_report(s, start, end, head)
    row[15] = features.opens_with_complementizer(s, start, end)
    row[16] = says(s, seek(s, end, tag.QUOTE, 1), "'' ”") + 2 * (_count(s, start, end, tag.QUOTE) % 2)
    last = min(end, site.clause_start) if same_sentence and start < site.start else end  # without the sluice's clause
    row[17] = _count(s, start, last, tag.FINITE)
    row[18] = _count(s, start, last, tag.COMMA | tag.DASH | tag.COLON)
    for i in range(start, last):
        row[19] += tagged(s, i, tag.CONJUNCTION) and tagged(s, i - 1, tag.COMMA)
        row[20] += says(s, i, lexicon.NEGATION)
        row[21] += tagged(s, i, tag.MODAL) or says(s, i, "going plans plan expects expected")
        row[22] += tagged(s, i, tag.NUMBER)
        row[25] += says(s, i, lexicon.WH_WORDS)
        for j in range(site.clause_start, len(home) if not same_sentence else site.clause_end):
            row[24] += tagged(s, i, _CONTENT) and s[i].lemma == home[j].lemma
    row[23] = correlate(s, start, end, home, site, same_sentence)[1] > 0
    row[26] = _words(s, 0, len(s))
    row[27] = _end_kind(s)
    row[28] = _kind(s, skip(s, 0, tag.QUOTE | tag.HYPHEN, 1))
    row[29] = _count(s, 0, len(s), tag.VERB)


@kernel
def _reports(s: Array, i: int) -> int:
    """1 for a verb of saying, 2 for one of believing."""
    return 1 if says(s, i, lexicon.REPORTING) else 2 * says(s, i, lexicon.BELIEVING)
