"""Text with single spaces, plain quotes and no entities."""

import html
import re

_UNTIDY = r"\s{2,}|[^\S ]|``|''|[\u00ad\u200b\ufeff\x00-\x08\x0e-\x1b]"
_UNTIDY_TEXT, _UNTIDY_SGML = re.compile(_UNTIDY), re.compile(rf"{_UNTIDY}|&#?\w{{1,8}};")
_SUSPECT = ("  ", "``", "''", "&")  # all else that is untidy is unprintable


def tidy(text: str, entities: bool) -> str:
    if text.isprintable() and not any(map(text.__contains__, _SUSPECT)):
        return text
    return (_UNTIDY_SGML if entities else _UNTIDY_TEXT).sub(_usual, text)


def tidy_with_places(text: str, offset: int, entities: bool) -> tuple[str, list[int]]:
    """And each character's place in the original, where the text starts at `offset`."""
    places: list[int] = []
    tidied, start = "", 0
    for match in (_UNTIDY_SGML if entities else _UNTIDY_TEXT).finditer(text):
        usual = _usual(match)
        tidied += text[start : match.start()] + usual
        places += range(offset + start, offset + match.start() + len(usual))
        start = match.end()
    return tidied + text[start:], [*places, *range(offset + start, offset + len(text) + 1)]


def _usual(match: re.Match[str]) -> str:
    odd = match[0]
    if odd.startswith("&"):
        return html.unescape(odd)
    if odd in ("``", "''"):
        return '"'
    return " " if odd.isspace() else ""  # a soft hyphen or a control character
