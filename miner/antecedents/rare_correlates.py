"""These rules correct a model's choice of correlate in cases that are too rare for it to learn."""

import re

from miner.antecedents.prepositions import closing_preposition
from miner.antecedents.window import Span, Window
from miner.detection import phrases

_SOME_REASON = re.compile(r"for (some|a) (\w+ )?reason", re.IGNORECASE)


def corrected(window: Window, chosen: Span | None, options: list[Span]) -> Span | None:
    """Return the chosen correlate unless a rule rejects it. If there is none, return an option that a rule accepts."""
    if chosen:
        return None if _lacks_the_preposition(window, chosen) else chosen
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
