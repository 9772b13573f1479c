"""This module finds how far a WH-phrase would extend as the remnant of a sluice, with any phrases conjoined to it."""

from miner.detection.governors import embedder_after
from miner.detection.phrases import (
    ADVERBS,
    HOW,
    WHEN,
    WHERE,
    WHO,
    WHY,
    after_emphasis,
    phrase_end,
    phrase_start,
    wh_type,
)
from miner.detection.suggest import phrase_stop, second_wh_word
from miner.jit import Array, kernel
from miner.syntax import tag
from miner.syntax.lexicon import TAILS, VOCATIVES, WH_WORDS
from miner.syntax.tokens import says, seek, skip, tagged

_LONGEST_EXTENSION = 4  # tokens that a remnant may have beyond the end that `phrase_end` finds


@kernel
def remnant_end(s: Array, w: int, start: int) -> int:
    """Return the remnant's end. "when *or where*." is one remnant; in "when or where it was", only "when" can be."""
    if second_wh_word(s, w) >= 0:
        w = second_wh_word(s, w)
    end = _bare_end(s, w)
    last, last_end = last_conjunct(s, w, end)
    is_last_bare = _is_at_stop(s, after_tail(s, last_end)) or embedder_after(s, start, last_end) >= 0
    awaits_clause = says(s, last, "if whether") and not tagged(s, last_end, tag.FINAL)  # "when, or if, it happened"
    is_joined = seek(s, end, tag.CONJUNCTION, 1) < last or says(s, end, "/")  # not a restart: "why -- why?"
    is_listed = says(s, w, "when where") and says(s, last, "where how") and s[last].word != s[w].word
    return last_end if (is_joined or is_listed) and is_last_bare and not awaits_clause else end


@kernel
def after_tail(s: Array, end: int) -> int:
    """Return the index after the tail in "who *offhand*." or "why *right now*,", or `end` if more words follow it."""
    i = end
    while says(s, i, TAILS):
        i += 1
    return i if _is_at_stop(s, i) else end


@kernel
def _is_at_stop(s: Array, i: int) -> bool:
    i = skip(s, i, tag.QUOTE, 1)
    return phrase_stop(s, i) == i


@kernel
def _bare_end(s: Array, w: int) -> int:
    """Return the end of a clauseless phrase, without a form of address: "which one *sir*", "what car *Tom*"."""
    end = _extended_end(s, w)
    is_complete = tagged(s, end - 2, tag.NOUN | tag.PLURAL) or says(s, end - 2, "one ones else long far")
    is_address = (is_complete and tagged(s, end - 1, tag.NAME)) or says(s, end - 1, VOCATIVES)
    is_noun = tagged(s, end - 2, tag.PREPOSITION | tag.DETERMINER | tag.POSSESSIVE) or says(s, end - 1, "honey")
    return end - 1 if end > w + 2 and is_address and not is_noun else end


@kernel
def _extended_end(s: Array, w: int) -> int:
    """Return the end of a clauseless phrase, which may run on despite its tags: "which *ones*", "where *in Ely*"."""
    end, wh = phrase_end(s, w), wh_type(s, w)
    stop = phrase_stop(s, end)
    while stop > end and (says(s, stop - 1, TAILS) or tagged(s, stop - 1, tag.QUOTE)):
        stop -= 1
    if stop == after_emphasis(s, w) == w + 3:
        return stop  # "who on earth"
    if wh in (WHY, HOW, WHEN, WHO) or stop - end > _LONGEST_EXTENSION or says(s, end, TAILS):
        return end
    if wh == WHERE and says(s, end, "to from") and tagged(s, end + 1, tag.FINITE):
        return end + 1  # "Where to is a secret."
    if wh == WHERE:
        return stop if says(s, end, "in on at") else end
    is_asked = tagged(s, phrase_stop(s, end), tag.QUESTION) and seek(s, end, tag.PRONOUN, 1) >= stop
    is_noun = says(s, end, "ones") or (end == w + 1 and says(s, w, "which whose") and not tagged(s, end, tag.PRONOUN))
    return stop if is_asked or (stop == end + 1 and is_noun) else end


@kernel
def last_conjunct(s: Array, w: int, end: int) -> tuple[int, int]:
    """Given the first conjunct's WH-word and end, return the last's: "when, where or *how*", "when or *if*"."""
    while _next_conjunct(s, end) >= 0:
        w = _next_conjunct(s, end)
        end = _bare_end(s, w) if says(s, w, WH_WORDS) else w + 1
    return w, end


@kernel
def _next_conjunct(s: Array, end: int) -> int:
    i = end + 1 if tagged(s, end, tag.COMMA | tag.DASH) or says(s, end, "/ -") else end
    is_joined = says(s, i, "and or nor") or (says(s, i, "but") and says(s, end - 2, "not"))
    if is_joined:
        i += 1
    if says(s, i, "even"):
        i += 1
    if i == end:
        return -1
    if is_joined and says(s, i, "if whether"):
        return i
    for w in range(i, i + 4):
        if says(s, w, WH_WORDS) and phrase_start(s, w) == i:
            return w
    return -1


@kernel
def shares_clause(s: Array, w: int, end: int, other: int) -> bool:
    """Return whether two phrases share a clause: "when and where it happened", "how dull, how long it is"."""
    if seek(s, end, tag.CONJUNCTION, 1) > other:  # A new question shares nothing: "I forget why, why do you ask?"
        is_repeated = says(s, w, "why how") and wh_type(s, w) == wh_type(s, other)
        return is_repeated and not tagged(s, seek(s, other, tag.FINAL, 1), tag.QUESTION)
    is_adjunct = wh_type(s, w) in ADVERBS
    other_is_subject = says(s, other, "who what") and tagged(s, phrase_end(s, other), tag.FINITE)
    return not (is_adjunct and other_is_subject)  # In "why and who is in charge", "why" cannot share the clause.
