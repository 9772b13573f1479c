"""These rules give the variables by which the literature sorts sluices, as far as words and tags settle them."""

import re

from miner.antecedents.window import Span, Window
from miner.detection.phrases import wh_word
from miner.detection.suggest import second_wh_word
from miner.syntax import tag
from miner.syntax.lexicon import WH_FORMS

CORRELATE_TYPES = ("indefinite", "definite", "contrast")
_INDEFINITE_OPENERS = set("a an some one ones another any several many few much more certain other various no".split())
_INDEFINITE_PRONOUN = re.compile(r"(?:some|any)(?:one|body|thing|where|how|time|day|place)")
_DEFINITE_OPENERS = set("the this that these those here there now then today yesterday tomorrow tonight".split())


def second_wh_offset(window: Window) -> int | None:
    """Return where in the remnant a second WH-phrase has its WH-word: "who to *whom*", but not "when or where"."""
    tokens, site = window.sluice_sentence.tokens, window.site
    second = second_wh_word(tokens, wh_word(tokens, site.start, site.end))
    return int(second - site.start) if 0 <= second < site.end else None


def asks_for_contrast(window: Window) -> bool:
    """Accept "who *else*" and "which *other* towns"."""
    return any(word.lower() in ("else", "other", "others") for word in window.words([window.remnant]))


def correlate_type(window: Window, correlate: Span) -> str:
    """Return "contrast" for what the remnant sets itself against, and otherwise the type of the correlate's opener."""
    n, start, end = correlate
    tags = window.sentences[n].tokens["tag"][start:end].tolist()
    words = [word.lower() for word in window.sentences[n].words(start, end)]
    first = next((k for k, word_tag in enumerate(tags) if not word_tag & (tag.PREPOSITION | tag.TO | tag.QUOTE)), 0)
    if asks_for_contrast(window) or (words[first] in WH_FORMS.split() and _follows_not(window)):
        return "contrast"
    if words[first] in _INDEFINITE_OPENERS or _INDEFINITE_PRONOUN.fullmatch(words[first]) or "or" in words:
        return "indefinite"
    is_name = tags[first] == tag.NAME and not any(word_tag & (tag.NOUN | tag.PLURAL) for word_tag in tags)
    has_possessor = any(word_tag == tag.POSSESSIVE for word_tag in tags[first : first + 3]) and "of" not in words[:3]
    is_definite = words[first] in _DEFINITE_OPENERS or tags[first] == tag.PRONOUN or is_name or has_possessor
    return "definite" if is_definite else "indefinite"


def _follows_not(window: Window) -> bool:
    """Accept "I know which puppy he chose, but *not* which kitten"."""
    start = window.site.start
    return "not" in window.sluice_sentence.words(max(start - 1, 0), start)
