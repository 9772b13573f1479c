"""These steps place the parts of a remnant that do not open the question: a second WH-phrase, a swiped preposition."""

from collections.abc import Iterator
from typing import NamedTuple

from miner.detection.phrases import wh_word
from miner.detection.suggest import second_wh_word
from miner.questions.draft import Decider, Draft, Option
from miner.questions.merging import mergers
from miner.questions.source import Source
from miner.questions.words import PREPOSITION, WH_FORMS, Phrase, Word, added, at, find, has
from miner.syntax import lexicon, tag

_SWIPED = set(lexicon.SWIPED_FORMS.split())
_EMPHASIS = {"the", "on", "hell", "heck", "devil", "fuck", "earth", "ever", "exactly", "so"}
_AFTER_WHY = _EMPHASIS | {"why", "not", "or", "/"}
_PRECISION = {"just", "exactly", "precisely", "specifically", "roughly", "approximately", "like"}
_MAX_REPLACED = 7  # words in the correlate of a second WH-phrase


class RemnantParts(NamedTuple):
    first: Phrase  # what opens the question
    second: Phrase  # "to whom" in "who to whom"
    swiped: Phrase  # "with" in "who with"


def remnant_parts(source: Source) -> RemnantParts:
    """Divide the remnant, and leave out its emphasis and negation: "why *ever not*", "what *the hell* for"."""
    tokens, site = source.window.sluice_sentence.tokens, source.window.site
    words = [source.remnant[0].respelled(source.remnant[0].lower), *source.remnant[1:]]
    wh = wh_word(tokens, site.start, site.end)
    w, second = wh - site.start, second_wh_word(tokens, wh) - site.start
    if 0 < second < len(words):
        second -= second - 1 > w and bool(words[second - 1].tag & (PREPOSITION | tag.PARTICLE))
        return RemnantParts(words[:second], words[second:], [])
    swiped = words[-1:] if len(words) > w + 1 and words[-1].lower in _SWIPED else []
    words = words[: len(words) - len(swiped)]
    is_bare = all(word.lower in (_AFTER_WHY if words[w].lower == "why" else _EMPHASIS) for word in words[w + 1 :])
    return RemnantParts(words[: w + 1] if is_bare else words, [], swiped)


def choose_wording(source: Source, draft: Draft, decide: Decider) -> Draft:
    """Decide whether "*just* how much" keeps its adverb, and whether "how come" becomes "why"."""
    remnant, options = draft.remnant, [draft.option("keep")]
    if [word.lower for word in remnant] == ["how", "come"]:
        options.insert(0, Draft([added("why", tag.WH)], draft.clause).option("why"))
    elif remnant[0].lower in _PRECISION and remnant[1:]:
        options.append(Draft(remnant[1:], draft.clause).option("drop", word=remnant[0].lower))
    return decide("wording", options, kind=source.kind, wh=source.wh_name)


def place_swiped(source: Source, draft: Draft, decide: Decider, swiped: Phrase) -> Draft:
    """Decide where the preposition goes: "who I am playing *with* on Thursday". The clause may have it already."""
    clause = draft.clause
    if not swiped or any(word.lower == swiped[0].lower and _is_stranded(source, word) for word in clause):
        return draft
    options = [draft.with_clause([*clause, *swiped]).option("last")]
    options += [
        draft.with_clause([*clause[:k], *swiped, *clause[k:]]).option(
            "inside",
            before=clause[k].lower,
            between=(clause[k - 1].tag_name, clause[k].tag_name),
            ending=(clause[-1].lower, min(len(clause) - k, 4)),
            last=clause[-1].tag_name,
        )
        for k in range(find(clause, tag.VERB) + 1, len(clause))
        if clause[k].tag & (PREPOSITION | tag.ADVERB) or k >= len(clause) - 2  # "*last week*"
    ]
    return decide("swiping", options, preposition=swiped[0].lower)


def _is_stranded(source: Source, preposition: Word) -> bool:
    """Return whether a preposition has lost its object to the remnant, or never had one."""
    end = preposition.position + 1
    return end > 0 and (end == source.pieces[-1].end or source.is_correlate(at(source.sentence, end)))


def place_second(draft: Draft, decide: Decider, second: Phrase) -> Draft:
    """Decide which phrase the second WH-phrase replaces, and whether it takes that one's noun: "to which *row*"."""
    if not second:
        return draft
    wh = next(word.lower for word in second if word.lower in WH_FORMS)
    options = [draft.with_clause([*draft.clause, *second]).option("last"), *_replacements(draft, second)]
    clause = decide("second", options, wh=wh).clause
    k = next(k for k, word in enumerate(clause) if word is second[0])
    before, after = clause[:k], clause[k + len(second) :]
    replaced = draft.clause[k : len(draft.clause) - len(after)]
    if not (noun_phrase := replaced[1:] if has(replaced[:1], PREPOSITION) else replaced):
        return draft.with_clause(clause)
    options = [
        draft.with_clause([*before, *phrase, *after]).option(name, **traits)
        for phrase, name, traits in mergers(second, noun_phrase)
    ]
    return decide("second merger", options, wh=wh, pair=(wh, noun_phrase[0].kind))


def _replacements(draft: Draft, second: Phrase) -> Iterator[Option]:
    """Put the second WH-phrase in the place of whatever may be a noun phrase or a prepositional phrase."""
    clause, is_bare = draft.clause, not second[0].tag & PREPOSITION
    for start, first in enumerate(clause):
        if start == 0 or not first.tag & (tag.NOUN_PHRASE | PREPOSITION | tag.ADVERB):
            continue
        for end, last in enumerate(clause[start : start + _MAX_REPLACED], start + 1):
            if not last.tag & (PREPOSITION | tag.POSSESSIVE | tag.FINITE | tag.PUNCTUATION):
                inner = [word.lower == "of" for word in clause[start + 1 : end] if word.tag & PREPOSITION]
                yield draft.with_clause([*clause[:start], *second, *clause[end:]]).option(
                    "replaces",
                    first=first.tag_name if is_bare else first.lower == second[0].lower,
                    determiner=clause[start + 1].kind if first.tag & PREPOSITION else first.kind,
                    after=(at(clause, start - 1).tag_name, is_bare),
                    before=(last.tag_name, at(clause, end).kind),
                    verbs=(has(clause[:start], tag.VERB), has(clause[start:end], tag.VERB)),
                    prepositions=tuple(inner),
                )
