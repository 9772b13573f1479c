"""These steps merge a correlate into the remnant: "some *shops*" and "how many" give "how many shops"."""

from collections.abc import Iterator
from itertools import product

from miner.detection import phrases
from miner.questions import verbs
from miner.questions.degrees import with_what_follows
from miner.questions.draft import Decider, Draft
from miner.questions.source import Source
from miner.questions.words import (
    PREPOSITION,
    Phrase,
    Word,
    added,
    agreeing_pronoun,
    at,
    find,
    has,
    mentions,
    uncapitalized,
)
from miner.syntax import rel, tag
from miner.syntax.inflection import form_of

_POSTMODIFIER = PREPOSITION | tag.WH | tag.BREAK
_TAKES_NO_NOUN = {"who", "whom", "where", "when", "why", "how", "else"}
_SORTS = {"kind", "sort", "type"}
_GENERAL_NOUNS = _SORTS | {"one", "ones", "kinds", "part", "parts", "half", "size", "time"}
_PARTITIVE = {"many", "much", "which", "what"}  # These take "of" only before what is _DETERMINED.
_DETERMINED = tag.DETERMINER | tag.PRONOUN | tag.POSSESSIVE | tag.NUMBER | tag.NAME | tag.WH
_FLOATING = {"each", "all", "both"}  # "they *each* paid"
_MAX_SKIPPED = 5  # words at the start of a correlate: "*a major part of* the increase"
# This is a WH-phrase with some of its correlate's words, the name of that option, and its traits.
Merger = tuple[Phrase, str, dict[str, object]]


def merge_correlate(source: Source, draft: Draft, decide: Decider, swiped: Phrase) -> Draft:
    """Take the correlate out of the clause, and decide which of its words, and of those after it, join the remnant."""
    places = [k for k, word in enumerate(draft.clause) if source.is_correlate(word)]
    if not places:
        return draft
    remnant, clause, end = draft.remnant, draft.clause, places[-1] + 1
    start = _with_premodifiers(clause, places[0], end)
    own = [word.lower for word in [remnant[0], *swiped] if word.tag & PREPOSITION]
    if end - start > 1 and clause[start].tag & PREPOSITION and (own or source.wh not in phrases.ADVERBS):
        start += 1  # Only an adverb stands for the preposition too: "in Ely" and "where".
    correlate, previous = clause[start:end], at(clause, start - 1)
    is_repeated = previous.lower in own
    if own and previous.tag & PREPOSITION and not is_repeated and source.wh in (phrases.WHO, phrases.WHAT):
        return draft  # "went to *the dance*" and "who with"
    rest = clause[: start - 1 if is_repeated and not swiped else start] + clause[end:]
    rest = rest if start else _without_floating_quantifier(rest)
    options = [Draft(phrase, rest).option(name, **traits) for phrase, name, traits in mergers(remnant, correlate)]
    if source.wh in (*phrases.DEGREES, phrases.WHOSE):
        options += with_what_follows(draft, start, end)
    if source.wh in phrases.ADVERBS or (own and not is_repeated):
        options.append(draft.option("stays", first=correlate[0].kind, last=correlate[-1].lower))
    draft = decide("merger", options, **_merger_cues(source, remnant, correlate, at(clause, end)))
    gap = next((k for k, word in enumerate(clause) if word not in draft.clause), 0)
    if at(clause, gap - 1).tag & PREPOSITION and not is_repeated:
        draft = _place_preposition(source, draft, decide, gap - 1)
    return draft if start else _agreeing_with_remnant(draft, source.wh)


def _with_premodifiers(clause: Phrase, start: int, end: int) -> int:
    """Move a correlate's start back over the determiner and modifiers of its noun: "*my favourite* jeans"."""
    nouns = {word.position for word in clause[start:end] if word.tag & tag.NOMINAL}
    while at(clause, start - 1).relation & (rel.MODIFIER | rel.DETERMINER) and clause[start - 1].head in nouns:
        start -= 1
    return start


def _without_floating_quantifier(predicate: Phrase) -> Phrase:
    """Drop the "each" that went with the subject: "who will *each* speak"."""
    k = int(verbs.may_be_auxiliary(at(predicate, 0)))
    is_floating = at(predicate, k).lower in _FLOATING and not at(predicate, k + 1).tag & (tag.NOUN_PHRASE | PREPOSITION)
    return predicate[:k] + predicate[k + 1 :] if is_floating else predicate


def _merger_cues(source: Source, remnant: Phrase, correlate: Phrase, following: Word) -> dict[str, object]:
    word = remnant[-1]
    last = "NOUN" if word.tag & tag.NOMINAL and word.lower not in _GENERAL_NOUNS else word.lower
    repeats = source.wh_name, word.tag_name, mentions(correlate, {word.lower})
    return {
        "wh": source.wh_name,
        "last": last,
        "repeats": repeats,
        "pair": (last, correlate[0].kind),
        "edge": (correlate[-1].tag_name, following.tag_name),
        "sluice": (last, source.kind),
        "size": (last, min(len(correlate), 4)),
    }


