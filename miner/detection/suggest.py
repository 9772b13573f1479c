"""Which WH-words are worth judging. The rule goes by words and punctuation alone, so it also says what to parse."""

import numpy as np

from miner.jit import Array, allocating_kernel, kernel
from miner.syntax import tag
from miner.syntax.codes import words
from miner.syntax.lexicon import EMBEDDERS, NEGATION, OPENERS, PIED_PIPED, PRECISION, TAILS, UNSETTLED
from miner.syntax.tokens import count_words, says, tagged

_CLAUSE_WORDS = words(
    "i he she we they is was are were am 're 'm 'll 've 'd will would has have had do did does can could should "
    "might must wo ca"
)
_SUBJECTS = words("you it the this that these those there his her their its our my your")
_LONGEST_PHRASE = 7  # words after the WH-word


@kernel
def is_suggested(s: Array, w: int) -> bool:
    """No clause is in sight after the WH-word at w, and it stands where a question could."""
    stop = phrase_stop(s, w + 1)
    length = count_words(s, w + 1, stop)
    if length == 0 or tagged(s, w + 1, tag.HYPHEN) or (says(s, w, "what how") and says(s, w + 1, "about")):
        return True
    if length > _LONGEST_PHRASE or _has_clause(s, w, stop):
        return _may_open_question(s, w) and _is_left_open(s, w, stop)
    return tagged(s, stop, tag.QUESTION) or _may_be_asked(s, w)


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
    """The first place from i on that no single WH-phrase reaches."""
    while not tagged(s, i, tag.BREAK | tag.CONJUNCTION) and not says(s, i, "because until though although except"):
        i += 1
    return i


@kernel
def _may_open_question(s: Array, w: int) -> bool:
    """ "*But just* how much", but not "the law*,* which"."""
    i = w - 1
    while says(s, i, PIED_PIPED) or says(s, i, PRECISION):
        i -= 1
    if tagged(s, i, tag.COMMA) and says(s, w, "which who whom whose"):
        return says(s, i - 1, OPENERS)
    return tagged(s, i, tag.PUNCTUATION | tag.EDGE) or says(s, i, OPENERS) or says(s, i, "though although")


@kernel
def _may_be_asked(s: Array, w: int) -> bool:
    for i in range(w - 6, w):
        if says(s, i, EMBEDDERS) or says(s, i, "get here 's"):
            return True
    return says(s, w, "why") or says(s, w + 1, "much many") or _may_open_question(s, w)


@kernel
def _is_left_open(s: Array, w: int, stop: int) -> bool:
    """ "Why is *unclear*", "How much he would *not say*"."""
    last = stop - 1
    while says(s, last, TAILS) or tagged(s, last, tag.QUOTE):
        last -= 1
    denied = says(s, last - 1, NEGATION) or says(s, last - 2, NEGATION)
    return w < last <= w + 10 and (says(s, last, UNSETTLED) or (says(s, last, EMBEDDERS) and denied))


@allocating_kernel
def suggested(s: Array, places: Array) -> Array:
    found = np.zeros(len(places), np.bool_)
    for n, w in enumerate(places):
        found[n] = is_suggested(s, w)
    return found
