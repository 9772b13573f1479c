"""The word that a WH-phrase depends on."""

from miner.detection.phrases import WHY, phrase_start, wh_type, wh_word
from miner.jit import Array, kernel
from miner.syntax import rel, tag
from miner.syntax.lexicon import (
    DITRANSITIVES,
    EMBEDDERS,
    LINKING,
    NEGATION,
    OPENERS,
    REFUSING,
    STRONG_EMBEDDERS,
    UNSETTLED,
    WH_WORDS,
)
from miner.syntax.tokens import child, is_predicate, related, says, seek, skip, tagged


@kernel
def embedder(s: Array, start: int, end: int) -> int:
    """The word that embeds a bare WH-phrase as a question, or -1."""
    w = wh_word(s, start, end)
    before = embedder_before(s, start, wh_type(s, w) == WHY)
    noun = (
        tagged(s, before, tag.NOMINAL)
        and not says(s, before, STRONG_EMBEDDERS)
        and not is_denied(s, before - 3, before)
    )
    if noun and says(s, w, "which who whom whose when where") and seek(s, end, tag.FINITE, 1) < len(s):
        return -1  # a relative clause: "the reports which, he said, were false"
    return before if before >= 0 else embedder_after(s, start, end)


@kernel
def sluice_governor(s: Array, start: int, end: int) -> int:
    """The word that embeds a phrase that is known to be a sluice, or -1 if it is a question by itself."""
    governor = embedder(s, start, end)
    before = skip(s, start - 1, tag.QUOTE | tag.ADVERB, -1)
    if governor >= 0 or before < 0:
        return governor
    asks = tagged(s, seek(s, end, tag.FINAL, 1), tag.QUESTION)
    if says(s, before, "and or but nor") or (tagged(s, before, tag.COMMA) and not asks):
        return _governor_of_conjunct(s, before, asks)
    if tagged(s, before, tag.COLON | tag.COMMA | tag.DASH):  # "the *question* is: why?"
        before = skip(s, before - 1, tag.ADVERB, -1)
        governor = embedder_before(s, before + 1, False)
        return governor if says(s, governor, "question mystery issue") and governor < before else -1
    if says(s, before, OPENERS) or says(s, before, "mean") or tagged(s, before, tag.PUNCTUATION):
        return -1
    if tagged(s, skip(s, end, tag.QUOTE, 1), tag.QUESTION) and not tagged(s, before, tag.VERB):
        return -1
    verb = seek(s, before, tag.VERB | tag.BREAK, -1)  # "I don't *get* how", "here *is* why"
    return verb if tagged(s, verb, tag.VERB) else -1


@kernel
def _governor_of_conjunct(s: Array, joint: int, asks: bool) -> int:
    """That of an earlier question: "*asked* what he knew and when", "a *matter* of not if, but when"."""
    for i in range(joint - 1, -1, -1):
        is_question = says(s, i, WH_WORDS) or says(s, i, "whether") or (says(s, i, "if") and i >= joint - 8)
        if not is_question or says(s, i + 1, "so"):
            continue
        first = phrase_start(s, i)
        governor = embedder_before(s, first - 1 if says(s, first - 1, "not") else first, False)
        if governor >= 0:
            return governor
        verb = seek(s, first - 1, tag.VERB | tag.FINAL, -1)
        if verb >= 0 and not asks:
            return verb
    return -1