def mergers(remnant: Phrase, correlate: Phrase) -> Iterator[Merger]:
    """Yield the remnant alone, and with each likely part of the correlate: "which *of the clerks*", "which *clerk*"."""
    yield remnant, "bare", {"first": correlate[0].kind, "last": correlate[-1].lower, "tag": correlate[-1].tag_name}
    for start, first in enumerate(correlate[: _MAX_SKIPPED + 1]):
        if first.tag & (tag.PUNCTUATION | tag.CONJUNCTION) or mentions(remnant, {first.lower}):
            continue
        head_end = find(correlate, _POSTMODIFIER, start + 2 if first.lower == "of" else start + 1)
        for end in sorted({head_end, len(correlate)}):
            words, last = correlate[start:end], correlate[end - 1]
            for (link, linked), (way, stem) in product(_links(remnant, words), _stems(remnant, words)):
                traits: dict[str, object] = {
                    "way": (way, first.kind),
                    "first": first.lower,
                    "last": last.lower,
                    "start": (at(correlate, start - 1).kind, first.tag_name),
                    "end": (last.tag_name, at(correlate, end).kind),
                    "shape": (way, min(len(words), 5), mentions(correlate, {"or"}), end > head_end),
                }
                yield [*stem, *linked], link, traits


def _stems(remnant: Phrase, words: Phrase) -> Iterator[tuple[str, Phrase]]:
    """Yield what stays of the remnant before some words. They may replace its "one", and do replace a repeated noun."""
    last = remnant[-1]
    is_one, is_repeated = last.lower in ("one", "ones"), last.tag & tag.NOMINAL and mentions(words, {last.lower})
    if is_one or not is_repeated:
        yield "keeps", remnant
    if is_one or is_repeated:
        yield "replaces", remnant[:-1]


def _links(remnant: Phrase, words: Phrase) -> Iterator[tuple[str, Phrase]]:
    """Yield the ways to attach some words: directly, with a preposition, or in the other number."""
    last, first, head = remnant[-1].lower, words[0], words[-1]
    if last in _TAKES_NO_NOUN:
        yield from [("directly", words)] if first.tag & PREPOSITION and first.lower != "of" else []
        return
    if last == "whose" and has(words, tag.POSSESSIVE):
        return
    if last in _PARTITIVE and first.lower == "of" and not at(words, 1).tag & _DETERMINED:
        return
    if not first.tag & (tag.DETERMINER | tag.PRONOUN | tag.POSSESSIVE):
        yield "directly", words
    is_partitive = last in _PARTITIVE and first.tag & _DETERMINED  # "which *of* the clerks"
    if is_partitive or (remnant[-1].tag & tag.NOMINAL and first.tag != tag.PREPOSITION):
        yield "of", [added("of", tag.PREPOSITION), *words]
    if first.tag & (tag.NOMINAL | tag.ADJECTIVE) and not has(words, _POSTMODIFIER):
        if last == "many" and head.tag == tag.NOUN:
            yield "plural", [*words[:-1], head.respelled(form_of(head.lemma, "NNS"), tag.PLURAL)]
        if last in ("which", "one") and head.tag == tag.PLURAL:
            yield "singular", [*words[:-1], head.respelled(head.lemma, tag.NOUN)]
        if last == "much" and head.tag == tag.PLURAL:
            yield "in", [added("in", tag.PREPOSITION), *words]  # "how much *in* damages"


def _place_preposition(source: Source, draft: Draft, decide: Decider, k: int) -> Draft:
    """Decide whether the correlate's preposition is stranded, fronted, or dropped as in "*for* some reason"."""
    remnant, clause = draft.remnant, draft.clause
    preposition, rest = clause[k], clause[:k] + clause[k + 1 :]
    stranded = draft if k else draft.with_clause([*rest, preposition])
    options = [stranded.option("stranded"), draft.with_clause(rest).option("dropped")]
    if not remnant[0].tag & PREPOSITION:
        options.append(Draft(uncapitalized([preposition, *remnant]), rest).option("fronted"))
    shape = {"first": remnant[0].tag_name, "last": remnant[-1].lower, "size": min(len(remnant), 4)}
    return decide("preposition", options, wh=source.wh_name, word=(source.wh_name, preposition.lower), **shape)


def _agreeing_with_remnant(draft: Draft, wh: int) -> Draft:
    """Make the verb agree with a remnant that has replaced its subject: "*they are* late" gives "who *is* late"."""
    remnant = draft.remnant
    has_noun = has(remnant[: find(remnant, PREPOSITION)], tag.NOMINAL) and not mentions(remnant, _SORTS)
    if wh == phrases.HOW_MANY or mentions(remnant, {"ones"}):
        pronoun = "they"
    elif wh == phrases.WHO or (wh == phrases.WHAT and remnant[-1].lower in ("what", "else")):
        pronoun = "it"
    elif has_noun:
        pronoun = agreeing_pronoun(remnant)
    else:
        return draft
    return draft.with_clause(verbs.agreeing(draft.clause, verbs.after_adverbs(draft.clause, 0), pronoun))
