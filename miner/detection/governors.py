"""This module finds a WH-phrase's governor: the word that embeds it, or the predicate of its clause."""

from miner.detection.phrases import WHY, phrase_start, wh_type, wh_word
from miner.jit import Array, kernel
from miner.syntax import lexicon, rel, tag
from miner.syntax.codes import words
from miner.syntax.sentences import Sentence
from miner.syntax.tokens import child, is_predicate, related, says, seek, skip, tagged
from miner.syntax.verbs import inflected

_TAKES_OUT = words(inflected("find figure work") + " make made")
# Each of these is the number of tokens that a rule looks across.
_NEGATION_REACH = 3  # from a noun back to its negation: "*no* very good word"
_IF_REACH = 8  # from a conjunction back to an "if" that opens a question
_VERB_REACH = 5  # back over an indirect object to its verb
_FRONTED_REACH = 10  # from a fronted sluice to its governor
_CLAUSE_REACH = 7  # from the first to the last word of the clause after a fronted phrase


@kernel
def embedder(s: Array, start: int, end: int) -> int:
    """Return the word that embeds a bare WH-phrase as a question, or -1."""
    w = wh_word(s, start, end)
    before = embedder_before(s, start, wh_type(s, w) == WHY)
    is_weak_noun = tagged(s, before, tag.NOMINAL) and not says(s, before, lexicon.STRONG_EMBEDDERS)
    is_head_noun = is_weak_noun and not is_denied(s, before - _NEGATION_REACH, before)
    if is_head_noun and says(s, w, "which who whom whose when where") and seek(s, end, tag.FINITE, 1) < len(s):
        return -1  # a relative clause: "the reports which, he said, were false"
    return before if before >= 0 else embedder_after(s, start, end)


@kernel
def sluice_governor(s: Array, start: int, end: int) -> int:
    """Return the word that embeds a phrase that is known to be a sluice, or -1 if it is a root question."""
    if _is_direct_question(s, start, end):
        return -1
    governor = embedder(s, start, end)
    if governor >= 0:
        return governor
    before = skip(s, start - 1, tag.QUOTE | tag.ADVERB, -1)
    is_asked = tagged(s, seek(s, end, tag.FINAL, 1), tag.QUESTION)
    opens_clause = tagged(s, before, tag.BREAK | tag.CONJUNCTION) or says(s, before, "though although")
    if opens_clause and not is_asked and _governor_after(s, end) >= 0:
        return _governor_after(s, end)
    if before < 0:
        return -1
    if says(s, before, "and or but nor if &") or (tagged(s, before, tag.COMMA) and not is_asked):
        return _governor_of_conjunct(s, before, is_asked)
    if tagged(s, before, tag.COLON | tag.COMMA | tag.DASH):  # "the *question* is: why?"
        before = skip(s, before - 1, tag.ADVERB, -1)
        governor = embedder_before(s, before + 1, False)
        return governor if says(s, governor, "question mystery issue") and governor < before else -1
    if says(s, before, lexicon.OPENERS) or says(s, before, "mean") or tagged(s, before, tag.PUNCTUATION):
        return -1
    if tagged(s, skip(s, end, tag.QUOTE, 1), tag.QUESTION) and not tagged(
        s, before, tag.VERB | tag.PREPOSITION | tag.TO
    ):
        return -1
    return _unlisted_governor(s, before)


def governor_name(sentence: Sentence, governor: int) -> str:
    """Return a governor's lemma, with the word that belongs to it: "find out", "as to"."""
    particle = particle_of(sentence.tokens, governor)
    return " ".join(map(sentence.lemma, sorted({governor, particle} - {-1})))


@kernel
def particle_of(s: Array, governor: int) -> int:
    """Return the particle of "find *out*" or "write it *down*", the "*as*" of "as to", or -1."""
    if says(s, governor, "to"):
        return governor - 1 if says(s, governor - 1, "as") else -1
    i = governor + 2 if says(s, governor + 1, "it") else governor + 1
    is_preposition = says(s, i + 1, "of to") and not says(s, governor, _TAKES_OUT)  # "know *out of* what"
    return i if says(s, i, "out down up") and not is_preposition and not tagged(s, governor, tag.ADJECTIVE) else -1


