"""Correlates: the words of an antecedent that the remnant asks about, as in "*someone* left, I don't know who"."""

from miner.jit import Array, kernel
from miner.sluices import phrases
from miner.sluices.site import Site
from miner.syntax import rel, tag
from miner.syntax.lexicon import (
    AMOUNTS,
    INDEFINITE_PRONOUNS,
    LOCATIVE_PREPOSITIONS,
    TIME_WORDS,
    WEAK_DETERMINERS,
    WH_WORDS,
)
from miner.syntax.tokens import child, related, says, skip, tagged

_CONTENT = tag.NOMINAL | tag.ADJECTIVE | tag.ADVERB | tag.NUMBER | tag.VERB


@kernel
def is_locative(s: Array, i: int) -> bool:
    """ "*in* Ohio", "*elsewhere*"."""
    return says(s, i, LOCATIVE_PREPOSITIONS) and not tagged(s, i, tag.PARTICLE)


@kernel
def is_temporal(s: Array, i: int) -> bool:
    """ "*tomorrow*", "next *year*", "in *May*"."""
    return says(s, i, TIME_WORDS) or (says(s, i, "may march") and tagged(s, i, tag.NAME))


@kernel
def is_indefinite(s: Array, i: int) -> bool:
    """The head of "a *book*", "several *firms*", "*books*" or "*someone*"."""
    if related(s, i, rel.MODIFIER | rel.DETERMINER):
        return False
    if says(s, i, INDEFINITE_PRONOUNS):
        return True
    if not tagged(s, i, tag.NOUN | tag.PLURAL):
        return False
    determiner = child(s, i, rel.DETERMINER)
    return determiner < 0 or says(s, determiner, WEAK_DETERMINERS)


@kernel
def is_repeated(s: Array, i: int, home: Array, site: Site) -> bool:
    """Whether a token repeats a content word of the remnant in sentence `home`: "very *good* ... how good"."""
    for j in range(site.start, site.end):
        content = tagged(home, j, _CONTENT) and not says(home, j, WH_WORDS)
        if (
            content
            and not says(home, j, "just exactly precisely not much many one ones")
            and home[j].lemma == s[i].lemma
        ):
            return True
    return False


@kernel
def _strength(s: Array, i: int, home: Array, site: Site) -> int:
    """How surely token i heads the correlate; 0 if it cannot."""
    if is_repeated(s, i, home, site):
        return 3
    if site.wh == phrases.WHY:
        return 2 * (says(s, i, "reason reasons") and is_indefinite(s, i))
    if site.wh == phrases.HOW:
        return 2 * says(s, i, "somehow")
    if site.wh == phrases.WHEN:
        return 2 * says(s, i, "sometime someday soon eventually later shortly")
    if site.wh == phrases.WHERE:
        return 2 * says(s, i, "somewhere elsewhere someplace abroad overseas")
    if site.wh == phrases.HOW_ADJECTIVE:
        return int(says(s, i, "while time years months weeks days") and says(home, site.end - 1, "long"))
    if says(s, i, "someone somebody"):
        return 2 * (site.wh == phrases.WHO)
    if says(s, i, "something"):
        return 2 * (site.wh == phrases.WHAT)
    if not is_indefinite(s, i) or is_temporal(s, i):
        return int(
            site.wh == phrases.WHICH and related(s, i, rel.CONJUNCT) and says(s, child(s, i, rel.COORDINATOR), "or")
        )
    quantified = says(s, i, INDEFINITE_PRONOUNS) or says(s, skip(s, i - 1, tag.ADJECTIVE | tag.NOMINAL, -1), "some")
    if site.wh == phrases.HOW_MANY:
        return 2 if quantified else int(tagged(s, i, tag.PLURAL) and related(s, i, rel.OBJECT | rel.SUBJECT))
    if site.wh == phrases.HOW_MUCH:
        if quantified or says(s, i, "money amount sum part portion"):
            return 2
        return int(related(s, i, rel.OBJECT) and says(s, i, AMOUNTS) and not tagged(home, site.start, tag.PREPOSITION))
    # With a preposition the remnant usually adds an argument that the antecedent lacks: "borrowed money, from whom".
    return 0 if tagged(home, site.start, tag.PREPOSITION | tag.TO) else 1 + quantified


@kernel
def correlate(s: Array, start: int, end: int, home: Array, site: Site, same_sentence: bool) -> tuple[int, int]:
    """The likeliest correlate in an antecedent, the last among equals, or (0, 0)."""
    best, best_strength = -1, 1
    for i in range(start, end):
        if not (same_sentence and site.clause_start <= i < site.clause_end):
            strength = _strength(s, i, home, site)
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
