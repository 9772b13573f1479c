"""These rules find the correlate, which the remnant asks about: "*someone* left, but I don't know who"."""

from miner.antecedents.site import Site
from miner.detection import phrases
from miner.jit import Array, kernel
from miner.syntax import rel, tag
from miner.syntax.lexicon import AMOUNTS, INDEFINITE_PRONOUNS, TIME_WORDS, WEAK_DETERMINERS, WH_WORDS
from miner.syntax.tokens import child, related, says, skip, tagged

_NONE, _POSSIBLE, _LIKELY, _CERTAIN = range(4)
_CONTENT = tag.NOMINAL | tag.ADJECTIVE | tag.ADVERB | tag.NUMBER | tag.VERB


@kernel
def is_temporal(s: Array, i: int) -> bool:
    """Return whether token i names a time: "*tomorrow*", "next *year*", "in *May*"."""
    return says(s, i, TIME_WORDS) or (says(s, i, "may march") and tagged(s, i, tag.NAME))


@kernel
def is_indefinite(s: Array, i: int) -> bool:
    """Return whether token i heads an indefinite: "a *book*", "several *firms*", "*books*", "*someone*"."""
    if related(s, i, rel.MODIFIER | rel.DETERMINER):
        return False
    if says(s, i, INDEFINITE_PRONOUNS):
        return True
    if not tagged(s, i, tag.NOUN | tag.PLURAL):
        return False
    determiner = child(s, i, rel.DETERMINER)
    return determiner < 0 or says(s, determiner, WEAK_DETERMINERS)


@kernel
def is_repeated(s: Array, i: int, sluice_sentence: Array, site: Site) -> bool:
    """Return whether token i has the lemma of a content word of the remnant: "very *good* ... how good"."""
    for j in range(site.start, site.end):
        is_content = tagged(sluice_sentence, j, _CONTENT) and not says(sluice_sentence, j, WH_WORDS)
        is_function_word = says(sluice_sentence, j, "just exactly precisely not much many one ones")
        if is_content and not is_function_word and sluice_sentence[j].lemma == s[i].lemma:
            return True
    return False


@kernel
def _strength(s: Array, i: int, sluice_sentence: Array, site: Site) -> int:
    """Return the strength of the evidence that token i heads the correlate, from _NONE to _CERTAIN."""
    if is_repeated(s, i, sluice_sentence, site):
        return _CERTAIN
    if _is_pro_form(s, i, site.wh):
        return _LIKELY
    if site.wh == phrases.HOW_ADJECTIVE:
        is_duration = says(sluice_sentence, site.end - 1, "long") and says(s, i, "while time years months weeks days")
        return _POSSIBLE if is_duration else _NONE
    if site.wh in phrases.ADVERBS or says(s, i, "someone somebody something"):
        return _NONE
    if is_indefinite(s, i) and not is_temporal(s, i):
        return _strength_of_indefinite(s, i, site.wh, sluice_sentence[site.start].tag)
    is_alternative = related(s, i, rel.CONJUNCT) and says(s, child(s, i, rel.COORDINATOR), "or")
    return _POSSIBLE if site.wh == phrases.WHICH and is_alternative else _NONE


@kernel
def _is_pro_form(s: Array, i: int, wh: int) -> bool:
    """Return whether token i is the WH type's indefinite: "*somewhere* ... where", "for some *reason* ... why"."""
    if wh == phrases.WHY:
        return says(s, i, "reason reasons") and is_indefinite(s, i)
    if wh == phrases.HOW:
        return says(s, i, "somehow")
    if wh == phrases.WHEN:
        return says(s, i, "sometime someday soon eventually later shortly")
    if wh == phrases.WHERE:
        return says(s, i, "somewhere elsewhere someplace abroad overseas")
    if wh == phrases.WHO:
        return says(s, i, "someone somebody")
    return wh == phrases.WHAT and says(s, i, "something")


@kernel
def _strength_of_indefinite(s: Array, i: int, wh: int, opening_tag: int) -> int:
    """Rate "some *shops* ... how many" or "a *clerk* ... who". `opening_tag` is the remnant's first tag."""
    quantified = says(s, i, INDEFINITE_PRONOUNS) or says(s, skip(s, i - 1, tag.ADJECTIVE | tag.NOMINAL, -1), "some")
    if wh == phrases.HOW_MANY:
        if quantified:
            return _LIKELY
        return _POSSIBLE if tagged(s, i, tag.PLURAL) and related(s, i, rel.OBJECT | rel.SUBJECT) else _NONE
    if wh == phrases.HOW_MUCH:
        if quantified or says(s, i, "money amount sum part portion"):
            return _LIKELY
        is_amount = related(s, i, rel.OBJECT) and says(s, i, AMOUNTS)
        return _POSSIBLE if is_amount and opening_tag != tag.PREPOSITION else _NONE
    # With a preposition the remnant usually adds an argument that the antecedent lacks: "borrowed money, from whom".
    if opening_tag in (tag.PREPOSITION, tag.TO):
        return _NONE
    return _LIKELY if quantified else _POSSIBLE


@kernel
def find_correlate(
    s: Array, start: int, end: int, sluice_sentence: Array, site: Site, same_sentence: bool
) -> tuple[int, int]:
    """Return the extent of the likeliest correlate in s[start:end], the last among equals, or (0, 0)."""
    best, best_strength = -1, _POSSIBLE
    for i in range(start, end):
        if not (same_sentence and site.clause_start <= i < site.clause_end):
            strength = _strength(s, i, sluice_sentence, site)
            if strength >= best_strength:
                best, best_strength = i, strength
    if best < 0:
        return 0, 0
    if related(s, best, rel.MODIFIER) and best < s[best].head < end:
        best = s[best].head  # "a *long* time"
    first = s[best].head if related(s, best, rel.CONJUNCT) and site.wh == phrases.WHICH else best
    while first > start and related(s, first - 1, rel.MODIFIER | rel.DETERMINER | rel.ADVERB):
        if not first <= s[first - 1].head <= best:
            break
        first -= 1
    last = best + 1
    if says(s, best, INDEFINITE_PRONOUNS) and says(s, last, "of") and last < s[last].head < end:
        last = s[last].head + 1  # "one of the candidates"
    return max(first, start), last
