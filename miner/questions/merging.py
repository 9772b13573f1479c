"""This module merges a correlate into the remnant: "some *shops*" and "how many" give "how many shops"."""

from itertools import takewhile

from miner.antecedents.window import Span
from miner.detection import phrases
from miner.questions import subjects
from miner.questions.draft import ClauseDraft
from miner.syntax import lexicon, tag

_QUANTIFIERS = set(
    "a an some several many few certain any another other such one of the much more lot lots bunch couple".split()
)
_MEASURES = {"time", "while", "amount", "sum", "part", "portion", "years", "months", "weeks", "days"}
_PREPOSITION = tag.PREPOSITION | tag.TO


def merge(clause: ClauseDraft, correlate: Span, remnant: list[str], stranded: list[str], wh: int) -> list[str]:
    """Drop the correlate from the clause, and return the remnant with the correlate's noun."""
    tokens = [i for i in clause.indices if correlate.start <= i < correlate.end]
    if not tokens:
        return remnant
    if len(tokens) > 1 and clause.has_tag(tokens[0], _PREPOSITION):
        tokens = tokens[1:]
    has_preposition = clause.has_tag(tokens[0] - 1, _PREPOSITION)
    is_repeated = has_preposition and clause.lower[tokens[0] - 1] in (remnant[0], *stranded)
    # The remnant replaces the preposition too in "*to* someone ... to whom" and "*for* some reason ... why".
    is_replaced = is_repeated or wh in phrases.ADVERBS or remnant[-1] in ("long", "far")
    if stranded and not is_replaced:  # "went to *the dance*" and "who with"
        return remnant
    start, end = tokens[0], tokens[-1] + 1
    clause.drop(start - 1 if is_replaced and has_preposition else start, end)
    if wh == phrases.WHO and clause.indices[:1] == [end] and clause.has_tag(end, tag.TENSED):
        subjects.make_singular(clause, end)
    return _with_noun(clause, tokens, remnant, wh)


def _with_noun(clause: ClauseDraft, tokens: list[int], remnant: list[str], wh: int) -> list[str]:
    """Return the remnant with the descriptive words of the correlate, whose token indices are given."""
    last = remnant[-1].lower()
    if last == "which" and len(tokens) > 2 and clause.lower[tokens[1]] == "of":  # "one of the games"
        return [*remnant, *(clause.words[i] for i in tokens[1:])]
    nouns = [i for i in _head_words(clause, tokens) if _is_descriptive(clause, i, wh) and clause.lower[i] != last]
    if not nouns or any(clause.lower[i] == "or" for i in tokens):
        return remnant
    words = [clause.words[i] if clause.tags[i] == tag.NAME else clause.lower[i] for i in nouns]
    article = []
    if clause.lower[tokens[0]] in ("a", "an") and tokens[1] in nouns:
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
    if wh == phrases.HOW_ADJECTIVE and len(remnant) <= 3 and clause.has_tag(tokens[0] - 1, tag.VERB):
        return [*remnant, *article, *words]
    return [*remnant, *words] if last in ("many", "which", "whose", "what") else remnant


def _head_words(clause: ClauseDraft, tokens: list[int]) -> list[int]:
    """Return the words between any partitive and any postmodifier: "a bunch of *old guys* in robes"."""
    partitives = [k for k, i in enumerate(tokens) if clause.lower[i] == "of" and clause.lower[i - 1] in _QUANTIFIERS]
    start = partitives[0] + 1 if partitives else 0
    return list(takewhile(lambda i: not clause.tags[i] & (_PREPOSITION | tag.WH | tag.BREAK), tokens[start:]))


def _is_descriptive(clause: ClauseDraft, i: int, wh: int) -> bool:
    """Return whether a word of the correlate says something that the remnant does not: "some *old shops*"."""
    if clause.lower[i] in _QUANTIFIERS or clause.is_one_of(i, lexicon.INDEFINITE_PRONOUNS):
        return False
    if wh in (phrases.HOW_MUCH, phrases.HOW_ADJECTIVE):
        return bool(clause.tags[i] & tag.NOMINAL) and clause.lower[i] not in _MEASURES
    return bool(clause.tags[i] & (tag.NOMINAL | tag.ADJECTIVE))
