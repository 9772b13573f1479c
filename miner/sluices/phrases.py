"""The extent and type of the phrase around a WH-word. These rules go by words and tags, on which parsers agree."""

from miner.jit import Array, kernel
from miner.syntax import tag
from miner.syntax.lexicon import EMBEDDERS, INVERTING, PIED_PIPED, PRECISION, TAKES_ON, WH_WORDS
from miner.syntax.tokens import says, skip, tagged

WH_TYPES = ("why", "how", "how much", "how many", "how + adjective", "what", "which", "who", "whose", "when", "where")
WHY, HOW, HOW_MUCH, HOW_MANY, HOW_ADJECTIVE, WHAT, WHICH, WHO, WHOSE, WHEN, WHERE = range(len(WH_TYPES))


@kernel
def wh_type(s: Array, w: int) -> int:
    """The type of the phrase whose WH-word is at w."""
    if says(s, w, "how"):
        if says(s, w + 1, "much"):
            return HOW_MUCH
        if says(s, w + 1, "many"):
            return HOW_MANY
        if says(s, w + 1, "come"):
            return WHY
        return HOW_ADJECTIVE if _is_degree(s, w + 1) else HOW
    if says(s, w, "why"):
        return WHY
    if says(s, w, "which"):
        return WHICH
    if says(s, w, "who whom"):
        return WHO
    if says(s, w, "whose"):
        return WHOSE
    if says(s, w, "when"):
        return WHEN
    return WHERE if says(s, w, "where") else WHAT


@kernel
def _is_degree(s: Array, i: int) -> bool:
    """ "how *tall* he is" and "how *complicated*.", but not "how *young* people vote" or "how *exactly*"."""
    if says(s, i, "else exactly precisely specifically then yet not so now either though anymore about even ever just"):
        return False
    if tagged(s, i, tag.ADJECTIVE):
        return s[i - 1].head == i or not tagged(s, skip(s, i + 1, tag.ADJECTIVE, 1), tag.NOUN | tag.PLURAL)
    participle = tagged(s, i, tag.PARTICIPLE | tag.GERUND | tag.TENSED) and tagged(s, i + 1, tag.BREAK | tag.PRONOUN)
    return tagged(s, i, tag.ADVERB) or says(s, i, "long far") or (participle and not says(s, i, INVERTING))


@kernel
def phrase_start(s: Array, w: int) -> int:
    """ "*exactly* when", "*by* how much"; but "speculate on *who*" and "figure out *why*"."""
    start = w - says(s, w - 1, PRECISION)
    if says(s, start - 1, PIED_PIPED) and not _selects_preposition(s, start - 1, w):
        start -= 1
        start -= says(s, start - 1, PRECISION)
    return start


@kernel
def _selects_preposition(s: Array, p: int, w: int) -> bool:
    """Whether the preposition at p belongs to the word before it, and takes the whole question as its object."""
    if wh_type(s, w) in (WHY, HOW) or (says(s, p - 1, "as") and says(s, p, "to")):
        return True
    if says(s, p, "on upon over"):
        return says(s, p - 1, TAKES_ON)
    return says(s, p, "about of") and says(s, p - 1, EMBEDDERS) and not says(s, p - 1, "say said specify")


@kernel
def phrase_end(s: Array, w: int) -> int:
    """ "why *not*", "how *many more days*", "which *one of them*", "who *else*", "what *for*"."""
    kind, i = wh_type(s, w), w + 1
    if says(s, w, "how") and says(s, i, "so come"):
        return i + 1
    if kind == WHY:
        return i + says(s, i, "not")
    if kind == HOW_ADJECTIVE:
        i += 1
        while says(s, i, "and or") and _joins_degrees(s, i):
            i = skip(s, i + 1, tag.ADVERB, 1)
            i += tagged(s, i, tag.ADJECTIVE | tag.PARTICIPLE | tag.GERUND)
        if says(s, i, "a an") or says(s, i - 1, "few little"):
            return _nominal_end(s, i + says(s, i, "a an"))
        return i + (tagged(s, i, tag.ADJECTIVE | tag.PARTICLE) and tagged(s, i + 1, tag.BREAK))
    if kind in (HOW_MUCH, HOW_MANY):
        return _nominal_end(s, i + 1 + says(s, i + 1, "more less longer further farther sooner later earlier"))
    if says(s, i, "else"):
        return i + 1
    if says(s, i, "for with to from by about") and tagged(s, i + 1, tag.FINAL | tag.COMMA):
        return i + 1
    if kind == WHAT and (tagged(s, i, tag.NAME | tag.NUMBER) or says(s, i, "one")) and not tagged(s, i + 1, tag.BREAK):
        return i  # a subject, even if its verb is taken for a noun: "what *Ada* plans"
    return _nominal_end(s, i) if kind in (WHAT, WHICH, WHOSE) else i


@kernel
def _joins_degrees(s: Array, i: int) -> bool:
    """ "how wisely *and* quickly", but not "how big *and* left"."""
    after = i + 1
    if tagged(s, skip(s, after, tag.ADVERB, 1), tag.ADJECTIVE) or (
        tagged(s, after, tag.ADVERB) and tagged(s, i - 1, tag.ADVERB)
    ):
        return True
    return tagged(s, after, tag.PARTICIPLE | tag.GERUND) and tagged(s, after + 1, tag.PRONOUN | tag.DETERMINER)


@kernel
def _nominal_end(s: Array, i: int) -> int:
    while True:
        if says(s, i, "matters happens works counts hurts helps follows remains changes changed happened"):
            return i  # verbs that taggers take for nouns
        while tagged(s, i, tag.ADJECTIVE | tag.NUMBER) or (
            tagged(s, i + 1, tag.HYPHEN) and tagged(s, i + 2, tag.NOMINAL)
        ):
            i += 1 + tagged(s, i + 1, tag.HYPHEN)
        first = i
        i = skip(s, skip(s, i, tag.NAME, 1), tag.NOUN, 1)
        i += tagged(s, i, tag.PLURAL)
        if i == first and says(s, i - 1, "what which whose") and tagged(s, i, tag.BASE) and tagged(s, i + 1, tag.BREAK):
            return i + 1  # a noun taken for a verb: "which show."
        modified = i > first or tagged(s, i - 1, tag.NUMBER | tag.ADJECTIVE) and not says(s, i - 1, "much many")
        if modified and says(s, i, "and or") and tagged(s, skip(s, i + 1, tag.ADJECTIVE | tag.NUMBER, 1), tag.NOMINAL):
            i += 1
            continue
        if not says(s, i, "of") or says(s, i + 1, WH_WORDS) or tagged(s, i + 1, tag.BREAK):
            return i
        if tagged(s, i + 1, tag.PRONOUN):
            return i + 2
        i = skip(s, i + 1, tag.DETERMINER | tag.POSSESSIVE, 1)


@kernel
def wh_word(s: Array, start: int, end: int) -> int:
    """The first WH-word of a span, or its start if it has none."""
    for i in range(start, end):
        if says(s, i, WH_WORDS):
            return i
    return start