@kernel
def _is_direct_question(s: Array, start: int, end: int) -> bool:
    """Recognize a root sluice after a word that could embed it: 'I asked "*why*?"', "sure *why not*"."""
    before = skip(s, start - 1, tag.QUOTE, -1)
    if before < start - 1 and tagged(s, end, tag.QUESTION):
        return not says(s, before, "is was of question")
    if says(s, before, "cause 'cause cuz pray wait wtf") and not says(s, before - 1, "show the"):
        return True
    is_why_not = says(s, start, "why") and says(s, start + 1, "not")
    is_quoting = says(s, before, "sure said says figured thought decided")
    return is_why_not and is_quoting and not is_denied(s, before - _NEGATION_REACH, before)


@kernel
def _governor_after(s: Array, end: int) -> int:
    """Return the later word that leaves a fronted sluice open, or -1: "When, I couldn't *tell* you"."""
    first = skip(s, end, tag.COMMA, 1)
    for i in range(first, min(seek(s, first, tag.BREAK | tag.CONJUNCTION, 1), first + _FRONTED_REACH)):
        is_open = says(s, i, lexicon.UNSETTLED) or says(s, i, "depend depends knows")
        if is_open or (says(s, i, lexicon.EMBEDDERS) and (is_denied(s, first, i) or tagged(s, i, tag.PARTICIPLE))):
            return i
    return -1


@kernel
def _unlisted_governor(s: Array, before: int) -> int:
    """Return the governor that ends at `before`, or -1: "I don't *get* how", "here *is* why", "*insight* into why"."""
    if says(s, before, "about on upon over of into to"):
        head = before - 2 if says(s, before - 1, "as") else before - 1
        if tagged(s, head - 1, tag.POSSESSIVE) or (head < before - 1 and tagged(s, head, tag.PARTICLE | tag.PRONOUN)):
            return before  # In "racking her brain *as to* why", only the preposition takes a question.
        if tagged(s, head, tag.NOMINAL | tag.ADJECTIVE):
            return head
    verb = seek(s, before, tag.VERB | tag.BREAK, -1)
    return verb if tagged(s, verb, tag.VERB) else -1


@kernel
def _governor_of_conjunct(s: Array, conjunction: int, is_asked: bool) -> int:
    """Find an earlier question's governor: "*asked* what he knew and when", "a *matter* of not if, but when"."""
    for i in range(conjunction - 1, -1, -1):
        is_near_if = says(s, i, "if") and i >= conjunction - _IF_REACH
        is_question = says(s, i, lexicon.WH_WORDS) or says(s, i, "whether") or is_near_if
        if not is_question or says(s, i + 1, "so"):
            continue
        first = phrase_start(s, i)
        governor = embedder_before(s, first - 1 if says(s, first - 1, "not") else first, False)
        if governor >= 0:
            return governor
        governor = max(_unlisted_governor(s, first - 1), seek(s, first - 1, tag.VERB | tag.FINAL, -1))
        if governor >= 0 and not is_asked:
            return governor
    is_why_not = says(s, conjunction + 1, "why") and says(s, conjunction + 2, "not")  # "I think I'll go, and why not!"
    for i in range(conjunction - 1, -1, -1):  # "It *says* that someone won, but not who."
        if says(s, i, lexicon.EMBEDDERS) and tagged(s, i, tag.VERB) and not (is_asked or is_why_not):
            return i
    return -1


