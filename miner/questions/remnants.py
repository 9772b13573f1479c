"""These steps divide a remnant into its parts, choose its wording, and place a swiped preposition."""

from typing import NamedTuple

from miner.antecedents.variables import second_wh_offset
from miner.detection.phrases import wh_word
from miner.questions.draft import Decider, Draft
from miner.questions.source import Source
from miner.questions.words import PREPOSITION, Phrase, Word, added, at, find, opens_with_time
from miner.syntax import lexicon, tag

_SWIPED = set(lexicon.SWIPED_FORMS.split())
_EMPHASIS = {"the", "on", "hell", "heck", "devil", "fuck", "earth", "ever", "exactly", "so"}
_AFTER_WHY = _EMPHASIS | {"why", "not", "or", "/"}
_PRECISION = {"just", "exactly", "precisely", "specifically", "roughly", "approximately", "like"}


class RemnantParts(NamedTuple):
    first: Phrase  # what opens the question
    second: Phrase  # "to whom" in "who to whom"
    swiped: Phrase  # "with" in "who with"


def remnant_parts(source: Source) -> RemnantParts:
    """Divide the remnant, and leave out its emphasis and negation: "why *ever not*", "what *the hell* for"."""
    tokens, site = source.window.sluice_sentence.tokens, source.window.site
    words = [source.remnant[0].respelled(source.remnant[0].lower), *source.remnant[1:]]
    w = wh_word(tokens, site.start, site.end) - site.start
    if second := second_wh_offset(source.window):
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
            time=opens_with_time(clause[k:]),
        )
        for k in range(find(clause, tag.VERB) + 1, len(clause))
        if clause[k].tag & (PREPOSITION | tag.ADVERB) or opens_with_time(clause[k:])
    ]
    return decide("swiping", options, preposition=swiped[0].lower)


def _is_stranded(source: Source, preposition: Word) -> bool:
    """Return whether a preposition has lost its object to the remnant, or never had one."""
    end = preposition.position + 1
    return end > 0 and (end == source.pieces[-1].end or source.is_correlate(at(source.sentence, end)))
