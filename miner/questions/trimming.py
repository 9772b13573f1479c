"""These steps leave out or postpone what a question does not open with: hesitations, asides and some adverbs."""

from collections.abc import Container, Iterator

from miner.questions import verbs
from miner.questions.draft import Decider, Draft, Option
from miner.questions.source import Source
from miner.questions.words import Phrase, at, find, has
from miner.syntax import rel, tag

_FILLERS = {"uh", "um", "er", "erm", "_"}
_OPENERS = {"so", "yet", "somehow", "please", "well"}
_MAX_FALSE_START = 3  # words
_TEMPORAL = {"when", "whenever"}
_QUANTIFIERS = {"each", "any", "some", "all", "both"}
_PAIRS = {("most", "likely"), ("as", "well"), ("any", "of"), ("some", "of"), ("all", "of"), ("each", "of")}
_KEEPS_MEANING = verbs.NEGATIVES | {"seldom", "rarely", "barely", "almost", "nearly", "longer", "without"}


def trimmed(phrase: Phrase, keeps: Container[str] = ()) -> Phrase:
    """Drop punctuation and conjunctions at either end, and openers such as "well" unless they are in `keeps`."""
    start, end = 0, len(phrase)
    while start < end and _is_opener(phrase, start) and phrase[start].lower not in keeps:
        start += 1
    while start < end and phrase[end - 1].tag & ((tag.PUNCTUATION ^ tag.CLOSE) | tag.CONJUNCTION):
        end -= 1
    return phrase[start:end]


def _is_opener(phrase: Phrase, k: int) -> bool:
    word = phrase[k]
    is_set_off = word.tag == tag.INTERJECTION and at(phrase, k + 1).tag == tag.COMMA
    is_complementizer = word.lower == "that" and word.relation == rel.MARK
    is_mark = bool(word.tag & (tag.PUNCTUATION | tag.CONJUNCTION)) and word.lower not in ("neither", "either", "both")
    return is_mark or is_set_off or is_complementizer or (word.lower in _OPENERS and len(phrase) - k > 2)


def without_hesitations(phrase: Phrase) -> Phrase:
    """Drop fillers and repeated words: "It's*, uh,* one of *the,* the islands"."""
    dropped: set[int] = set()
    for k, word in enumerate(phrase):
        if word.lower in _FILLERS:
            dropped |= {k, *(j for j in (k - 1, k + 1) if at(phrase, j).tag == tag.COMMA)}
        elif word.tag & (tag.COMMA | tag.DASH):
            dropped |= set(_false_start(phrase, k))
    return [word for k, word in enumerate(phrase) if k not in dropped]


def _false_start(phrase: Phrase, k: int) -> range:
    """Return the words before the mark at k, and the mark, if they are said again after it: "*we'll,* we'll go"."""
    again = k + 3 if at(phrase, k + 1).lower in _FILLERS else k + 1
    for size in range(1, min(k, _MAX_FALSE_START) + 1):
        first, second = ([word.lower for word in phrase[start : start + size]] for start in (k - size, again))
        if first == second and (size > 1 or not phrase[k - 1].tag & (tag.ADJECTIVE | tag.ADVERB)):
            return range(k - size, k + 1)
    return range(0)


def drop_optional_parts(source: Source, draft: Draft, decide: Decider) -> Draft:
    """Decide about each aside and adverb: "Patterson*, of course,* would", "he *reportedly* escaped"."""
    for part in list(_optional_parts(draft.clause)):
        if all(word in draft.clause for word in part) and not any(word.lower in _KEEPS_MEANING for word in part):
            options = [draft.option("keep"), _without(draft, part)]
            draft = decide("drop", options, wh=source.wh_name, asked=source.is_asked)
    return draft


def _optional_parts(clause: Phrase) -> Iterator[Phrase]:
    """Yield what stands between two like marks or after the last one, and then the adverbs and quantifiers."""
    for k, word in enumerate(clause):
        if word.tag & (tag.COMMA | tag.DASH | tag.OPEN):
            yield clause[k : find(clause, tag.CLOSE if word.tag == tag.OPEN else word.tag, k + 1) + 1]
    for k, word in enumerate(clause):
        if word.tag == tag.ADVERB or word.lower in _QUANTIFIERS:
            following = at(clause, k + 1)
            takes_next = (word.lower, following.lower) in _PAIRS or (k == 0 and following.tag == tag.COMMA)
            yield clause[k : k + 2] if takes_next else [word]


def _without(draft: Draft, part: Phrase) -> Option:
    clause, start = draft.clause, draft.clause.index(part[0])
    previous, following = at(clause, start - 1).tag_name, at(clause, start + len(part)).tag_name
    inner = [word for word in part if not word.tag & tag.PUNCTUATION] or part
    opener, first = part[0].kind, inner[0]
    return draft.with_clause(clause[:start] + clause[start + len(part) :]).option(
        "drop",
        opener=opener,
        words=tuple(word.lower for word in inner[:2]),
        start=(opener, first.kind, has(inner, tag.FINITE)),
        shape=(opener, min(len(inner), 5), inner[-1].tag_name),
        role=(opener, first.relation, part[-1].kind, previous),
        after=(first.lower, previous),
        before=(first.lower, following),
        between=(opener, previous, following),
    )


def postpone_adverbial(source: Source, draft: Draft, decide: Decider) -> Draft:
    """Decide whether a fronted adverbial goes to the end: "if it rains, we stay" or "we stay if it rains"."""
    clause, first = draft.clause, at(draft.clause, 0)
    if not (first.tag & (tag.PREPOSITION | tag.ADVERB) or first.relation == rel.OBLIQUE or first.lower in _TEMPORAL):
        return draft
    options = [draft.option("keep")]
    for number, k in enumerate(k for k in range(1, len(clause)) if _may_start_main_clause(clause, k)):
        fronted, rest = (
            trimmed(clause[:k], keeps=_OPENERS),
            clause[k + 1 :] if clause[k].lower == "then" else clause[k:],
        )
        options.append(
            draft.with_clause([*rest, *fronted]).option(
                "postpone",
                first=first.lower,
                between=(clause[k - 1].tag_name, clause[k].tag_name),
                shape=(number, has(fronted, tag.FINITE), min(len(fronted), 4)),
            )
        )
    return decide("adverbial", options, kind=source.kind, wh=source.wh_name)


def _may_start_main_clause(clause: Phrase, k: int) -> bool:
    previous, word = clause[k - 1], clause[k]
    is_subject = word.tag == tag.PRONOUN and word.relation & rel.ANY_SUBJECT
    follows_time = k == 1 and previous.relation == rel.OBLIQUE  # "Tonight my wife and I celebrate."
    is_boundary = previous.tag == tag.COMMA or is_subject or follows_time
    return bool(is_boundary) and has(clause[k:], tag.VERB) and not previous.tag & (tag.WH | tag.PREPOSITION)
