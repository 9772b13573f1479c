"""These steps move into the remnant what belongs with its degree word: "how big *a car*" from "a big car"."""

from collections.abc import Iterator

from miner.detection import phrases
from miner.questions import verbs
from miner.questions.draft import Decider, Draft, Option
from miner.questions.source import Source
from miner.questions.words import (
    ARTICLES,
    PREPOSITION,
    TIME_FORMS,
    WH_FORMS,
    at,
    find,
    mentions,
    opens_with_time,
    with_article,
)
from miner.syntax import tag

_MAX_CARRIED = 7  # words after a correlate: "how thick *a crust of ice*"


def with_what_follows(draft: Draft, start: int, end: int) -> Iterator[Option]:
    """Front the phrase that a degree word or a possessor is part of: "how big *a car*", "how close *to the door*"."""
    remnant, clause = draft.remnant, draft.clause
    has_article = at(clause, start - 1).lower in ARTICLES
    before = clause[: start - 1] if has_article else clause[:start]
    end += at(clause, end).lower == remnant[-1].lower  # "much *older* than me" and "how much older"
    is_adjective = at(remnant, len(remnant) - 2).lower == "how" and remnant[-1].lower not in ("much", "many")
    for stop in range(end + 1, min(find(clause, tag.FINITE | tag.BREAK, end), end + _MAX_CARRIED) + 1):
        carried, last, following = clause[end:stop], clause[stop - 1], at(clause, stop)
        if mentions(carried, {remnant[-1].lower}):
            return
        if last.tag & (tag.NOMINAL | tag.PRONOUN | tag.ADJECTIVE | tag.ADVERB | tag.PARTICIPLE):
            needs_article = has_article or (is_adjective and carried[0].tag == last.tag == tag.NOUN)
            fronted = with_article(carried) if needs_article else carried
            yield Draft([*remnant, *fronted], before + clause[stop:]).option(
                "carries",
                first=(has_article, carried[0].kind),
                before=(last.tag_name, following.kind),
                between=(last.tag_name, following.tag_name),
                prepositions=tuple(word.lower for word in carried if word.tag & PREPOSITION),
                time=(last.lower in TIME_FORMS, opens_with_time(clause[stop:])),
                shape=(carried[0].tag_name, min(len(carried), 4)),
            )


def drop_repetition(source: Source, draft: Draft, decide: Decider) -> Draft:
    """Decide whether the clause loses what the remnant already says: "how late I will be *a bit late*"."""
    clause, last = draft.clause, draft.remnant[-1]
    k = next((k for k, word in enumerate(clause) if word.lower == last.lower and not word.tag & tag.VERB), None)
    if k is None or last.lower in WH_FORMS or last.tag & (tag.PUNCTUATION | PREPOSITION):
        return draft
    modifiers = find(clause[:k][::-1], ~(tag.DETERMINER | tag.ADJECTIVE | tag.ADVERB | tag.NOUN | tag.POSSESSIVE))
    options = [
        draft.with_clause(clause[:start] + clause[k + 1 :]).option(
            "drop", between=(at(clause, start - 1).tag_name, clause[start].tag_name), before=at(clause, k + 1).tag_name
        )
        for start in range(k - modifiers, k + 1)
        if not mentions(clause[start:k], verbs.NEGATIVES)
    ]
    if source.wh != phrases.HOW_ADJECTIVE:  # "*which dog* bit the other *dog*"
        options.append(draft.option("keep"))
    return decide("repetition", options, tag=last.tag_name)
