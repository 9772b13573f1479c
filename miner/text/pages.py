"""Undo what printing does to hard-wrapped text: page numbers, running heads, and words divided between lines.

Both functions keep the text's length, so that offsets stay as they are.
"""

import re
from collections import Counter
from itertools import pairwise

from miner.text.tidying import SOFT_HYPHEN

_NUMBER = r"(?:[-–—\[] ?)?(?:[Pp]age )?(?!(?:1[5-9]|20)\d\d)\d{1,4}(?: of \d+)?(?: ?[-–—\]])?"  # but not a year
_CAPITALS = r"[A-Z][^a-z\n]{3,45}[A-Z]"
_PAGE_NUMBER = re.compile(rf"{_NUMBER}(?:[ |]++{_CAPITALS})?|{_CAPITALS}[ |]++{_NUMBER}")
_PAGE_NUMBER_LINE = re.compile(rf"\n *+(?=[-–—\[\d]|[Pp]age |[A-Z][^a-z])(?:{_PAGE_NUMBER.pattern})\s*\n")
_LINE = re.compile(r"\S(?:[^\n\f]*\S)?")
_HEAD = re.compile(r"[^a-z\"“].{1,78}[^.?!,;:\"”-]")  # a line that could be a running head
_FOOTNOTE = re.compile(r"\d{1,3}[.)]? ?[A-Z“\"]")
_MAX_FOOTNOTE_LINES = 30
_STOPS = '.?!:"”'
_DIGITS = re.compile(r"\s*\d+\s*")
_DIVISION = re.compile(rf"[-‐{SOFT_HYPHEN}](?<=[^\W\d].) *+\n\s*+(?!(?:and|or|to) )(?=(?P<rest>[^\W\d][\w-]*))")
_START_OF_WORD = re.compile(r"[\w-]*\Z")
_COMPOUNDING = frozenset("well self half non twenty thirty forty fifty sixty seventy eighty ninety".split())
_MAX_LINES_PER_PAGE = 250  # numbers that are further apart are those of chapters
_MAX_WORD_LENGTH, _NEARBY = 30, 20_000  # characters


def without_page_furniture(text: str) -> str:
    """Blank the page numbers, running heads and footnotes. The lines of a sentence that they part become adjacent."""
    pages = text.count("\f") or len(_PAGE_NUMBER_LINE.findall(text))
    if _MAX_LINES_PER_PAGE * pages <= text.count("\n") or text.isupper():
        return text
    lines = list(_LINE.finditer(text))
    furniture = _furniture(text, lines) if lines else set()
    parts, position = [], 0
    for line in (line for n, line in enumerate(lines) if n not in furniture):
        gap = text[position : line.start()]
        if gap.strip() or "\f" in gap:
            ends_sentence = text[position - 1] in _STOPS
            gap = ("\n\n" if ends_sentence else "\n")[: len(gap)].rjust(len(gap))
        parts += [gap, line[0]]
        position = line.end()
    return "".join(parts).ljust(len(text))


def _furniture(text: str, lines: list[re.Match[str]]) -> set[int]:
    """Return the indices of the page numbers, and of the lines at a page's edge that recur or stand out."""
    gaps = ["\n\n", *(text[line.end() : after.start()] for line, after in pairwise(lines)), "\n\n"]
    numbers = {n for n, line in enumerate(lines) if _PAGE_NUMBER.fullmatch(line[0])}
    at_edges = {n + step for n in numbers for step in (-1, 1)}
    at_edges |= {n + step for n, gap in enumerate(gaps) if "\f" in gap for step in (-1, 0)}
    heads = {n: _DIGITS.sub("", lines[n][0]) for n in at_edges if 0 <= n < len(lines) and _HEAD.fullmatch(lines[n][0])}
    counts = Counter(heads.values())

    def stands_alone(n: int) -> bool:
        return all("\f" in gap or gap.count("\n") > 1 for gap in gaps[n : n + 2])

    running = {head for n, head in heads.items() if counts[head] > 1 or head.isupper() or stands_alone(n)}
    furniture = numbers | {n for n, head in heads.items() if head in running}
    if _DIGITS.sub("", lines[0][0]) in running:
        furniture.add(0)
    page_ends = furniture | {n for n, gap in enumerate(gaps) if "\f" in gap}
    return furniture.union(*(_footnotes(lines, gaps, end) for end in page_ends if end - 1 not in furniture))


def _footnotes(lines: list[re.Match[str]], gaps: list[str], page_end: int) -> range:
    """Return the lines from the first numbered note to a page's end, if they interrupt a sentence."""
    for n in reversed(range(max(page_end - _MAX_FOOTNOTE_LINES, 1), page_end)):
        if gaps[n].count("\n") > 1 and not _FOOTNOTE.match(lines[n][0]):
            break
        if gaps[n].count("\n") > 1 and lines[n - 1][0][-1] not in _STOPS:
            return range(n, page_end)
    return range(0)


def with_words_rejoined(wrapped: str, unwrapped: str) -> str:
    """Return the unwrapped text with soft hyphens for all that divides a word between two of the wrapped lines."""
    parts, position = [], 0
    for division in _DIVISION.finditer(wrapped):
        start, end = division.span()
        if "\n" not in unwrapped[start:end]:
            hyphen = "-" if _is_compound(wrapped, division) else ""
            parts += [unwrapped[position:start], hyphen.ljust(end - start, SOFT_HYPHEN)]
            position = end
    return "".join([*parts, unwrapped[position:]])


def _is_compound(text: str, division: re.Match[str]) -> bool:
    """Return whether a hyphen belongs to its word, as in "well-known", "anti-Soviet" or one so spelled nearby."""
    at = division.start()
    first = "".join(_START_OF_WORD.findall(text, max(at - _MAX_WORD_LENGTH, 0), at))
    is_spelled_nearby = text.find(f"{first}-{division['rest']}", max(at - _NEARBY, 0), at + _NEARBY) >= 0
    return is_spelled_nearby or first.lower() in _COMPOUNDING or "-" in first or division["rest"].istitle()
