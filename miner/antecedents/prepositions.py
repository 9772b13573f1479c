"""These rules say whether a sluice's preposition is pied-piped, swiped or stranded. `s` is the sluice's sentence."""

from miner.antecedents.site import Site
from miner.antecedents.window import Window
from miner.detection import phrases
from miner.jit import Array, kernel
from miner.syntax import rel, tag
from miner.syntax.lexicon import PIED_PIPED, PRECISION, SWIPED, SWIPED_FORMS, WH_WORDS
from miner.syntax.tokens import related, says, skip, tagged

_NONE, _PIED_PIPED, _SWIPED, _STRANDED = range(4)
POSITIONS = (None, "pied-piped", "swiped", "stranded")


def closing_preposition(window: Window) -> str | None:
    """Return the preposition that ends a remnant such as "who *with*" or "what the hell *for*", or None."""
    sentence, last = window.sluice_sentence, window.site.end - 1
    word = sentence.words()[last].lower()
    closes = phrases.after_emphasis(sentence.tokens, window.site.start) == last
    return word if closes and word in SWIPED_FORMS.split() else None


@kernel
def preposition_position(s: Array, site: Site, correlate_sentence: Array, start: int, end: int) -> int:
    """Return an index into `POSITIONS`, given the correlate's extent. The first WH-word with a preposition decides."""
    for w in range(site.start, site.end):
        if says(s, w, WH_WORDS) and _is_pied_piped(s, site, w):
            return _PIED_PIPED
        if says(s, w, WH_WORDS) and _is_swiped(s, site, w):
            return _SWIPED
    has_correlate = start < end
    return _STRANDED if has_correlate and _is_stranded(s, site, correlate_sentence, start) else _NONE


@kernel
def _is_pied_piped(s: Array, site: Site, w: int) -> bool:
    """Return whether a preposition precedes the WH-word w: "*with* whom", "*by* exactly how much"."""
    before = w - 2 if says(s, w - 1, PRECISION) else w - 1
    asks_for_example = says(s, before, "like") and says(s, w, "what who whom which")  # "Like what?"
    return before >= site.start and says(s, before, PIED_PIPED) and not asks_for_example


@kernel
def _is_swiped(s: Array, site: Site, w: int) -> bool:
    """Return whether a preposition follows: "who *with*", "how long *for*", but not the broken-off "what kind of"."""
    is_degree = phrases.wh_type(s, w) in phrases.DEGREES
    p = w + 2 if is_degree or says(s, w + 1, "else one ones") else phrases.after_emphasis(s, w)
    if p > site.end or says(s, w, "why") or not says(s, p, SWIPED):
        return False
    if (says(s, p - 1, "how when") and says(s, p, "to")) or says(s, p + 1, "all once least"):
        return False  # "I don't know how *to*", "what *at* all"
    if says(s, p - 1, "far much many") and says(s, p, "of in on"):
        return False
    return tagged(s, skip(s, p + 1, tag.ADVERB | tag.QUOTE, 1), tag.BREAK | tag.CONJUNCTION)


@kernel
def _is_stranded(s: Array, site: Site, correlate_sentence: Array, start: int) -> bool:
    """Return whether the remnant omits the correlate's preposition: "She left *with* someone, but who?"."""
    if site.wh in phrases.ADVERBS or says(s, site.end - 1, "long far"):
        return False  # An adverb such as "why" stands for the preposition too.
    return _is_preposition(correlate_sentence, start - 1) or _is_preposition(correlate_sentence, start)


@kernel
def _is_preposition(s: Array, i: int) -> bool:
    """Accept a preposition, but not the conjunction in "*after* he called" or the particle in "turned *on* a lamp"."""
    return says(s, i, PIED_PIPED) and related(s, i, rel.CASE)
