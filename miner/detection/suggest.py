"""This module suggests the WH-words that may be sluices. It needs no tags, so it also selects what to parse."""

from miner.detection.phrases import after_emphasis
from miner.jit import Array, kernel
from miner.syntax import tag
from miner.syntax.codes import words
from miner.syntax.lexicon import (
    BROKEN_OFF,
    CHAT_ENDINGS,
    EMBEDDERS,
    LINKING,
    NEGATION,
    OPENERS,
    PIED_PIPED,
    PRECISION,
    REFUSING,
    SWIPED,
    TAILS,
    UNSETTLED,
    VOCATIVES,
    WH_WORDS,
)
from miner.syntax.tokens import count_words, says, skip, tagged

_CLAUSE_WORDS = words(
    "i he she we they is was are were am 're 'm 'll 've 'd will would has have had do did does can could should "
    "might must wo ca"
)
_SUBJECTS = words("you it the this that these those there his her their its our my your")
_CONNECTIVES = words("because until though although except")
_ADJUNCT_OPENERS = words("from by with at in on over off without during below before after when so just")
_BROKEN_OFF = words(BROKEN_OFF)
_LONGEST_PHRASE = 7  # words after the WH-word
_ANSWER_REACH = 10  # tokens from a WH-word to the "unclear" or "not say" that leaves it open
_NEGATION_REACH = 4  # tokens from "not" to "tell" in "not even he could tell"
_PREDICATE_REACH = 6  # tokens from "has" to "decided" in "which has yet to be decided"
_EMBEDDER_REACH = (5, 3, 1, 1, 0, 0, 0)  # tokens before a phrase with 1 to _LONGEST_PHRASE words after its WH-word


@kernel
def is_suggested(s: Array, w: int) -> bool:
    """Return whether the WH-word at w seems to have no clause after it, and stands where a question could."""
    stop = phrase_stop(s, w + 1)
    length = count_words(s, w + 1, stop)
    if (says(s, stop, _BROKEN_OFF) and stop == len(s) - 1) or _is_restarted(s, w):
        return False
    if says(s, w, "how when") and says(s, w + 1, "to") and length == 1:
        return False  # "I don't know how to" lacks only its verb phrase.
    if second_wh_word(s, w) >= 0 or is_before_adjunct(s, w) or is_before_predicate(s, w, stop):
        return True
    if tagged(s, w + 1, tag.HYPHEN) or (says(s, w, "what how") and says(s, w + 1, "about")):
        return True
    if after_emphasis(s, w) == stop - 1 > w + 1 and (says(s, stop - 1, SWIPED) or says(s, stop - 1, "not")):
        return True  # "what the hell for", "why ever not"
    if length == 0:  # "Someone rang -- *who*, I can't say", but not "the law, *which*, he said, is old"
        is_interrupted = _is_set_off_relative(s, w) and tagged(s, stop, tag.COMMA | tag.OPEN)
        return not is_interrupted or _is_left_open(s, w, phrase_stop(s, stop + 1))
    if length > _LONGEST_PHRASE or _has_clause(s, w, stop):
        return _may_open_question(s, w) and _is_left_open(s, w, stop)
    return tagged(s, stop, tag.QUESTION) or _may_be_asked(s, w, length, stop)


@kernel
def _is_restarted(s: Array, w: int) -> bool:
    """Return whether the WH-word is a false start: "*What* -- what new facts?"."""
    again = skip(s, w + 1, tag.COMMA | tag.DASH, 1)
    is_embedded = says(s, w - 1, EMBEDDERS) or says(s, w - 1, "of")  # "I forget why, why do you ask?"
    return w + 1 < again < len(s) and s[again].word == s[w].word and not is_embedded


@kernel
def second_wh_word(s: Array, w: int) -> int:
    """Return the second WH-word of a multiple sluice, or -1: "who to *whom*", "which dog *when*"."""
    i = _after_core(s, w)
    if says(s, i - 1, "what which whose much many") and _may_be_noun(s, i):
        i += 1
    if says(s, i, PIED_PIPED) or says(s, i, "as"):
        i += 1
    if not says(s, i, WH_WORDS) or (i == w + 1 and s[i].word == s[w].word):
        return -1
    stop = phrase_stop(s, i + 1)
    is_bare = stop <= _after_core(s, i) + 1 and not _has_clause(s, i, stop)
    return i if stop == i + 1 or is_bare or says(s, _after_core(s, i), _ADJUNCT_OPENERS) else -1


@kernel
def _after_core(s: Array, w: int) -> int:
    """Return the index after "why", "which one", "who else", "where to" or "how long", as far as words alone tell."""
    i = w + 1
    is_degree = says(s, w, "how") and not (_starts_clause(s, i) or says(s, i, _ADJUNCT_OPENERS) or says(s, i, "to"))
    is_swiped = says(s, w, "where") and says(s, i, "to") and not says(s, i + 1, WH_WORDS)
    return i + 1 if says(s, i, "one ones else") or is_swiped or (is_degree and _is_word(s, i)) else i


@kernel
def _is_word(s: Array, i: int) -> bool:
    return phrase_stop(s, i) > i and not tagged(s, i, tag.PUNCTUATION)


@kernel
def _may_be_noun(s: Array, i: int) -> bool:
    is_listed = says(s, i, EMBEDDERS) or says(s, i, WH_WORDS) or says(s, i, PIED_PIPED)
    return _is_word(s, i) and not (is_listed or _starts_clause(s, i))