@kernel
def embedder_before(s: Array, start: int, any_verb: bool) -> int:
    """Return the embedder left of a phrase, or -1: "*know* why". With `any_verb`, any lexical verb will do."""
    i = skip(s, start - 1, tag.QUOTE, -1)
    if says(s, i, "to") and says(s, i - 1, "as"):  # "not *sure* as to why"
        i -= 2
    elif says(s, i, "about on upon over of at into"):
        i -= 1
    elif says(s, i, "is was remains becomes") and says(s, skip(s, i - 1, tag.ADVERB, -1), "question mystery issue"):
        return skip(s, i - 1, tag.ADVERB, -1)  # "the *question* is why"
    for _ in range(3):  # Pass over up to three adverbials: "*figure* out why", "*know* for sure why".
        for_sure = says(s, i - 1, "for") and says(s, i, "sure certain")
        at_all = says(s, i - 1, "at") and says(s, i, "all")
        is_adverb = tagged(s, i, tag.ADVERB | tag.PARTICLE) or says(s, i, "out down yet offhand")
        if for_sure or at_all:
            i -= 2
        elif is_adverb and not says(s, i, lexicon.EMBEDDERS):
            i -= 1
    if says(s, i, lexicon.EMBEDDERS):
        return i
    for verb in range(i, max(i - _VERB_REACH, -1), -1):
        if verb < i and says(s, verb, lexicon.DITRANSITIVES):  # "*tell* the jury why"
            return verb
        if verb < i and says(s, verb, "to") and says(s, verb - 1, lexicon.EMBEDDERS):
            return verb - 1
        if not tagged(s, verb, tag.NOUN_PHRASE):
            break
    is_lexical = tagged(s, i, tag.VERB) and not says(s, i, lexicon.LINKING) and not says(s, i, "be been s")
    return i if any_verb and is_lexical else -1


@kernel
def embedder_after(s: Array, start: int, end: int) -> int:
    """Return the word that embeds a fronted phrase, or -1: "Why is *unclear*", "How much, he wouldn't *say*"."""
    before = skip(s, start - 1, tag.QUOTE, -1)
    opens_clause = tagged(s, before, tag.EDGE | tag.COLON | tag.CONJUNCTION) or says(s, before, "though although yet")
    if not opens_clause or says(s, start, "whose"):
        return -1
    i = skip(s, end, tag.COMMA | tag.ADVERB, 1)
    stop = seek(s, i, tag.BREAK | tag.CONJUNCTION, 1)
    last = skip(s, stop - 1, tag.ADVERB | tag.QUOTE, -1)
    if last <= i or last - i > _CLAUSE_REACH or tagged(s, stop, tag.QUESTION):
        return -1
    if says(s, i, lexicon.LINKING) and says(s, last, lexicon.UNSETTLED):
        for j in range(i + 1, last):
            if tagged(s, j, tag.VERB) and not says(s, j, "be been remain"):
                return -1  # "what is driving them is a mystery"
        is_subject = says(s, start, "what who which") and end == start + 1  # "What is clear, though, is ..."
        return -1 if is_subject and (says(s, last, "matter question") or not tagged(s, stop, tag.FINAL)) else last
    is_topicalized = tagged(s, end, tag.COMMA) or says(s, i, "i we nobody") or says(s, i + 1, "one")
    if not (is_topicalized and says(s, last, lexicon.EMBEDDERS)):
        return -1
    if seek(s, seek(s, i, tag.FINITE, 1) + 1, tag.FINITE, 1) < last:
        return -1  # "what we want does not matter"
    return last if is_denied(s, i, last) else -1


@kernel
def is_denied(s: Array, start: int, governor: int) -> bool:
    """Look for negation between `start` and the governor: "does*n't* know", "*nobody* knows", "*declined* to say"."""
    for i in range(start, governor):
        if says(s, i, lexicon.NEGATION) or says(s, i, lexicon.REFUSING):
            return True
    return False


@kernel
def overt_predicate(s: Array, w: int, end: int) -> int:
    """Return the predicate of the phrase's clause, or -1: "why she *left*", "men who *call*", "why she is *sad*"."""
    attached = attached_predicate(s, w, end)
    return attached if attached >= 0 else _first_predicate(s, w + 1)


@kernel
def attached_predicate(s: Array, w: int, end: int) -> int:
    """Return the predicate to the right of a phrase that the parser made it depend on, or -1."""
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
    """Return the next predicate or -1, for a phrase attached to its left, as in "some of whom *left*" or by mistake."""
    while not tagged(s, i, tag.FINAL | tag.COLON):
        if is_predicate(s, i):
            return i
        if related(s, i, rel.AUXILIARY | rel.COPULA) and s[i].head > i:
            return s[i].head
        i += 1
    return -1
