"""Rules for the correlates of which running text has too few to learn from."""

import re

from miner.antecedents.prepositions import closing_preposition
from miner.antecedents.window import Span, Window
from miner.detection import phrases

_SOME_REASON = re.compile(r"for (some|a) (\w+ )?reason", re.IGNORECASE)


def mended(window: Window, chosen: Span | None, options: list[Span]) -> Span | None:
    if chosen:
        return None if _lacks_the_preposition(window, chosen) else chosen
    return next((span for span in options if _is_some_reason(window, span)), None)


def _is_some_reason(window: Window, span: Span) -> bool:
    """ "He left *for some reason*. Why?"."""
    n, start, end = span
    return window.site.wh == phrases.WHY and bool(_SOME_REASON.fullmatch(window.sentences[n].string(start, end)))


def _lacks_the_preposition(window: Window, span: Span) -> bool:
    """ "who with" can ask about "danced with *someone*", but not about "baked *a cake*"."""
    preposition, (n, start, _) = closing_preposition(window), span
    if not preposition or window.site.wh not in (phrases.WHO, phrases.WHAT):
        return False
    return preposition not in map(str.lower, window.sentences[n].words(max(start - 1, 0), start + 1))
