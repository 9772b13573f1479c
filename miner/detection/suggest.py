"""This module suggests the WH-words that may be sluices. It needs no tags, so it also selects what to parse."""

import numpy as np

from miner.detection.phrases import after_emphasis
from miner.jit import Array, allocating_kernel, kernel
from miner.syntax import tag
from miner.syntax.codes import words
from miner.syntax.lexicon import (
    BROKEN_OFF,
    EMBEDDERS,
    NEGATION,
    OPENERS,
    PIED_PIPED,
    PRECISION,
    SWIPED,
    TAILS,
    UNSETTLED,
)
from miner.syntax.tokens import count_words, says, tagged

_CLAUSE_WORDS = words(
    "i he she we they is was are were am 're 'm 'll 've 'd will would has have had do did does can could should "
    "might must wo ca"
)
_SUBJECTS = words("you it the this that these those there his her their its our my your")
_BROKEN_OFF = words(BROKEN_OFF)
_LONGEST_PHRASE = 7  # words after the WH-word
_ANSWER_REACH = 10  # tokens from a WH-word to the "unclear" or "not say" that leaves it open
_EMBEDDER_REACH = (5, 3, 1, 1, 0, 0, 0)  # tokens before a phrase with 1 to _LONGEST_PHRASE words after its WH-word


@kernel
def is_suggested(s: Array, w: int) -> bool:
    """Return whether the WH-word at w seems to have no clause after it, and stands where a question could."""
    stop = phrase_stop(s, w + 1)
    length = count_words(s, w + 1, stop)
    if says(s, stop, _BROKEN_OFF) and stop == len(s) - 1:
        return False
    if tagged(s, w + 1, tag.HYPHEN) or (says(s, w, "what how") and says(s, w + 1, "about")):
        return True
    if after_emphasis(s, w) == stop - 1 > w + 1 and says(s, stop - 1, SWIPED):
        return True  # "what the hell for"
    if length == 0:  # "Someone rang -- *who*, I can't say", but not "the law, *which*, he said, is old"
        is_interrupted = _is_set_off_relative(s, w) and tagged(s, stop, tag.COMMA | tag.OPEN)
        return not is_interrupted or _is_left_open(s, w, phrase_stop(s, stop + 1))
    if length > _LONGEST_PHRASE or _has_clause(s, w, stop):
        return _may_open_question(s, w) and _is_left_open(s, w, stop)
    return tagged(s, stop, tag.QUESTION) or _may_be_asked(s, w, length, stop)


@kernel
def _has_clause(s: Array, w: int, stop: int) -> bool:
    for i in range(w + 1, stop):
        if says(s, i, _CLAUSE_WORDS) or (says(s, i, _SUBJECTS) and not says(s, i - 1, "of in for time")):
            return True
    if says(s, w + 1, "'s a an happened happens") or (says(s, w + 1, "to") and stop > w + 2):
        return True
    takes_noun = says(s, w, "how what which whose")
    return not (takes_noun or says(s, w + 1, TAILS) or says(s, w + 1, PIED_PIPED))


@kernel
def phrase_stop(s: Array, i: int) -> int:
    """Return the first index from i on that must end a WH-phrase: a break, a conjunction or a word like "because"."""
    while not tagged(s, i, tag.BREAK | tag.CONJUNCTION) and not says(s, i, "because until though although except"):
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
    return is_set_off and says(s, w, "which who whom whose")


@kernel
def _before_phrase(s: Array, w: int) -> int:
    i = w - 1
    while says(s, i, PIED_PIPED) or says(s, i, PRECISION):
        i -= 1
    return i


@kernel
def _may_be_asked(s: Array, w: int, length: int, stop: int) -> bool:
    """Return whether a phrase may be a question. A long one may hide a verb, so it needs a nearer embedder."""
    if says(s, w, "why") or says(s, w + 1, "much many"):
        return True
    is_short = length == 1 or says(s, w + 1, "far long kind kinds sort sorts type types of")
    before = _before_phrase(s, w)
    reach = _EMBEDDER_REACH[0 if is_short else length - 1]
    for i in range(before + 1 - reach, before + 1):
        if (says(s, i, EMBEDDERS) or says(s, i, "get here 's")) and not _is_set_off_relative(s, w):
            return True
    return _may_open_question(s, w) and (is_short or _is_left_open(s, w, stop))


@kernel
def _is_left_open(s: Array, w: int, stop: int) -> bool:
    """Return whether the next words leave the question open: "Why is *unclear*", "How much he would *not say*"."""
    last = stop - 1
    while says(s, last, TAILS) or tagged(s, last, tag.QUOTE):
        last -= 1
    is_negated = says(s, last - 1, NEGATION) or says(s, last - 2, NEGATION)
    return w < last <= w + _ANSWER_REACH and (says(s, last, UNSETTLED) or (says(s, last, EMBEDDERS) and is_negated))


@allocating_kernel
def suggestion_mask(s: Array, wh_indices: Array) -> Array:
    mask = np.zeros(len(wh_indices), np.bool_)
    for n, w in enumerate(wh_indices):
        mask[n] = is_suggested(s, w)
    return mask
