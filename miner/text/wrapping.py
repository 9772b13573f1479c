"""Telling the line breaks that only wrap a paragraph from those that end a sentence."""

import operator
import re
from array import array
from itertools import pairwise

from miner.text.boundaries import ABBREVIATIONS, CLOSERS, word_before

_LINKS = frozenset("OF ON IN TO BY WITH FROM THAN".split())
_LINE_BREAKS = "\r\x85\u2028\u2029"
_WIDEST_WRAP = 200
_FEWEST_WRAPS = 3  # that show a width beyond doubt, since the longest line is always full
_SHORT_QUESTION = re.compile(r"(?i)(wh\w+|how)( \w+){0,2} ?\?")
_ENDS_SENTENCE = re.compile(rf"[.?!…:][{CLOSERS} ]*$")


def unwrapped(text: str) -> str:
    """The same text, character for character, with spaces for the line breaks that only wrap a paragraph."""
    text = text.replace("\r\n", " \n")
    for other in _LINE_BREAKS:
        text = text.replace(other, "\n")
    lines = text.split("\n")
    filled = array("i", (n for n, line in enumerate(lines) if line.strip()))
    open_ended = {n: after for n, after in pairwise(filled) if not _is_closed(lines[n])}
    if not open_ended:
        return text
    width = sorted(len(lines[n].rstrip()) for n in filled)[len(filled) * 9 // 10]
    spacing = min(after - n for n, after in open_ended.items())  # 2 if a blank line follows every line
    capitals, marks = text.isupper(), sum(map(text.count, ".?!"))

    def is_full(n: int, after: int) -> bool:
        """The next line's first word would hardly have fitted."""
        return len(lines[n].rstrip()) + len(lines[after].split(None, 1)[0]) + 1 >= 0.8 * width

    def runs_on(n: int, after: int) -> bool:
        if capitals:
            return not _LINKS.isdisjoint((lines[n].rsplit(None, 1)[-1], lines[after].split(None, 1)[0]))
        return lines[after].lstrip()[0].islower() or _ends_in_abbreviation(lines[n])

    adjacent = [(n, after) for n, after in open_ended.items() if after - n == spacing]
    wraps = [pair for pair in adjacent if is_full(*pair) and (width >= 30 or runs_on(*pair))]
    # Without punctuation, only many full lines tell a paragraph from utterances.
    enough = 0.6 * len(adjacent) if marks else max(0.9 * len(adjacent), 5)
    is_wrapped = width <= _WIDEST_WRAP and len(wraps) >= enough
    # In chat and transcripts, a small letter at the start of a line says nothing.
    openings = [filled[0], *(after for n, after in pairwise(filled) if n not in open_ended)]
    small_openings = [n for n in openings if lines[n].lstrip()[0].islower()]
    is_capitalized = len(small_openings) < len(openings) / 3
    is_punctuated = marks >= len(filled) / 4
    is_prose = is_capitalized and (is_wrapped or is_punctuated)

    def is_wrap(n: int, after: int) -> bool:
        if len(wraps) < _FEWEST_WRAPS and _SHORT_QUESTION.fullmatch(lines[after].strip()):
            return False  # a turn of talk
        if is_wrapped and is_full(n, after):
            return True
        return is_prose and n in open_ended and runs_on(n, after)

    ends = ["\n"] * (len(lines) - 1) + [""]
    for n, after in pairwise(filled):
        if after - n == spacing and is_wrap(n, after):
            ends[n:after] = " " * spacing
    return "".join(map(operator.add, lines, ends))


def _is_closed(line: str) -> bool:
    return bool(_ENDS_SENTENCE.search(line.rstrip()[-8:])) and not _ends_in_abbreviation(line)


def _ends_in_abbreviation(line: str) -> bool:
    line = line.rstrip()
    return line.endswith(".") and word_before(line, len(line) - 1) in ABBREVIATIONS
