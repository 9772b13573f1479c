"""This module finds the extent and type of a WH-phrase. It relies mostly on words and tags, on which parsers agree."""

from miner.jit import Array, kernel
from miner.syntax import tag
from miner.syntax.lexicon import (
    CHAT_ENDINGS,
    DITRANSITIVES,
    EMBEDDERS,
    INVERTED_VERBS,
    NEEDS_NO_PREPOSITION,
    OPENERS,
    PIED_PIPED,
    PRECISION,
    SWIPED,
    TAKES_ON,
    WH_WORDS,
)
from miner.syntax.tokens import says, seek, skip, tagged

WH_TYPES = ("why", "how", "how much", "how many", "how + adjective", "what", "which", "who", "whose", "when", "where")
WHY, HOW, HOW_MUCH, HOW_MANY, HOW_ADJECTIVE, WHAT, WHICH, WHO, WHOSE, WHEN, WHERE = range(len(WH_TYPES))
ADVERBS = (WHY, HOW, WHEN, WHERE)
DEGREES = (HOW_MUCH, HOW_MANY, HOW_ADJECTIVE)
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
    if says(s, i, CHAT_ENDINGS):
        return False
    if tagged(s, i, tag.ADJECTIVE):
        return s[i - 1].head == i or not tagged(s, skip(s, i + 1, tag.ADJECTIVE, 1), tag.NOUN | tag.PLURAL)
    is_participle = tagged(s, i, tag.PARTICIPLE | tag.GERUND | tag.TENSED) and tagged(s, i + 1, tag.BREAK | tag.PRONOUN)
    return tagged(s, i, tag.ADVERB) or says(s, i, "long far near") or (is_participle and not says(s, i, INVERTED_VERBS))


@kernel
def phrase_start(s: Array, w: int) -> int:
    """Return the phrase's start: "*exactly* when", "*by* how much"; but "speculate on *who*", "find out *why*"."""
    start = w - 1 if says(s, w - 1, PRECISION) else w
    if not says(s, start - 1, PIED_PIPED) or _selects_preposition(s, start - 1, w):
        return start
    is_complex = says(s, start - 2, "according compared") or (says(s, start - 2, "out as") and says(s, start - 1, "of"))
    start -= 2 if is_complex else 1
    return start - 1 if says(s, start - 1, PRECISION) else start


@kernel
def _selects_preposition(s: Array, p: int, w: int) -> bool:
    """Return whether the preposition at p belongs to the word before it, with the whole question as its object."""
    if wh_type(s, w) in (WHY, HOW) or (says(s, p - 1, "as") and says(s, p, "to")):
        return True
    if says(s, p, "like"):  # a filler in "like how much?"
        return says(s, w, "how when where")
    if not says(s, p, "on upon over of about") or says(s, w, "whom"):
        return False
    head = p - 1 if says(s, p - 1, EMBEDDERS) or says(s, p - 1, "not") else skip(s, p - 1, tag.ADVERB, -1)
    return _embedder_selects(s, head, p, w) if says(s, head, EMBEDDERS) else _other_word_selects(s, head, p)


@kernel
def _embedder_selects(s: Array, head: int, p: int, w: int) -> bool:
    """Accept "*comment* on who" and "no *idea* of which", but not "don't *know* about what"."""
    if says(s, head, TAKES_ON) and tagged(s, head, tag.VERB):
        return not says(s, p, "of")
    if says(s, head, NEEDS_NO_PREPOSITION) or _repeats_preposition(s, p):
        return False
    if says(s, p, "on upon over"):
        return says(s, head, TAKES_ON)
    if says(s, head, "sure unsure idea clue") and says(s, w, "what") and tagged(s, w + 1, tag.BREAK):
        return False
    return says(s, p, "about") or not tagged(s, head, tag.VERB) or says(s, head, "think thinking")


@kernel
def _other_word_selects(s: Array, head: int, p: int) -> bool:
    """Accept "*cagey* about who" and "no *account* of which", but not "tell *reporters* on what grounds"."""
    verb = skip(s, head, tag.NOUN_PHRASE, -1)
    if says(s, verb, DITRANSITIVES) or says(s, head, OPENERS):
        return False
    is_head = tagged(s, head, tag.NOMINAL | tag.ADJECTIVE | tag.VERB)
    return is_head and (not says(s, p, "of") or says(s, head, "account sense"))


@kernel
def _repeats_preposition(s: Array, p: int) -> bool:
    """Return whether a bare phrase repeats a preposition: "It is *on* a track; it's unclear *on* which"."""
    if says(s, p, "of") or tagged(s, seek(s, p, tag.FINITE | tag.BREAK, 1), tag.FINITE):
        return False
    for i in range(seek(s, p, tag.BREAK | tag.CONJUNCTION, -1)):
        if s[i].word == s[p].word and not says(s, i - 1, EMBEDDERS):
            return True
    return False


@kernel
def phrase_end(s: Array, w: int) -> int:
    """Return where the phrase ends: "why *not*", "how *many more days*", "which *one of them*", "what *for*"."""
    wh, i = wh_type(s, w), w + 1
    if says(s, w, "how") and says(s, i, "so come"):
        return i + 1
    if wh == WHY:
        if says(s, after_emphasis(s, w), "not"):
            return after_emphasis(s, w) + 1
        return i + 1 if says(s, i, "so") and tagged(s, i + 1, tag.BREAK) else i
    if wh == HOW_ADJECTIVE:
        return _degree_end(s, i + 1)
    if wh in (HOW_MUCH, HOW_MANY):
        is_comparative = says(s, i + 1, "more less longer further farther sooner later earlier")
        is_comparative |= tagged(s, i + 1, tag.ADVERB) and says(s, i + 1, "faster slower harder better worse closer")
        return _nominal_end(s, i + 2 if is_comparative else i + 1)
    if says(s, i, "else"):
        return i + 1
    preposition = after_emphasis(s, w)
    if says(s, preposition, SWIPED) and _ends_utterance(s, preposition + 1):
        return preposition + 1
    if wh == WHAT and (tagged(s, i, tag.NAME | tag.NUMBER) or says(s, i, "one")) and not tagged(s, i + 1, tag.BREAK):
        return i  # a subject, even if its verb is taken for a noun: "what *Ada* plans"
    return _nominal_end(s, i) if wh in (WHAT, WHICH, WHOSE) else i


@kernel
def _ends_utterance(s: Array, i: int) -> bool:
    """Return whether token i is a mark that ends a phrase, or a word such as "lol" that does the same."""
    return tagged(s, i, tag.BREAK & ~tag.OPEN) or says(s, i, CHAT_ENDINGS)


@kernel
def after_emphasis(s: Array, w: int) -> int:
    """Return where a swiped preposition would stand: "what *for*", "what the hell *for*", "who exactly *with*"."""
    if says(s, w + 1, "the on") and says(s, w + 2, "hell heck devil fuck earth"):
        return w + 3
    return w + 2 if says(s, w + 1, "exactly ever") else w + 1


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
    is_complement = tagged(s, i, tag.ADJECTIVE | tag.PARTICLE) or says(
        s, i, "away off back up down ahead behind apart ago"
    )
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
        if says(s, i - 1, CHAT_ENDINGS):
            return i - 1
        if lacks_noun and (tagged(s, i, tag.BASE | tag.GERUND) or says(s, i, "means")) and tagged(s, i + 1, tag.BREAK):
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
