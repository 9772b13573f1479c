"""Whether a clause follows a WH-phrase. Parsers rarely know ellipsis, so this goes by words and tags."""

from miner.detection.governors import attached_predicate, is_denied
from miner.detection.phrases import HOW, WHEN, WHERE, WHY, phrase_end, phrase_start, wh_type
from miner.jit import Array, kernel
from miner.syntax import tag
from miner.syntax.lexicon import REPORTING, SUBORDINATORS, WH_WORDS
from miner.syntax.tokens import says, seek, skip, tagged


@kernel
def last_conjunct(s: Array, w: int, end: int) -> tuple[int, int]:
    """The word and end of the last phrase in "when, where or *how*" or "when or *if*", given those of the first."""
    while _next_conjunct(s, end) >= 0:
        w = _next_conjunct(s, end)
        end = phrase_end(s, w) if says(s, w, WH_WORDS) else w + 1
    return w, end


@kernel
def _next_conjunct(s: Array, end: int) -> int:
    i = end + 1 if tagged(s, end, tag.COMMA | tag.DASH) else end
    joined = says(s, i, "and or nor") or (says(s, i, "but") and says(s, end - 2, "not"))
    if joined:
        i += 1
    if says(s, i, "even"):
        i += 1
    if i == end:
        return -1
    if joined and says(s, i, "if whether"):
        return i
    start = i + 1 if says(s, i, "out") else i  # "out of what"
    for w in range(i, i + 4):
        if says(s, w, WH_WORDS) and phrase_start(s, w) == start:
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


@kernel
def awaits_clause(s: Array, end: int, last: int, last_end: int) -> bool:
    """Whether a list of phrases cannot stop where it does: "when *or if*", "how, or why*, it happened*"."""
    if says(s, last, "if whether"):
        return not tagged(s, last_end, tag.FINAL)
    set_off = tagged(s, end, tag.COMMA) and tagged(s, last_end, tag.COMMA)
    return set_off and tagged(s, last_end + 1, tag.NOUN_PHRASE | tag.FINITE) and _resumes(s, last_end, tag.COMMA)


@kernel
def is_bare(s: Array, w: int, end: int, governor: int) -> bool:
    """Whether the phrase that ends at `end` goes without a clause. `governor` is its embedder, or -1."""
    if tagged(s, end, tag.CLOSE) and seek(s, end, tag.OPEN, -1) < 0:
        end += 1  # the bracket opens inside a token: "which one(s) he took"
    i = skip(s, end, tag.QUOTE, 1)
    if governor >= 0 and _clause_is_delayed(s, w, end, governor):
        return False
    if says(s, i, "because until though although except since"):
        return governor >= 0 and not _resumes(s, i, tag.COMMA)
    if tagged(s, i, tag.CONJUNCTION) and not says(s, i, "both either neither yet"):
        return governor >= 0 and not (says(s, end - 1, "much many") and says(s, i + 1, "little few"))
    if i > end and says(s, end, "'' ”") and tagged(s, i, tag.TO | tag.PREPOSITION) and not tagged(s, i + 1, tag.VERB):
        return governor >= 0
    if tagged(s, i, tag.ADVERB) or says(s, i, "yet either") or (tagged(s, i, tag.PREPOSITION) and _takes_tail(s, w)):
        if says(s, i, "to") and _is_infinitive(s, i):
            return False
        stop = _tail_end(s, i)  # "explain why not *by Friday*", "don't know when *yet*"
        if seek(s, i, tag.VERB, 1) < stop or tagged(s, skip(s, i, tag.ADVERB, 1), tag.NOUN_PHRASE):
            return False
        i = stop
    if tagged(s, i, tag.FINAL | tag.COLON | tag.CLOSE | tag.CONJUNCTION) or (i > end and says(s, i, "because")):
        omission = says(s, i, "... …") and tagged(s, i + 1, tag.VERB | tag.NOUN_PHRASE)
        return not omission or _is_doubted(s, governor)
    if tagged(s, i, tag.COMMA | tag.DASH | tag.OPEN) or says(s, i, "-"):
        if says(s, i + 1, "if") and says(s, i + 2, "any anything anyone anybody ever at"):
            return governor >= 0 and not _resumes(s, i + 1, tag.COMMA | tag.DASH)
        if governor < 0 or _is_subject(s, w, governor, i) or (_is_brief(s, i) and _is_interruption(s, i)):
            return False
        return _ends_own_clause(s, governor, i) or not (
            _is_interruption(s, i) or _is_pause(s, governor, i) or _is_attached_beyond(s, w, end, governor, i)
        )
    return False


