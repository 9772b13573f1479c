"""This module finds the extent and type of a WH-phrase. It relies mostly on words and tags, on which parsers agree."""

from miner.jit import Array, kernel
from miner.syntax import tag
from miner.syntax.lexicon import EMBEDDERS, INVERTED_VERBS, PIED_PIPED, PRECISION, SWIPED, TAKES_ON, WH_WORDS
from miner.syntax.tokens import says, skip, tagged

WH_TYPES = ("why", "how", "how much", "how many", "how + adjective", "what", "which", "who", "whose", "when", "where")
WHY, HOW, HOW_MUCH, HOW_MANY, HOW_ADJECTIVE, WHAT, WHICH, WHO, WHOSE, WHEN, WHERE = range(len(WH_TYPES))
ADVERBS = (WHY, HOW, WHEN, WHERE)
_MODIFIER = tag.ADJECTIVE | tag.NUMBER


@kernel
def wh_type(s: Array, w: int) -> int:
    """Return the type of the phrase whose WH-word is at w, as an index into WH_TYPES."""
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
    """Recognize a degree word: "how *tall* he is", "how *odd*."; not "how *young* men vote" or "how *exactly*"."""
    if says(s, i, "else exactly precisely specifically then yet not so now either though anymore about even ever just"):
        return False
    if tagged(s, i, tag.ADJECTIVE):
        return s[i - 1].head == i or not tagged(s, skip(s, i + 1, tag.ADJECTIVE, 1), tag.NOUN | tag.PLURAL)
    is_participle = tagged(s, i, tag.PARTICIPLE | tag.GERUND | tag.TENSED) and tagged(s, i + 1, tag.BREAK | tag.PRONOUN)
    return tagged(s, i, tag.ADVERB) or says(s, i, "long far") or (is_participle and not says(s, i, INVERTED_VERBS))


@kernel
def phrase_start(s: Array, w: int) -> int:
    """Return the phrase's start: "*exactly* when", "*by* how much"; but "speculate on *who*", "find out *why*"."""
    start = w - 1 if says(s, w - 1, PRECISION) else w
    if not says(s, start - 1, PIED_PIPED) or _selects_preposition(s, start - 1, w):
        return start
    start -= 2 if says(s, start - 2, "out") and says(s, start - 1, "of") else 1
    return start - 1 if says(s, start - 1, PRECISION) else start


@kernel
def _selects_preposition(s: Array, p: int, w: int) -> bool:
    """Return whether the preposition at p belongs to the word before it, with the whole question as its object."""
    if wh_type(s, w) in (WHY, HOW) or (says(s, p - 1, "as") and says(s, p, "to")):
        return True
    if says(s, p, "on upon over"):
        return says(s, p - 1, TAKES_ON)
    if says(s, p, "of"):  # "no idea of what", but "does not know *of* what"
        return says(s, p - 1, EMBEDDERS) and (not tagged(s, p - 1, tag.VERB) or says(s, p - 1, "think thinking"))
    return says(s, p, "about") and says(s, p - 1, EMBEDDERS) and not says(s, p - 1, "say said specify")


@kernel
def phrase_end(s: Array, w: int) -> int:
    """Return where the phrase ends: "why *not*", "how *many more days*", "which *one of them*", "what *for*"."""
    wh, i = wh_type(s, w), w + 1
    if says(s, w, "how") and says(s, i, "so come"):
        return i + 1
    if wh == WHY:
        return i + 1 if says(s, i, "not") or (says(s, i, "so") and tagged(s, i + 1, tag.BREAK)) else i
    if wh == HOW_ADJECTIVE:
        return _degree_end(s, i + 1)
    if wh in (HOW_MUCH, HOW_MANY):
        is_comparative = says(s, i + 1, "more less longer further farther sooner later earlier")
        return _nominal_end(s, i + 2 if is_comparative else i + 1)
    if says(s, i, "else"):
        return i + 1
    preposition = after_emphasis(s, w)
    if says(s, preposition, SWIPED) and tagged(s, preposition + 1, tag.FINAL | tag.COMMA):
        return preposition + 1
    if wh == WHAT and (tagged(s, i, tag.NAME | tag.NUMBER) or says(s, i, "one")) and not tagged(s, i + 1, tag.BREAK):
        return i  # a subject, even if its verb is taken for a noun: "what *Ada* plans"
    return _nominal_end(s, i) if wh in (WHAT, WHICH, WHOSE) else i


