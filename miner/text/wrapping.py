"""Tell the line breaks that only wrap a paragraph from those that end a sentence, and see when neither shows."""

import operator
import re
from array import array
from collections.abc import Container, Sequence
from itertools import compress, count, pairwise
from statistics import fmean, pstdev

from miner import limits
from miner.text.boundaries import ABBREVIATIONS, CLOSERS, STARTERS, Spans, word_before
from miner.text.pages import with_words_rejoined, without_page_furniture

_PREPOSITIONS = frozenset("OF ON IN TO BY WITH FROM THAN".split())
_LINE_BREAKS = "\r\x85\u2028\u2029"
_MIN_WIDTH, _MAX_WIDTH = 30, 200  # under the minimum, a full line is a wrap only if its sentence plainly runs on
_FULL_LINE = 0.8  # of the text's width
_MIN_WRAPS = 3  # fewer leave the width in doubt, since the longest line is always full
_FULL_LINES_NEEDED = 0.6, 0  # a fraction of the lines that end in mid-sentence, and a minimum number
_FULL_LINES_NEEDED_UNPUNCTUATED = 0.9, 5  # it takes more to tell such a paragraph from a list of utterances
_MIN_VERSE_LINES = 0.2, 2  # lines with a comma before the next one's capital: a fraction of all lines, and a number
_MAX_VERSE_WIDTH, _MAX_VERSE_SPREAD = 80, 0.3  # turns of talk end in commas too, but differ more in length
_LINES_PER_MARK = 4  # punctuated text has a full stop, question mark or exclamation mark at least this often
_OPENINGS_PER_LOWER_CASE = 3  # in capitalized text, fewer than one opening line in this many starts in lower case
_SHORT_QUESTION = re.compile(r"(?i)(wh\w+|how)(( \w+){0,2} ?\?| not)?")
_STOPS, _AFTER_STOP = tuple(".?!…:"), f"{CLOSERS} "
_ABBREVIATION_ENDS = frozenset(f" {word}."[-3:] for word in ABBREVIATIONS)
_DANGLING = frozenset("the a an my your our their of and or but to i with for from at in on we they if as".split())
_MIN_DANGLING = 0.1, 2  # a fraction of the lines, and a number
_MAX_SPREAD = 0.5  # of the lengths of lines that were cut to fit; that of utterances is about 1
_MAX_EVEN_SPREAD, _MIN_EVEN_LINES = 0.1, 6  # lines that are as even as this were cut, whatever words they end in
_MAX_UTTERANCE_WORDS = 40, 100  # between two commas: where sentences lack stops, and where they have them
_MAX_COUNTED_WORDS = 100_000  # in a sentence, since a list of words takes far more memory than their text
_MAX_MEAN_CHARACTERS = 160  # in the sentences of ordinary text
_MAX_LINES_PER_STOP = 5


def unwrapped(text: str) -> str:
    """Return the text at the same length, with spaces for the line breaks that only wrap a paragraph."""
    text = text.replace("\r\n", " \n") if "\r" in text else text
    for other in _LINE_BREAKS:
        text = text.replace(other, "\n")
    if "\n" not in text:
        return text
    joined, is_wrapped = _with_lines_joined(text)
    if not (is_wrapped or "\f" in text):
        return joined
    if (body := without_page_furniture(text)) != text:
        joined, _ = _with_lines_joined(body)
    return with_words_rejoined(body, joined)