@kernel
def _is_doubted(s: Array, governor: int) -> bool:
    """ "I do*n't* know" and "*hard* to say", which make a sluice likelier than "I know" does."""
    hard = says(s, governor - 1, "to") and says(s, governor - 2, "hard difficult tough early soon")
    return hard or is_denied(s, seek(s, governor, tag.BREAK, -1), governor)


@kernel
def _clause_is_delayed(s: Array, w: int, end: int, governor: int) -> bool:
    """A list or an adjunct before the clause: "shows what cars*, vans and bikes* cost", "recall how *in May* ..."."""
    if _is_doubted(s, governor):
        return False
    joined = tagged(s, end, tag.HYPHEN | tag.OPEN) or says(s, end, "and or nor")
    joined |= tagged(s, end, tag.COMMA) and says(s, end + 1, "and or") and not tagged(s, end + 2, tag.PRONOUN)
    listed = tagged(s, end, tag.COMMA) and tagged(s, end + 1, (tag.NOUN_PHRASE & ~tag.PRONOUN) | tag.GERUND)
    listed = listed and not _ends_own_clause(s, governor, end)
    adjunct = tagged(s, end, tag.PREPOSITION) and not says(s, end, SUBORDINATORS) and not says(s, end, "by")
    if tagged(s, end, tag.COMMA) and says(s, end + 1, "though although") and wh_type(s, w) != WHY:
        return _resumes(s, end + 1, tag.COMMA)
    if end > w + 1 and wh_type(s, w) != WHY and (joined or listed or adjunct):
        verb = seek(s, end + 1, tag.VERB | tag.FINAL, 1)
        return tagged(s, verb, tag.VERB) and not says(s, verb, REPORTING)
    verb = seek(s, end, tag.FINITE | tag.FINAL | tag.QUOTE, 1)
    return adjunct and tagged(s, verb, tag.FINITE) and not says(s, verb, REPORTING)


@kernel
def _is_infinitive(s: Array, to: int) -> bool:
    """Whatever the verb's tag: "how *to*.", "which way *to* duck", but not "how much *to* each of them"."""
    if _tail_end(s, to) <= to + 2:
        return not tagged(s, to + 1, tag.NAME | tag.PRONOUN | tag.WH)
    return tagged(s, to + 1, tag.NOUN)


@kernel
def _takes_tail(s: Array, w: int) -> bool:
    """After "when" or "where", a prepositional phrase is a clause of its own: "when in doubt"."""
    return wh_type(s, w) not in (WHEN, WHERE) and not says(s, w + 1, "about if")


@kernel
def _tail_end(s: Array, i: int) -> int:
    while not tagged(s, i, tag.BREAK) and not says(s, i, "but because"):
        i += 1
    return i


@kernel
def _is_subject(s: Array, w: int, governor: int, mark: int) -> bool:
    """A verb comes straight after an aside: "decide which of them, Ada or Ben, *lied*".

    In "Someone, I forget who, Ada or Ben, left", the verb has another subject.
    """
    if wh_type(s, w) in (WHY, HOW, WHEN, WHERE) or tagged(s, seek(s, governor, tag.BREAK, -1), tag.COMMA | tag.DASH):
        return False
    close = seek(s, mark + 1, tag.BREAK, 1)
    verb = skip(s, close + 1, tag.ADVERB, 1)
    paired = tagged(s, mark, tag.COMMA) and tagged(s, close, tag.COMMA) and not says(s, mark + 1, "but '' ”")
    return paired and tagged(s, verb, tag.FINITE) and not says(s, verb, REPORTING)


@kernel
def _is_brief(s: Array, mark: int) -> bool:
    """An aside that cannot be the main clause of "If he knew why ...": a bracket, or "*, then,*"."""
    return tagged(s, mark, tag.OPEN) or (tagged(s, mark + 1, tag.ADVERB) and tagged(s, mark + 2, tag.COMMA))


