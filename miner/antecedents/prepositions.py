"""Where a sluice has its preposition, if it has one."""

from miner.antecedents.site import Site
from miner.antecedents.window import Window
from miner.detection import phrases
from miner.jit import Array, kernel
from miner.syntax import rel, tag
from miner.syntax.lexicon import PIED_PIPED, PRECISION, SWIPED, SWIPED_FORMS, WH_WORDS
from miner.syntax.tokens import related, says, skip, tagged

_NONE, _PIED_PIPED, _SWIPED, _STRANDED = range(4)
BY_NUMBER = (None, "pied-piped", "swiped", "stranded")


def closing_preposition(window: Window) -> str | None:
    """That of a remnant with nothing else but its WH-word and any emphasis: "who *with*", "what the hell *for*"."""
    last = window.site.end - 1
    word = window.home.words()[last].lower()
    closes = phrases.after_emphasis(window.home.tokens, window.site.start) == last
    return word if closes and word in SWIPED_FORMS.split() else None


@kernel
def preposition_of(home: Array, site: Site, s: Array, correlate_start: int, correlate_end: int) -> int:
    """`s` is the antecedent's sentence. Of joined phrases, the first that has a preposition decides."""
    for w in range(site.start, site.end):
        if says(home, w, WH_WORDS) and _is_pied_piped(home, site, w):
            return _PIED_PIPED
        if says(home, w, WH_WORDS) and _is_swiped(home, site, w):
            return _SWIPED
    has_correlate = correlate_start < correlate_end
    return _STRANDED if has_correlate and _is_stranded(home, site, s, correlate_start) else _NONE


@kernel
def _is_pied_piped(home: Array, site: Site, w: int) -> bool:
    """ "*with* whom", "*by* exactly how much"."""
    before = w - 2 if says(home, w - 1, PRECISION) else w - 1
    return before >= site.start and says(home, before, PIED_PIPED)


@kernel
def _is_swiped(home: Array, site: Site, w: int) -> bool:
    """ "who *with*", "where *to*", "how long *for*"; but not the broken-off "what kind of"."""
    is_degree = phrases.wh_type(home, w) in (phrases.HOW_MUCH, phrases.HOW_MANY, phrases.HOW_ADJECTIVE)
    p = w + 2 if is_degree or says(home, w + 1, "else one ones") else phrases.after_emphasis(home, w)
    if p > site.end or says(home, w, "why") or not says(home, p, SWIPED):
        return False
    if (says(home, p - 1, "how when") and says(home, p, "to")) or says(home, p + 1, "all once least"):
        return False  # "I don't know how *to*", "what *at* all"
    if says(home, p - 1, "far much many") and says(home, p, "of in on"):
        return False
    return tagged(home, skip(home, p + 1, tag.ADVERB | tag.QUOTE, 1), tag.BREAK | tag.CONJUNCTION)


@kernel
def _is_stranded(home: Array, site: Site, s: Array, correlate: int) -> bool:
    """ "She left *with* someone, but who?". An adverb such as "why" stands for the preposition too."""
    if site.wh in phrases.ADVERBS or says(home, site.end - 1, "long far"):
        return False
    return _is_preposition(s, correlate - 1) or _is_preposition(s, correlate)


@kernel
def _is_preposition(s: Array, i: int) -> bool:
    """Not the conjunction of "*after* someone called", or the particle of "turned *on* something"."""
    return says(s, i, PIED_PIPED) and related(s, i, rel.CASE)