@kernel
def embedder_before(s: Array, start: int, any_verb: bool) -> int:
    """ "*know* why", "*figure* out why", "*tell* the jury why", "not *sure* as to why", "the *question* is why"."""
    i = skip(s, start - 1, tag.QUOTE, -1)
    if says(s, i, "to") and says(s, i - 1, "as"):
        i -= 2
    elif says(s, i, "about on upon over of at into"):
        i -= 1
    elif says(s, i, "is was remains becomes") and says(s, skip(s, i - 1, tag.ADVERB, -1), "question mystery issue"):
        return skip(s, i - 1, tag.ADVERB, -1)
    for _ in range(3):
        for_sure = says(s, i - 1, "for") and says(s, i, "sure certain")
        at_all = says(s, i - 1, "at") and says(s, i, "all")
        if for_sure or at_all:
            i -= 2
        elif not says(s, i, EMBEDDERS) and (tagged(s, i, tag.ADVERB | tag.PARTICLE) or says(s, i, "out down yet")):
            i -= 1
    if says(s, i, EMBEDDERS):
        return i
    for verb in range(i, max(i - 5, -1), -1):
        if verb < i and says(s, verb, DITRANSITIVES):
            return verb
        if verb < i and says(s, verb, "to") and says(s, verb - 1, EMBEDDERS):
            return verb - 1
        if not tagged(s, verb, tag.NOUN_PHRASE):
            break
    lexical = tagged(s, i, tag.VERB) and not says(s, i, LINKING) and not says(s, i, "be been s")
    return i if any_verb and lexical else -1


@kernel
def embedder_after(s: Array, start: int, end: int) -> int:
    """ "Why is *unclear*"; "How much, he wouldn't *say*"."""
    before = skip(s, start - 1, tag.QUOTE, -1)
    opens_clause = tagged(s, before, tag.EDGE | tag.COLON | tag.CONJUNCTION) or says(s, before, "though although yet")
    if not opens_clause or says(s, start, "whose"):
        return -1
    i = skip(s, end, tag.COMMA | tag.ADVERB, 1)
    stop = seek(s, i, tag.BREAK | tag.CONJUNCTION, 1)
    last = skip(s, stop - 1, tag.ADVERB | tag.QUOTE, -1)
    if last <= i or last - i > 7 or tagged(s, stop, tag.QUESTION):
        return -1
    if says(s, i, LINKING) and says(s, last, UNSETTLED):
        for j in range(i + 1, last):
            if tagged(s, j, tag.VERB) and not says(s, j, "be been remain"):
                return -1  # "what is driving them is a mystery"
        subject = says(s, start, "what who which") and end == start + 1  # "What is clear, though, is ..."
        return -1 if subject and (says(s, last, "matter question") or not tagged(s, stop, tag.FINAL)) else last
    topicalized = tagged(s, end, tag.COMMA) or says(s, i, "i we nobody") or says(s, i + 1, "one")
    if not (topicalized and says(s, last, EMBEDDERS)):
        return -1
    if seek(s, seek(s, i, tag.FINITE, 1) + 1, tag.FINITE, 1) < last:
        return -1  # "what we want does not matter"
    return last if is_denied(s, i, last) else -1


@kernel
def is_denied(s: Array, start: int, governor: int) -> bool:
    """Whether a word from `start` on negates the governor: "does*n't* know", "*nobody* knows", "*declined* to say"."""
    for i in range(start, governor):
        if says(s, i, NEGATION) or says(s, i, REFUSING):
            return True
    return False


@kernel
def overt_governor(s: Array, w: int, end: int) -> int:
    """The predicate of the phrase's own clause, or -1: "why she *left*", "the man who *called*", "why she is *sad*"."""
    attached = attached_predicate(s, w, end)
    return attached if attached >= 0 else _first_predicate(s, w + 1)


@kernel
def attached_predicate(s: Array, w: int, end: int) -> int:
    """The predicate to its right that the parser made a phrase depend on, or -1."""
    i = w
    while i >= w:
        if i > w and is_predicate(s, i) and (i >= end or tagged(s, i, tag.VERB)):
            return i
        clause = child(s, i, rel.RELATIVE_CLAUSE) if i == w else -1
        if clause > w:  # a free relative in Universal Dependencies: "what he said"
            return clause
        i = s[i].head
    return -1


@kernel
def _first_predicate(s: Array, i: int) -> int:
    """For a phrase attached to its left, in "some of whom *left*" or by a parser's mistake."""
    while not tagged(s, i, tag.FINAL | tag.COLON):
        if is_predicate(s, i):
            return i
        if related(s, i, rel.AUXILIARY | rel.COPULA) and s[i].head > i:
            return s[i].head
        i += 1
    return -1
