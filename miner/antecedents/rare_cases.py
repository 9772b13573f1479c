"""These rules correct a model's choice of antecedent and correlate in cases that are too rare for it to learn."""

import re
from itertools import takewhile

from miner.antecedents.prepositions import closing_preposition
from miner.antecedents.spans import containment_matrix
from miner.antecedents.variables import asks_for_contrast
from miner.antecedents.window import Span, Window
from miner.detection import phrases
from miner.syntax import rel, tag
from miner.syntax.clauses import subtree_spans
from miner.syntax.sentences import Sentence
from miner.syntax.tokens import trimmed

_HANDLE = re.compile(r"@\w")
_SOME_REASON = re.compile(r"for (some|a) (\w+ )?reason", re.IGNORECASE)
_DOUBT = re.compile(
    r"(?:\b(?:n['’]?t|not|never|no longer) (?:\w+ly |so |quite |even |at all )?"
    r"(?:think|thought|believed?|expect(?:s|ed)?|suppose|sure|certain|convinced)"
    r"|\b(?:i|you|he|she|we|they) (?:\w+ly )?doubt(?:s|ed)?)(?: that)?$",
    re.IGNORECASE,
)
_DOUBT_REACH = 6  # tokens


def doubt_before(window: Window, span: Span) -> int | None:
    """Return where the "*I'm not sure*" or "*she doubts that*" that embeds a span starts, or None if there is none."""
    sentence = window.sentences[span.sentence]
    first = max(span.start - _DOUBT_REACH, 0)
    if not _DOUBT.search(sentence.string(first, span.start)):
        return None
    subjects = [i for i in range(span.start) if sentence.tokens["rel"][i] & rel.SUBJECT]
    return int(subtree_spans(sentence.tokens)["start"][subjects[-1]]) if subjects else first


def with_doubt(window: Window, pieces: tuple[Span, ...]) -> tuple[Span, ...]:
    """Extend the antecedent of "why" over a doubt about it. Without "I'm not sure", "I buy it" says the opposite."""
    is_plain_why = window.site.wh == phrases.WHY and "not" not in map(str.lower, window.words([window.remnant]))
    start = doubt_before(window, pieces[0]) if is_plain_why else None
    if start is None or (pieces[0].sentence == window.remnant.sentence and start < window.site.end <= pieces[0].start):
        return pieces
    extended = pieces[0]._replace(start=start), *pieces[1:]
    return extended if containment_matrix(list(extended), window.candidates).all(axis=0).any() else pieces


def without_addressees(window: Window, pieces: tuple[Span, ...]) -> tuple[Span, ...]:
    """Drop the user names that open a reply, "*@jo @al* it broke", but not the subject of "*@jo* will pay"."""
    if not pieces:
        return pieces
    (n, start, end), sentence = pieces[0], window.sentences[pieces[0].sentence]
    handles = len(list(takewhile(_HANDLE.match, sentence.words())))
    if handles and _continues_subject(sentence, handles):
        handles -= 1
    if start >= handles:
        return pieces
    start, end = trimmed(sentence.tokens, min(handles, end), end)
    return (Span(n, int(start), int(end)), *pieces[1:]) if start < end else pieces[1:]


def _continues_subject(sentence: Sentence, k: int) -> bool:
    """Return whether token k makes the word before it part of a subject: "@jo *never paid*", "*'s* car", "*and* I"."""
    if k < len(sentence) and sentence.words()[k] in ("'s", "’s", "and"):
        return True
    after_adverbs = next((word_tag for word_tag in sentence.tokens["tag"][k:] if word_tag != tag.ADVERB), 0)
    return bool(after_adverbs & (tag.VERB | tag.FINITE))


def without_interrupted_predicate(window: Window, pieces: tuple[Span, ...]) -> tuple[Span, ...]:
    """Keep only the subject in "*The prize* -- nobody will say how much -- goes to a student". It has no correlate."""
    site, tags = window.site, window.sluice_sentence.tokens["tag"]
    if len(pieces) != 2 or not pieces[0] < window.remnant < pieces[1] or tags[site.start] != tag.WH:
        return pieces
    is_subject = not (tags[pieces[0].start : pieces[0].end] & tag.VERB).any() and tags[pieces[1].start] & tag.FINITE
    return pieces[:1] if is_subject and site.wh in phrases.DEGREES else pieces


def corrected(window: Window, chosen: Span | None, options: list[Span]) -> Span | None:
    """Return the chosen correlate unless a rule rejects it. If there is none, return an option that a rule accepts.

    The options come with the likeliest first.
    """
    if chosen:
        return None if _lacks_the_preposition(window, chosen) else chosen
    if asks_for_contrast(window) and window.site.wh not in (phrases.WHY, phrases.HOW):  # These need no phrase.
        return next(iter(options), None)
    return next((span for span in options if _is_some_reason(window, span)), None)


def _is_some_reason(window: Window, span: Span) -> bool:
    """Return whether the span is the correlate in "He left *for some reason*. Why?"."""
    n, start, end = span
    return window.site.wh == phrases.WHY and bool(_SOME_REASON.fullmatch(window.sentences[n].string(start, end)))


def _lacks_the_preposition(window: Window, span: Span) -> bool:
    """Return whether a span lacks the remnant's preposition: "who with" fits "with *someone*", not "baked *a cake*"."""
    preposition, (n, start, _) = closing_preposition(window), span
    if not preposition or window.site.wh not in (phrases.WHO, phrases.WHAT):
        return False
    return preposition not in map(str.lower, window.sentences[n].words(max(start - 1, 0), start + 1))