@kernel
def after_emphasis(s: Array, w: int) -> int:
    """Return where a swiped preposition would stand: "what *for*", "what the hell *for*", "who exactly *with*"."""
    if says(s, w + 1, "the on") and says(s, w + 2, "hell heck devil fuck earth"):
        return w + 3
    return w + 2 if says(s, w + 1, "exactly") else w + 1


@kernel
def _degree_end(s: Array, i: int) -> int:
    """Return the end of what follows the adjective: "how big *and ugly*", "how big *a house*", "how far *off*"."""
    while says(s, i, "and or") and _joins_degrees(s, i):
        i = skip(s, i + 1, tag.ADVERB, 1)
        if tagged(s, i, tag.ADJECTIVE | tag.PARTICIPLE | tag.GERUND):
            i += 1
    if says(s, i, "a an"):
        return _nominal_end(s, i + 1)
    if says(s, i - 1, "few little"):
        return _nominal_end(s, i)
    is_complement = tagged(s, i, tag.ADJECTIVE | tag.PARTICLE) or says(s, i, "away off back up down ahead apart ago")
    return i + 1 if is_complement and tagged(s, i + 1, tag.BREAK) else i


@kernel
def _joins_degrees(s: Array, i: int) -> bool:
    """Return whether the conjunction joins two degree words: "how wisely *and* quickly", not "how big *and* left"."""
    joins_adjective = tagged(s, skip(s, i + 1, tag.ADVERB, 1), tag.ADJECTIVE)
    joins_adverbs = tagged(s, i - 1, tag.ADVERB) and tagged(s, i + 1, tag.ADVERB)
    joins_participle = tagged(s, i + 1, tag.PARTICIPLE | tag.GERUND) and tagged(s, i + 2, tag.PRONOUN | tag.DETERMINER)
    return joins_adjective or joins_adverbs or joins_participle


@kernel
def _nominal_end(s: Array, i: int) -> int:
    """Return the end of the nominal that starts at i: "which *old cars and vans*", "how many *of the shops*"."""
    while True:
        if says(s, i, "matters happens works counts hurts helps follows remains changes changed happened"):
            return i  # verbs that taggers take for nouns
        noun_start = _modifiers_end(s, i)
        i = skip(s, skip(s, noun_start, tag.NAME, 1), tag.NOUN, 1)
        if tagged(s, i, tag.PLURAL):
            i += 1
        lacks_noun = i == noun_start and says(s, i - 1, "what which whose")
        if lacks_noun and tagged(s, i, tag.BASE) and tagged(s, i + 1, tag.BREAK):
            return i + 1  # a noun taken for a verb: "which show."
        can_conjoin = i > noun_start or (tagged(s, i - 1, _MODIFIER) and not says(s, i - 1, "much many"))
        if can_conjoin and says(s, i, "and or") and tagged(s, skip(s, i + 1, _MODIFIER, 1), tag.NOMINAL):
            i += 1
            continue
        if not says(s, i, "of") or says(s, i + 1, WH_WORDS) or tagged(s, i + 1, tag.BREAK):
            return i
        if tagged(s, i + 1, tag.PRONOUN):
            return i + 2
        i = skip(s, i + 1, tag.DETERMINER | tag.POSSESSIVE, 1)


@kernel
def _modifiers_end(s: Array, i: int) -> int:
    """Return the end of the modifiers that start at i: "which *two old* cars", "which *mid -* size cars"."""
    while True:
        is_hyphenated = tagged(s, i + 1, tag.HYPHEN)
        if not (tagged(s, i, _MODIFIER) or (is_hyphenated and tagged(s, i + 2, tag.NOMINAL))):
            return i
        i += 2 if is_hyphenated else 1


@kernel
def wh_word(s: Array, start: int, end: int) -> int:
    """Return the index of a span's first WH-word, or the span's start if it has none."""
    for i in range(start, end):
        if says(s, i, WH_WORDS):
            return i
    return start
