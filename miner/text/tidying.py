"""Tidy a text's spaces, quotes and invisible characters, and join tokenized text as a writer would have spaced it."""

import re

from miner.syntax.spelling import CLITIC, CLOSING, OPENING, SPLIT_WORD, unescape_token
from miner.text.prose import Prose

INVISIBLE = r"\u00ad\u200b\ufeff\x00-\x08\x0e-\x1b"  # a soft hyphen, spaces without width, and control characters
_UNTIDY = re.compile(rf"\s{{2,}}|[^\S ]|``|''|[{INVISIBLE}]")
_PRINTABLE_UNTIDY = ("  ", "``", "''")  # `str.isprintable` detects the rest of _UNTIDY
_SPACES = re.compile(r"  +")
_TOKEN_SPACE = re.compile(rf" (?:(?=(?:{CLITIC}|{CLOSING})(?!\S))|(?<=(?<!\S){OPENING} )|(?<=`` ))", re.IGNORECASE)
_ESCAPE = re.compile(r"-[LR][RSC]B-|\\[/*]")
_SPLIT_CLITIC = re.compile(r" (?<=\w )' (?=(?:t|s|re|ve|ll|d|m)\b)| (?<=n )'(?=t\b)|' (?<=n' )(?=t\b)")  # "don ' t"
_SPACED_QUOTES = re.compile(r'(?<![^\s(])"( +)[^"\n]*[^"\s]( +)"(?!\w)')


def tidy(text: str) -> str:
    if text.isprintable() and not any(map(text.__contains__, _PRINTABLE_UNTIDY)):
        return text
    return _UNTIDY.sub(_tidy_replacement, text)


def tidy_prose(prose: Prose) -> Prose:
    return prose.sub(_UNTIDY, _tidy_replacement)


def _tidy_replacement(match: re.Match[str]) -> str:
    if match[0] in ("``", "''"):
        return '"'
    return " " if match[0].isspace() else ""


def detokenized(prose: Prose) -> Prose:
    """Turn `" I do n't , "` into `"I don't,"`, so that words are counted as in any other text."""
    prose = prose.sub(_SPACES, " ").sub(_ESCAPE, lambda escape: unescape_token(escape[0])).sub(_SPLIT_CLITIC, "'")
    prose = prose.sub(_TOKEN_SPACE, "").sub(SPLIT_WORD, "")
    return prose.edited((*quoted.span(n), "") for quoted in _SPACED_QUOTES.finditer(prose.text) for n in (1, 2))
