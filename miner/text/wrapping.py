"""Tell the line breaks that only wrap a paragraph from those that end a sentence."""

import operator
import re
from array import array
from itertools import pairwise

from miner.text.boundaries import ABBREVIATIONS, CLOSERS, word_before

_PREPOSITIONS = frozenset("OF ON IN TO BY WITH FROM THAN".split())
_LINE_BREAKS = "\r\x85\u2028\u2029"
_MIN_WIDTH, _MAX_WIDTH = 30, 200  # under the minimum, a full line is a wrap only if its sentence plainly runs on
_FULL_LINE = 0.8  # of the text's width
_MIN_WRAPS = 3  # fewer leave the width in doubt, since the longest line is always full
_FULL_LINES_NEEDED = 0.6, 0  # a fraction of the lines that end in mid-sentence, and a minimum number
_FULL_LINES_NEEDED_UNPUNCTUATED = 0.9, 5  # it takes more to tell such a paragraph from a list of utterances
_LINES_PER_MARK = 4  # punctuated text has a full stop, question mark or exclamation mark at least this often
_OPENINGS_PER_LOWER_CASE = 3  # in capitalized text, fewer than one opening line in this many starts in lower case
_SHORT_QUESTION = re.compile(r"(?i)(wh\w+|how)( \w+){0,2} ?\?")
_ENDS_SENTENCE = re.compile(rf"[.?!…:][{CLOSERS} ]*$")


def unwrapped(text: str) -> str:
    """Return the text at the same length, with spaces for the line breaks that only wrap a paragraph."""
    text = text.replace("\r\n", " \n")
    for other in _LINE_BREAKS:
        text = text.replace(other, "\n")
    lines = text.split("\n")
    nonblank = array("i", (n for n, line in enumerate(lines) if line.strip()))
    open_ended = {n: next_n for n, next_n in pairwise(nonblank) if not _ends_sentence(lines[n])}
    if not open_ended:
        return text
    width = sorted(len(lines[n].rstrip()) for n in nonblank)[len(nonblank) * 9 // 10]  # the 90th percentile
    spacing = min(next_n - n for n, next_n in open_ended.items())  # 2 if a blank line follows every line
    is_all_caps, mark_count = text.isupper(), sum(map(text.count, ".?!"))

    def is_full(n: int, next_n: int) -> bool:
        """Return whether line n is so long that the next line's first word would hardly have fitted."""
        return len(lines[n].rstrip()) + len(lines[next_n].split(None, 1)[0]) + 1 >= _FULL_LINE * width

    def runs_on(n: int, next_n: int) -> bool:
        if is_all_caps:
            return not _PREPOSITIONS.isdisjoint((lines[n].rsplit(None, 1)[-1], lines[next_n].split(None, 1)[0]))
        return lines[next_n].lstrip()[0].islower() or _ends_in_abbreviation(lines[n])

    adjacent = [(n, next_n) for n, next_n in open_ended.items() if next_n - n == spacing]
    wraps = [pair for pair in adjacent if is_full(*pair) and (width >= _MIN_WIDTH or runs_on(*pair))]
    fraction, minimum = _FULL_LINES_NEEDED if mark_count else _FULL_LINES_NEEDED_UNPUNCTUATED
    is_wrapped = width <= _MAX_WIDTH and len(wraps) >= max(fraction * len(adjacent), minimum)
    # In chat and transcripts, a lower-case letter at the start of a line is no sign of a wrap.
    openings = [nonblank[0], *(next_n for n, next_n in pairwise(nonblank) if n not in open_ended)]
    lower_case_openings = [n for n in openings if lines[n].lstrip()[0].islower()]
    is_capitalized = len(lower_case_openings) < len(openings) / _OPENINGS_PER_LOWER_CASE
    is_punctuated = mark_count >= len(nonblank) / _LINES_PER_MARK
    is_prose = is_capitalized and (is_wrapped or is_punctuated)

    def is_wrap(n: int, next_n: int) -> bool:
        if len(wraps) < _MIN_WRAPS and _SHORT_QUESTION.fullmatch(lines[next_n].strip()):
            return False  # it is a new turn in a dialogue
        if is_wrapped and is_full(n, next_n):
            return True
        return is_prose and n in open_ended and runs_on(n, next_n)

    ends = ["\n"] * (len(lines) - 1) + [""]
    for n, next_n in pairwise(nonblank):
        if next_n - n == spacing and is_wrap(n, next_n):
            ends[n:next_n] = " " * spacing
    return "".join(map(operator.add, lines, ends))


def _ends_sentence(line: str) -> bool:
    return bool(_ENDS_SENTENCE.search(line.rstrip()[-8:])) and not _ends_in_abbreviation(line)


def _ends_in_abbreviation(line: str) -> bool:
    line = line.rstrip()
    return line.endswith(".") and word_before(line, len(line) - 1) in ABBREVIATIONS
