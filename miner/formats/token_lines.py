"""Text with a token on each line, and perhaps tags on lines of their own."""

import re
from functools import partial

from miner.text.prose import GAP, Prose

_BREAK = re.compile(r"</?(?:s|p|u|sp|turn|speaker|div\d?|head|title|item|text|doc)[\s>/]", re.IGNORECASE)
_GAP = re.compile(r"<gap[\s>/]", re.IGNORECASE)
_GLUE = re.compile(r"<g ?/?>", re.IGNORECASE)
_NO_TOKEN = r"[ \t]*+(?:(?:<[\w/?!][^\n>]*+>[ \t]*+)*+|#+ [^\t\n]++\t?)(?:\n|\Z)"  # tags, a comment, or nothing


def joined_words(text: str, column: int, separator: str = "\t", blank_ends_sentence: bool = False) -> Prose:
    """The words of one column, with a line for each sentence or paragraph that the file marks."""
    before = rf"(?:[^{separator}\n]*+{separator}{'++' if separator == ' ' else ''}){{0,{column}}}"
    between = re.compile(rf"(?:\A|(?:{separator}.*+)?(?:\n|\Z))(?P<tags>(?:{_NO_TOKEN})*+){before}")
    return Prose(text).sub(between, partial(_joint, blank_ends_sentence))


def _joint(blank_ends_sentence: bool, between: re.Match[str]) -> str:
    if not (tags := between["tags"]):
        return " "
    if _GAP.search(tags):
        return GAP
    if _BREAK.search(tags) or (blank_ends_sentence and "<" not in tags):
        return "\n"
    return "" if _GLUE.search(tags) else " "