@kernel
def _ends_own_clause(s: Array, governor: int, mark: int) -> bool:
    """The mark closes a clause that cannot go on: "To see why*,* look"; "-- he won't say how much *--*"."""
    before = seek(s, governor, tag.BREAK, -1)
    if tagged(s, before, tag.DASH) and tagged(s, mark, tag.DASH):
        return True
    first = skip(s, before + 1, tag.QUOTE | tag.CONJUNCTION, 1)
    for i in range(max(first, governor - 5), governor):
        if says(s, i, "when if"):
            return True
    opens = tagged(s, before, ~tag.COMMA) or says(s, first, "though although")
    return opens and (
        says(s, first, "to asked without though although while")
        or (says(s, first, SUBORDINATORS) and governor - first < 7)
    )


@kernel
def _is_attached_beyond(s: Array, w: int, end: int, governor: int, mark: int) -> bool:
    """The parser joins the phrase to a verb past a list or aside: "which of them, if asked, *left*".

    It does so to many a lone WH-word that is a sluice, so there an adjunct must follow and the governor be positive.
    """
    verb = attached_predicate(s, w, end)
    if verb < mark or says(s, verb, REPORTING) or tagged(s, mark + 1, tag.QUOTE | tag.PRONOUN):
        return False
    adjunct = tagged(s, mark + 1, tag.PREPOSITION | tag.ADVERB) and not says(s, mark + 1, "if so for to since except")
    if end == w + 1 and (_is_doubted(s, governor) or not adjunct):
        return False
    for i in range(mark, verb):
        if says(s, i, "but because though although"):
            return False
    return True


@kernel
def _is_pause(s: Array, governor: int, mark: int) -> bool:
    """Transcripts mark pauses and broken-off speech: "let's see how many*,* I can fit"; "we'll see how *--*".

    Only a negated governor outweighs them: "I don't know why, they just left".
    """
    if _is_doubted(s, governor):
        return False
    if mark + 1 == len(s):
        return True
    verb = seek(s, mark + 1, tag.FINITE | tag.BREAK, 1)
    subject = tagged(s, mark + 1, tag.NOUN_PHRASE) or says(s, mark + 1, "what")
    clause = subject and tagged(s, verb, tag.FINITE) and not says(s, verb, REPORTING)
    return tagged(s, mark, tag.COMMA) and clause


@kernel
def _is_interruption(s: Array, mark: int) -> bool:
    """An aside between the phrase and its clause: "explains why*, after all that,* he left"."""
    i = mark + 1
    if tagged(s, mark, tag.OPEN):  # editors also put the clause itself in brackets
        close = seek(s, i, tag.CLOSE, 1)
        return seek(s, i, tag.FINITE, 1) < close or not tagged(s, close + 1, tag.BREAK | tag.QUOTE | tag.CONJUNCTION)
    closer = tag.COMMA if tagged(s, mark, tag.COMMA) else tag.DASH | tag.HYPHEN
    if says(s, i, "because though although except maybe perhaps but yet so") and closer == tag.COMMA:
        return False
    aside = tag.PREPOSITION | tag.TO | tag.GERUND | tag.PARTICIPLE | tag.ADVERB | tag.NUMBER | tag.ADJECTIVE
    opens_aside = tagged(s, i, aside) or says(s, i, "when a an") or closer != tag.COMMA
    return opens_aside and _resumes(s, i, closer)


@kernel
def _resumes(s: Array, i: int, closer: int) -> bool:
    """Whether a clause follows the end of an aside that starts at i."""
    while True:
        i = seek(s, i, closer | tag.FINAL | tag.COLON, 1)
        if not tagged(s, i, closer) or tagged(s, i + 1, tag.CONJUNCTION) or says(s, i + 1, "'' ” because"):
            return False
        i += 1
        stop = seek(s, i, tag.BREAK & ~(tag.OPEN | tag.CLOSE), 1)
        verb = seek(s, i, tag.FINITE | tag.BASE | tag.WH, 1)
        if verb < stop and not tagged(s, verb, tag.WH):
            return not (says(s, verb, REPORTING) and (verb == i or verb == stop - 1))
