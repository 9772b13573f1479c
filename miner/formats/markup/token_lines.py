"""Text with a token on each line, and perhaps tags on lines of their own."""

import re
from functools import partial

from miner.text.prose import GAP, Prose

_BREAK = re.compile(r"</?(?:s|p|u|sp|turn|speaker|div\d?|head|title|item|text|doc)[\s>/]", re.IGNORECASE)
_GAP = re.compile(r"<gap[\s>/]|<unclear ?/>", re.IGNORECASE)
_GLUE = re.compile(r"<g ?/?>", re.IGNORECASE)
_TAGS = r"<[\w/?!][^\t\n]*>"
_FALSE_START = r"<trunc>\s*+(?:[^<\n].*+\n){0,20}</trunc>"
_COMMENT = r"#+ [^\t\n]++"
_LINE_WITHOUT_TOKEN = rf"[ \t]*+(?:{_FALSE_START}|{_COMMENT}|{_TAGS})?[ \t]*+(?:\n|\Z)"


def joined_words(text: str, column: int, separator: str = "\t", blank_ends_sentence: bool = False) -> Prose:
    """The words of one column, with a line for each sentence or paragraph that the file marks."""
    cell = r"[^\t\n]*+\t" if separator == "\t" else r"\S*+ ++"
    rest_of_line, cells_before = rf"(?:{separator}.*+)?(?:\n|\Z)", rf"(?:{cell}){{0,{column}}}"
    between_words = re.compile(rf"(?:\A|{rest_of_line})(?P<tags>(?:{_LINE_WITHOUT_TOKEN})*+){cells_before}")
    return Prose(text).sub(between_words, partial(_joint, blank_ends_sentence))


def _joint(blank_ends_sentence: bool, between: re.Match[str]) -> str:
    if not (tags := between["tags"]):
        return " "
    if _GAP.search(tags):
        return GAP
    if _BREAK.search(tags) or (blank_ends_sentence and "<" not in tags):
        return "\n"
    return "" if _GLUE.search(tags) else " "
