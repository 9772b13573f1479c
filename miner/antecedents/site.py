"""This module locates a sluice in its sentence: its remnant, its governor and the clause around them."""

from typing import NamedTuple

from miner.detection.governors import is_denied, sluice_governor
from miner.detection.phrases import phrase_end, phrase_start, wh_type, wh_word
from miner.jit import Array, kernel
from miner.syntax import rel, tag
from miner.syntax.lexicon import SUBORDINATORS
from miner.syntax.tokens import count_tagged, related, says, seek, skip, tagged


class Site(NamedTuple):
    """A Site holds a sluice's token indices. The examples are from "It rose, but he declined to say by how much"."""

    start: int  # of the remnant, "by how much"
    end: int
    wh: int  # the WH type, as an index into `phrases.WH_TYPES`
    governor: int  # "say"; -1 for a root sluice
    highest_governor: int  # "declined": the paper's gov_max
    clause_start: int  # of the sluice's clause, "he declined to say by how much"
    clause_end: int


@kernel
def site_of(s: Array, start: int, end: int) -> Site:
    """Return the site of the sluice whose remnant, or just whose WH-word, is s[start:end]."""
    w = wh_word(s, start, end)
    start, end = min(start, phrase_start(s, w)), max(end, phrase_end(s, w))
    governor = sluice_governor(s, start, end)
    first = min(governor, start) if governor >= 0 else start
    while first > 0 and not _divides_clauses(s, first - 1):
        first -= 1
    last = seek(s, max(end, governor), tag.BREAK | tag.CONJUNCTION, 1)
    highest = governor if governor >= 0 else w
    while related(s, highest, rel.CCOMP | rel.XCOMP) and first <= s[highest].head < last:
        highest = s[highest].head
    return Site(start, end, wh_type(s, w), governor, highest, skip(s, first, tag.QUOTE, 1), last)


@kernel
def _divides_clauses(s: Array, i: int) -> bool:
    if says(s, i, "and or"):  # not in "Smith and Jones would not say"
        return not (tagged(s, i - 1, tag.NAME) and tagged(s, i + 1, tag.NAME))
    subordinates = says(s, i, SUBORDINATORS) and not says(s, i + 1, "to")
    coordinates = says(s, i, "but nor -") or (says(s, i, "yet") and tagged(s, i, tag.CONJUNCTION))
    return tagged(s, i, tag.BREAK) or subordinates or coordinates


@kernel
def is_negated(s: Array, site: Site) -> bool:
    """Return whether the sluice is under negation: "I do*n't* know why", "why is *unclear*", "*nor* did he say why"."""
    if says(s, site.governor, "unclear unsure uncertain unknown unaware undecided unspecified undetermined dunno idk"):
        return True
    is_fronted = site.governor >= site.end  # "How much, he would not say"
    if is_denied(s, site.end if is_fronted else site.clause_start, site.governor):
        return True
    return site.governor >= 0 and (says(s, site.clause_start - 1, "nor") or says(s, site.governor + 1, "not"))


@kernel
def aside_around(s: Array, start: int, end: int) -> tuple[int, int]:
    """Return the aside that contains a span, or (0, 0). It is in brackets, between dashes, or a "though" clause."""
    before, after = seek(s, start - 1, tag.OPEN | tag.CLOSE, -1), seek(s, end, tag.OPEN | tag.CLOSE, 1)
    if tagged(s, before, tag.OPEN) and before > 0:
        return before, min(after + 1, len(s))
    dash_is_open = count_tagged(s, 0, start, tag.DASH) % 2 == 1
    before, after = seek(s, start - 1, tag.DASH, -1), seek(s, end, tag.DASH, 1)
    if dash_is_open and after < len(s):
        return before, after + 1
    for i in range(start, seek(s, start - 1, tag.BREAK, -1), -1):
        if says(s, i, "though although"):
            return i, seek(s, end, tag.BREAK, 1)
    return 0, 0


@kernel
def is_in_aside(s: Array, start: int, end: int) -> bool:
    aside_start, aside_end = aside_around(s, start, end)
    return aside_start < aside_end


@kernel
def reattached(s: Array, start: int, end: int, site: Site) -> tuple[int, int]:
    """Return a clause's extent with the sluice's clause attached the other way, since parsers often misattach it.

    Each of "he said [it would grow] but did not say when" and "he said [it would grow but did not say when]" gives the
    other. Any other clause is returned unchanged.
    """
    before = site.clause_start - 1
    while tagged(s, before, tag.PUNCTUATION | tag.CONJUNCTION) or says(s, before, "though although even yet"):
        before -= 1
    if seek(s, start, tag.FINITE, 1) > before:
        return start, end
    is_verb_initial = tagged(s, skip(s, site.clause_start, tag.ADVERB, 1), tag.VERB)
    is_dependent = is_verb_initial or is_in_aside(s, site.clause_start, site.clause_end)
    is_embedded = start > skip(s, 0, tag.PUNCTUATION | tag.CONJUNCTION, 1)
    if end > site.start and (is_embedded or not is_dependent):
        return start, before + 1
    if skip(s, end - 1, tag.PUNCTUATION, -1) == before and is_dependent and is_embedded:
        return start, site.clause_end
    return start, end
