"""This step places the second WH-phrase of a multiple sluice: "who sold it *to whom*"."""

from collections.abc import Iterator

from miner.questions.draft import Decider, Draft, Option
from miner.questions.merging import mergers
from miner.questions.words import PREPOSITION, WH_FORMS, Phrase, at, count_heads, has, opens_with_time
from miner.syntax import rel, tag

_QUANTIFYING = ("some", "each", "every", "different", "other", "another", "one", "several")
_PREMODIFIER = tag.DETERMINER | tag.ADJECTIVE | tag.POSSESSIVE | tag.NUMBER
_MAX_REPLACED = 7  # words in the correlate of a second WH-phrase


def place_second(draft: Draft, decide: Decider, second: Phrase) -> Draft:
    """Decide which phrase the second WH-phrase replaces, and whether it takes that one's noun: "to which *row*"."""
    if not second:
        return draft
    wh = next(word.lower for word in second if word.lower in WH_FORMS)
    options = [draft.with_clause([*draft.clause, *second]).option("last"), *_replacements(draft, second, wh)]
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
    last = second[-1].lower if second[-1].lower in WH_FORMS else second[-1].tag_name
    return decide("second merger", options, wh=wh, last=last, pair=(last, noun_phrase[0].kind))


def _replacements(draft: Draft, second: Phrase, wh: str) -> Iterator[Option]:
    """Put the second WH-phrase in the place of a whole noun phrase, or of a prepositional phrase if it can be one."""
    clause, is_bare = draft.clause, not second[0].tag & PREPOSITION
    openers = tag.NOUN_PHRASE | (0 if is_bare and wh not in ("where", "when", "why") else PREPOSITION | tag.ADVERB)
    for start, first in enumerate(clause):
        if start == 0 or not first.tag & openers or _is_inside_noun_phrase(clause, start):
            continue
        for end, last in enumerate(clause[start : start + _MAX_REPLACED], start + 1):
            may_end = last.tag & (tag.NOUN_PHRASE | tag.ADVERB) and not _is_inside_noun_phrase(clause, end)
            if may_end and at(clause, end).lower not in ("of", "else"):
                inner = [word.lower == "of" for word in clause[start + 1 : end] if word.tag & PREPOSITION]
                yield draft.with_clause([*clause[:start], *second, *clause[end:]]).option(
                    "replaces",
                    first=first.tag_name if is_bare else first.lower == second[0].lower,
                    indefinite=any(word.lower.startswith(_QUANTIFYING) for word in clause[start : start + 3]),
                    after=(at(clause, start - 1).tag_name, is_bare),
                    before=(last.tag_name, at(clause, end).tag_name),
                    verbs=(has(clause[:start], tag.VERB), has(clause[start:end], tag.VERB)),
                    prepositions=tuple(inner),
                    heads=min(count_heads(clause[start:end]), 2),
                    time=any(opens_with_time(clause[k:end]) for k in range(start + 1, end)) and wh != "when",
                )


def _is_inside_noun_phrase(clause: Phrase, k: int) -> bool:
    """Return whether the words before and at k belong to one noun phrase, as in "a ^ different ^ day"."""
    previous, word = clause[k - 1], at(clause, k)
    is_premodifier = previous.tag & _PREMODIFIER or previous.relation == rel.MODIFIER
    return word.lower == "'s" or bool(is_premodifier and word.tag & tag.NOUN_PHRASE)
