"""How far a WH-phrase would reach as the remnant of a sluice, with any phrases joined to it."""

from miner.detection.governors import embedder_after
from miner.detection.phrases import HOW, WHEN, WHERE, WHO, WHY, phrase_end, phrase_start, wh_type
from miner.detection.suggest import phrase_stop
from miner.jit import Array, kernel
from miner.syntax import tag
from miner.syntax.lexicon import TAILS, WH_WORDS
from miner.syntax.tokens import says, seek, skip, tagged


@kernel
def remnant_end(s: Array, w: int, start: int) -> int:
    """ "when *or where*." is one remnant; in "when or where it was", the first phrase could only be one alone."""
    end = _bare_end(s, w)
    last, last_end = last_conjunct(s, w, end)
    is_last_bare = _is_at_stop(s, after_tail(s, last_end)) or embedder_after(s, start, last_end) >= 0
    is_awaiting = says(s, last, "if whether") and not tagged(s, last_end, tag.FINAL)  # "when, or if, it happened"
    is_joined = seek(s, end, tag.CONJUNCTION, 1) < last or says(s, end, "/")  # not a restart: "why -- why?"
    return last_end if is_joined and is_last_bare and not is_awaiting else end


@kernel
def after_tail(s: Array, end: int) -> int:
    """Past the words of "who *offhand*." or "why *right now*,", if nothing else follows them."""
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
    """With no clause after it, a phrase runs to the next mark whatever its tags: "which *ones*", "where *in Ely*"."""
    end, kind = phrase_end(s, w), wh_type(s, w)
    stop = phrase_stop(s, end)
    while stop > end and (says(s, stop - 1, TAILS) or tagged(s, stop - 1, tag.QUOTE)):
        stop -= 1
    if kind in (WHY, HOW, WHEN, WHO) or stop - end > 4 or says(s, end, TAILS):
        return end
    if kind == WHERE:
        return stop if says(s, end, "in on at") else end
    is_asked = tagged(s, phrase_stop(s, end), tag.QUESTION) and seek(s, end, tag.PRONOUN, 1) >= stop
    return stop if is_asked or (stop == end + 1 and says(s, end, "ones")) else end


@kernel
def last_conjunct(s: Array, w: int, end: int) -> tuple[int, int]:
    """The word and end of the last phrase in "when, where or *how*" or "when or *if*", given those of the first."""
    while _next_conjunct(s, end) >= 0:
        w = _next_conjunct(s, end)
        end = _bare_end(s, w) if says(s, w, WH_WORDS) else w + 1
    return w, end


@kernel
def _next_conjunct(s: Array, end: int) -> int:
    i = end + 1 if tagged(s, end, tag.COMMA | tag.DASH) or says(s, end, "/ -") else end
    joined = says(s, i, "and or nor") or (says(s, i, "but") and says(s, end - 2, "not"))
    if joined:
        i += 1
    if says(s, i, "even"):
        i += 1
    if i == end:
        return -1
    if joined and says(s, i, "if whether"):
        return i
    for w in range(i, i + 4):
        if says(s, w, WH_WORDS) and phrase_start(s, w) == i:
            return w
    return -1


@kernel
def shares_clause(s: Array, w: int, end: int, other: int) -> bool:
    """ "when and where it happened" and "how dull, how long it is".

    Not "why and who is in charge", where the clause lacks its subject, or "I forget why, why do you ask?"
    """
    if seek(s, end, tag.CONJUNCTION, 1) > other:
        repeated = says(s, w, "why how") and wh_type(s, w) == wh_type(s, other)
        return repeated and not tagged(s, seek(s, other, tag.FINAL, 1), tag.QUESTION)
    adjunct = wh_type(s, w) in (WHY, HOW, WHEN, WHERE)
    subject = says(s, other, "who what") and tagged(s, phrase_end(s, other), tag.FINITE)
    return not (adjunct and subject)