@kernel
def _starts_clause(s: Array, i: int) -> bool:
    return says(s, i, _CLAUSE_WORDS) or says(s, i, _SUBJECTS) or says(s, i, "'s a an")


@kernel
def is_before_adjunct(s: Array, w: int) -> bool:
    """Return whether an adjunct of the embedding verb may follow: "she learned *how* from her father"."""
    before, end = _before_phrase(s, w), _after_core(s, w)
    if says(s, before, "me you him her us them people out"):
        before -= 1
    is_adjunct = says(s, end, _ADJUNCT_OPENERS) or (says(s, end, "this") and says(s, end + 1, "time"))
    return is_adjunct and says(s, before, EMBEDDERS) and not (says(s, end + 1, "earth") or says(s, end + 2, "world"))


@kernel
def is_before_predicate(s: Array, w: int, stop: int) -> bool:
    """Return whether the phrase may be a subject: "*How* is a mystery to me", "*Which ones* will depend on prices"."""
    verb = _after_core(s, w)
    if tagged(s, stop, tag.QUESTION) or not _may_open_question(s, w):
        return False
    if says(s, verb, "depends") or (says(s, verb, "is was remains") and says(s, w, "how why")):
        return not says(s, verb + 1, "it that this he she there")
    if not says(s, verb, LINKING) or (verb == w + 1 and says(s, w, "what who which")):
        return False
    for i in range(verb + 1, min(stop, verb + _PREDICATE_REACH)):
        if says(s, i, UNSETTLED) or says(s, i, "depend announced revealed decided disclosed"):
            return True
    return False


@kernel
def _has_clause(s: Array, w: int, stop: int) -> bool:
    for i in range(w + 1, stop):
        if says(s, i, _CLAUSE_WORDS) or (says(s, i, _SUBJECTS) and not says(s, i - 1, "of in on at from for time")):
            return True
    if says(s, w + 1, "'s a an happened happens") or (says(s, w + 1, "to") and stop > w + 2):
        return True
    takes_noun = says(s, w, "how what which whose")
    return not (takes_noun or says(s, w + 1, TAILS) or says(s, w + 1, PIED_PIPED) or says(s, w + 1, VOCATIVES))


@kernel
def phrase_stop(s: Array, i: int) -> int:
    """Return the first index from i on that must end a WH-phrase: a break, a conjunction or a word like "because"."""
    while not (tagged(s, i, tag.BREAK | tag.CONJUNCTION) or says(s, i, _CONNECTIVES) or says(s, i, CHAT_ENDINGS)):
        i += 1
    return i


@kernel
def _may_open_question(s: Array, w: int) -> bool:
    """Return whether the phrase may open a question: "*But just* how much", but not "the law*,* which"."""
    i = _before_phrase(s, w)
    if tagged(s, i, tag.COMMA) and _is_set_off_relative(s, w):
        return False
    return tagged(s, i, tag.PUNCTUATION | tag.EDGE) or says(s, i, OPENERS) or says(s, i, "though although")


@kernel
def _is_set_off_relative(s: Array, w: int) -> bool:
    """Recognize a nonrestrictive relative: "the law*, which*", "the mayor *(to whom*", but not "Well, which"."""
    i = _before_phrase(s, w)
    is_set_off = tagged(s, i, tag.COMMA | tag.DASH | tag.OPEN) and not says(s, i - 1, OPENERS)
    is_retried = says(s, i - 1, WH_WORDS) or says(s, i - 1, "wh mean")
    return is_set_off and not is_retried and says(s, w, "which who whom whose")


@kernel
def _before_phrase(s: Array, w: int) -> int:
    i = w - 1
    while says(s, i, PIED_PIPED) or says(s, i, PRECISION):
        i -= 1
    return i


@kernel
def _may_be_asked(s: Array, w: int, length: int, stop: int) -> bool:
    """Return whether a phrase may be a question. A long one may hide a verb, so it needs a nearer embedder."""
    if says(s, w, "why") or says(s, w + 1, "much many come"):
        return True
    is_short = length == 1 or says(s, w + 1, "far long kind kinds sort sorts type types of") or says(s, w + 2, "of")
    before = _before_phrase(s, w)
    if (length == 1 and (says(s, w, "how") or says(s, w + 1, "one ones else"))) or says(s, w + 1, "other"):
        return True
    if length <= 2 and (says(s, before, "not out down") or says(s, w - 1, "about over")):
        return True  # "but not which kitten"
    reach = _EMBEDDER_REACH[0 if is_short else length - 1]
    for i in range(before + 1 - reach, before + 1):
        if (says(s, i, EMBEDDERS) or says(s, i, "get here 's")) and not _is_set_off_relative(s, w):
            return True
    return _may_open_question(s, w) and (is_short or _is_left_open(s, w, stop))


@kernel
def _is_left_open(s: Array, w: int, stop: int) -> bool:
    """Return whether the next words leave the question open: "Why is *unclear*", "How much he would *not say*"."""
    last = stop - 1
    while says(s, last, TAILS) or says(s, last, "me you us out") or tagged(s, last, tag.QUOTE):
        last -= 1
    is_embedder, is_negated = says(s, last, EMBEDDERS) or says(s, last, "make catch"), False
    for i in range(max(last - _NEGATION_REACH, w), last):
        is_negated |= says(s, i, NEGATION) or says(s, i, REFUSING)
    return w < last <= w + _ANSWER_REACH and (says(s, last, UNSETTLED) or (is_embedder and is_negated))