def _with_lines_joined(text: str) -> tuple[str, bool]:
    """Return the text with spaces for its wraps, and whether it is hard-wrapped."""
    raw_lines = text.split("\n")
    lines = list(map(str.rstrip, raw_lines))
    nonblank = array("i", compress(count(), lines))
    open_ended = {n: next_n for n, next_n in pairwise(nonblank) if not _ends_sentence(lines[n])}
    if not open_ended:
        return text, False
    width = sorted(filter(None, map(len, lines)))[len(nonblank) * 9 // 10]  # the 90th percentile
    spacing = min(next_n - n for n, next_n in open_ended.items())  # 2 if a blank line follows every line
    is_all_caps, mark_count = text.isupper(), _count_stops(text)

    def is_full(n: int, next_n: int) -> bool:
        """Return whether line n is so long that the next line's first word would hardly have fitted."""
        return len(lines[n]) + len(lines[next_n].split(None, 1)[0]) + 1 >= _FULL_LINE * width

    def runs_on(n: int, next_n: int) -> bool:
        if is_all_caps:
            return not _PREPOSITIONS.isdisjoint((lines[n].rsplit(None, 1)[-1], lines[next_n].split(None, 1)[0]))
        return lines[next_n].lstrip()[0].islower() or _ends_in_abbreviation(lines[n])

    adjacent = [(n, next_n) for n, next_n in open_ended.items() if next_n - n == spacing]
    is_verse = width <= _MAX_VERSE_WIDTH and not is_all_caps and _is_verse(lines, nonblank, adjacent)
    may_wrap = adjacent if width <= _MAX_WIDTH else []
    wraps = [pair for pair in may_wrap if is_full(*pair) and (width >= _MIN_WIDTH or runs_on(*pair))]
    fraction, minimum = _FULL_LINES_NEEDED if mark_count else _FULL_LINES_NEEDED_UNPUNCTUATED
    is_wrapped = len(wraps) >= max(fraction * len(adjacent), minimum)
    may_be_prose = is_wrapped or _LINES_PER_MARK * mark_count >= len(nonblank)
    full = set(wraps) if is_wrapped else set()
    joins = [pair for pair in adjacent if pair not in full and runs_on(*pair)] if may_be_prose else []
    if joins and not _is_capitalized(lines, nonblank, open_ended):
        joins = []  # In chat and transcripts, a lower-case letter at the start of a line is no sign of a wrap.
    if is_wrapped:
        others = (pair for pair in pairwise(nonblank) if pair[1] - pair[0] == spacing and pair not in full)
        joins += [*wraps, *(pair for pair in others if is_full(*pair))]
    joins = adjacent if is_verse else joins
    ends = ["\n"] * (len(lines) - 1) + [""]
    for n, next_n in joins:
        if is_verse or len(wraps) >= _MIN_WRAPS or not _starts_utterance(lines[next_n].strip()):
            ends[n:next_n] = " " * spacing
    return "".join(map(operator.add, raw_lines, ends)) if joins else text, is_wrapped


def _is_verse(lines: list[str], nonblank: Sequence[int], adjacent: list[tuple[int, int]]) -> bool:
    """Return whether the lines are of like length, and often start with a capital although a comma ends the last."""
    fraction, minimum = _MIN_VERSE_LINES
    run_on = sum(lines[n].endswith((",", ";")) and lines[next_n].lstrip()[0].isupper() for n, next_n in adjacent)
    if run_on < max(fraction * len(nonblank), minimum):
        return False
    return _spread([len(lines[n]) for n in nonblank]) < _MAX_VERSE_SPREAD


def _spread(lengths: list[int]) -> float:
    """Return the coefficient of variation."""
    return pstdev(lengths) / fmean(lengths)


def _starts_utterance(line: str) -> bool:
    first_word = line.split(None, 1)[0]
    return bool(_SHORT_QUESTION.fullmatch(line)) or (
        first_word[:2].istitle() and first_word.lower() in STARTERS - {"i"}
    )


def _is_capitalized(lines: list[str], nonblank: Sequence[int], open_ended: Container[int]) -> bool:
    """Return whether the lines that start a sentence mostly start with a capital."""
    openings = [nonblank[0], *(next_n for n, next_n in pairwise(nonblank) if n not in open_ended)]
    return _OPENINGS_PER_LOWER_CASE * sum(lines[n].lstrip()[0].islower() for n in openings) < len(openings)


def is_punctuated(text: str, lines: int) -> bool:
    """Return whether a text of so many lines has enough stops to show where its sentences end."""
    return not lines or _MAX_LINES_PER_STOP * _count_stops(text) >= lines


def lacks_sentence_ends(text: str, spans: Spans) -> bool:
    """Return whether a text has neither stops nor a line for each utterance, as automatic captions have not."""
    if len(text) > _MAX_MEAN_CHARACTERS * len(spans) > 0 and _mostly_runs_on(text, spans):
        return True
    if is_punctuated(text, text.count("\n")):
        return False
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    return not is_punctuated(text, len(lines)) and _are_cut_to_fit(lines[:-1])


def _mostly_runs_on(text: str, spans: Spans) -> bool:
    """Return whether most words are in sentences that are too long for an utterance, and have hardly a comma.

    A sentence that is too long to parse is skipped by itself, and so it counts only if there is no other.
    """
    is_common_word = str.isupper if text.isupper() else str.islower  # a table has names and numbers instead
    sizes, has_stops = [], 2 * _count_stops(text) > len(spans)
    for sentence in map(text.__getitem__, map(slice, spans.starts, spans.ends)):
        words, pauses = sentence.split(None, _MAX_COUNTED_WORDS), sentence.count(", ") + sentence.count("; ")
        bound = _MAX_UTTERANCE_WORDS[has_stops or _ends_sentence(sentence.rstrip())] * (1 + pauses)
        sizes.append((len(words), len(words) > bound and sum(map(is_common_word, words)) > bound))
    sizes = [(words, runs_on) for words, runs_on in sizes if words <= limits.TOKENS_TO_PARSE] or sizes
    return 2 * sum(words for words, runs_on in sizes if runs_on) > sum(words for words, _ in sizes)


def _count_stops(text: str) -> int:
    return text.count(".") + text.count("?") + text.count("!")


def _are_cut_to_fit(lines: list[str]) -> bool:
    """Return whether lines end wherever the room did: they are of like length, and some end in words such as "the"."""
    (fraction, minimum), lengths = _MIN_DANGLING, list(map(len, lines))
    if len(lines) <= minimum or 2 * sum(line[:2].istitle() for line in lines) > len(lines):
        return False  # verse and lists start their lines with capitals
    spread = _spread(lengths)
    dangling = sum(line.rsplit(None, 1)[-1].lower() in _DANGLING for line in lines)
    is_even = spread < _MAX_EVEN_SPREAD and len(lines) >= _MIN_EVEN_LINES and min(lengths) >= _MIN_WIDTH
    return is_even or (spread < _MAX_SPREAD and dangling >= max(fraction * len(lines), minimum))


def _ends_sentence(line: str) -> bool:
    if line[-3:].lower() in _ABBREVIATION_ENDS:
        return not _ends_in_abbreviation(line)
    return line.rstrip(_AFTER_STOP).endswith(_STOPS)


def _ends_in_abbreviation(line: str) -> bool:
    return line.endswith(".") and word_before(line, len(line) - 1) in ABBREVIATIONS
