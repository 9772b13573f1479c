"""Merging a correlate into the remnant: "some *shops*" and "how many" give "how many shops"."""

from itertools import takewhile

from miner.antecedents.window import Span
from miner.detection import phrases
from miner.questions import subjects
from miner.questions.draft import Draft
from miner.syntax import lexicon, tag

_QUANTIFIERS = set(
    "a an some several many few certain any another other such one of the much more lot lots bunch couple".split()
)
_MEASURES = {"time", "while", "amount", "sum", "part", "portion", "years", "months", "weeks", "days"}
_PREPOSITION = tag.PREPOSITION | tag.TO


def merged(clause: Draft, correlate: Span, remnant: list[str], stranded: list[str], wh: int) -> list[str]:
    """Drop the correlate from the clause, and return the remnant with its noun."""
    own = [i for i in clause.places if correlate.start <= i < correlate.end]
    if not own:
        return remnant
    if len(own) > 1 and clause.has(own[0], _PREPOSITION):
        own = own[1:]
    has_preposition = clause.has(own[0] - 1, _PREPOSITION)
    is_repeated = has_preposition and clause.lower[own[0] - 1] in (remnant[0], *stranded)
    # "*to* someone" and "to whom", "*for* some reason" and "why"; but "which door he went *through*"
    is_replaced = is_repeated or wh in phrases.ADVERBS or remnant[-1] in ("long", "far")
    if stranded and not is_replaced:  # "went to *the dance*" and "who with"
        return remnant
    clause.drop(own[0] - 1 if is_replaced and has_preposition else own[0], own[-1] + 1)
    if wh == phrases.WHO and clause.places[:1] == [own[-1] + 1] and clause.has(own[-1] + 1, tag.TENSED):
        subjects.make_singular(clause, own[-1] + 1)
    return _with_noun(clause, own, remnant, wh)


def _with_noun(clause: Draft, own: list[int], remnant: list[str], wh: int) -> list[str]:
    last = remnant[-1].lower()
    if last == "which" and len(own) > 2 and clause.lower[own[1]] == "of":  # "one of the games"
        return [*remnant, *(clause.words[i] for i in own[1:])]
    nouns = [i for i in _head_words(clause, own) if _describes_correlate(clause, i, wh) and clause.lower[i] != last]
    if not nouns or any(clause.lower[i] == "or" for i in own):
        return remnant
    words = [clause.words[i] if clause.tags[i] == tag.NAME else clause.lower[i] for i in nouns]
    article = []
    if clause.lower[own[0]] in ("a", "an") and own[1] in nouns:
        article = ["an" if words[0][:1] in "aeiou" else "a"]
    if last == "ones":
        return [*remnant[:-1], *words]
    if last in ("kind", "kinds", "sort", "type"):
        return [*remnant, "of", *words]
    if last == "much":
        link = ["of"] if article else []  # "how much of a loss"
        if clause.tags[nouns[-1]] == tag.PLURAL:
            link.append("in")  # "how much in damages"
        return [*remnant, *link, *article, *words]
    if wh == phrases.HOW_ADJECTIVE and len(remnant) <= 3 and clause.has(own[0] - 1, tag.VERB):
        return [*remnant, *article, *words]
    return [*remnant, *words] if last in ("many", "which", "whose", "what") else remnant


def _head_words(clause: Draft, own: list[int]) -> list[int]:
    """ "a bunch of *old guys* in robes"."""
    start = next(
        (k + 1 for k, i in enumerate(own) if clause.lower[i] == "of" and clause.lower[i - 1] in _QUANTIFIERS), 0
    )
    return list(takewhile(lambda i: not clause.tags[i] & (_PREPOSITION | tag.WH | tag.BREAK), own[start:]))


def _describes_correlate(clause: Draft, i: int, wh: int) -> bool:
    """Whether a word of the correlate says something that the remnant does not: "some *old shops*"."""
    if clause.lower[i] in _QUANTIFIERS or clause.listed(i, lexicon.INDEFINITE_PRONOUNS):
        return False
    if wh in (phrases.HOW_MUCH, phrases.HOW_ADJECTIVE):
        return bool(clause.tags[i] & tag.NOMINAL) and clause.lower[i] not in _MEASURES
    return bool(clause.tags[i] & (tag.NOMINAL | tag.ADJECTIVE))
