"""Sentence boundaries in plain text, found without a model so that they are the same whatever gets parsed."""

import re
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

_ABBREVIATIONS = frozenset(
    "mr mrs ms dr prof st mt ft rev gen col lt sgt capt cmdr adm gov sen rep pres hon jr sr vs v messrs "
    "jan feb aug sept oct nov dec fig vol approx cf".split()
)
_MAY_END_SENTENCE = frozenset("inc corp co ltd bros etc calif fla mass".split())
_SURE_STARTERS = frozenset("he she it they we i but why there nobody".split())  # even where case tells nothing
_STARTERS = _SURE_STARTERS | frozenset("the a an how what who when where this that in".split())
_LINKS = frozenset("OF ON IN TO BY WITH FROM THAN".split())
_CLOSERS = "\"'”’»)\\]*_"
_BOUNDARY = re.compile(
    rf"([.?!…](?<![.?!…]{{2}})[.?!…]*+)((?:[{_CLOSERS}]| ''(?!\w)|&(?i:quot);){{0,8}}+)"
    r"(?=[^\S\n]++(?:[-–—\"'`“‘«(\[*_$£€#@ ]|&(?i:quot);){0,20}+(\w+))|\n"
)
_LAST_WORD = re.compile(r"(?:\w[\w.'’&]*)?\Z")
_LINE_BREAK = re.compile("[\r\x85\u2028\u2029]")
_WIDEST_WRAP = 200
_ENDS_SENTENCE = re.compile(rf"[.?!…:][{_CLOSERS} ]*$")
_SPEECH_TAG = re.compile(r"\s*(\w+ ){0,2}(said|says|asked|asks|wondered|cried|replied|demanded)\b ?[.,]", re.IGNORECASE)
_LINE = re.compile("[^\r\n\x85\u2028\u2029]+")


@dataclass(frozen=True)
class Spans:
    """The starts and ends of sentences. As a list of pairs, short ones would take many times their text's memory."""

    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, pairs: Iterable[tuple[int, int]]) -> "Spans":
        starts, ends = array("i"), array("i")
        for start, end in pairs:
            starts.append(start)
            ends.append(end)
        return cls(starts, ends)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, n: int) -> tuple[int, int]:
        return self.starts[n], self.ends[n]


def sentence_spans(text: str) -> Spans:
    """In text where every line break ends a sentence."""
    cased = not (text.islower() or text.isupper())
    edges = (match.end() for match in _BOUNDARY.finditer(text) if _ends_sentence(text, match, cased))
    return Spans.of((start, end) for start, end in pairwise(chain([0], edges, [len(text)])) if text[start:end].strip())


def line_spans(text: str) -> Spans:
    return Spans.of(match.span() for match in _LINE.finditer(text) if not match[0].isspace())


def _ends_sentence(text: str, match: re.Match[str], cased: bool) -> bool:
    if match[0] == "\n":
        return True
    (mark, closers, following), at = match.groups(), match.start()
    small = cased and following[0].islower()
    if "?" in mark or "!" in mark:
        if (closers or small) and _SPEECH_TAG.match(text, match.end()):
            return False
        return not small or (not closers and ("?" in mark or following in _STARTERS))  # not "Yahoo! shares"
    starter = not small and following.lower() in (_STARTERS if cased else _SURE_STARTERS)
    if mark != "." or text.endswith(". ", 0, at):  # an ellipsis
        return starter
    before = _word_before(text, at)
    if before in _ABBREVIATIONS or (before == "no" and following.isdigit()):
        return False
    if (len(before) == 1 and before.isalpha()) or re.search(r"\.[a-z]$", before) or before in _MAY_END_SENTENCE:
        return starter  # initials, "U.S.", "Inc."
    return not small or not 0 < len(before) <= 3 or following in _STARTERS


def _word_before(text: str, at: int) -> str:
    return _LAST_WORD.findall(text, max(at - 12, 0), at)[0].lower()


def unwrapped(text: str) -> str:
    """The same text, character for character, with spaces for the line breaks that only wrap a paragraph."""
    text = _LINE_BREAK.sub("\n", text.replace("\r\n", " \n"))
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
    wraps = sum(is_full(*pair) and (width >= 30 or runs_on(*pair)) for pair in adjacent)
    # Without punctuation, only many full lines tell a paragraph from utterances.
    wrapped = width <= _WIDEST_WRAP and wraps >= (0.6 * len(adjacent) if marks else max(0.9 * len(adjacent), 5))
    # In chat and transcripts, a small letter at the start of a line says nothing.
    openings = [filled[0], *(after for n, after in pairwise(filled) if n not in open_ended)]
    small = sum(lines[n].lstrip()[0].islower() for n in openings)
    prose = 3 * small < len(openings) and (wrapped or 4 * marks >= len(filled))
    ends = ["\n"] * (len(lines) - 1) + [""]
    for n, after in pairwise(filled):
        if after - n == spacing and (
            (wrapped and is_full(n, after)) or (prose and n in open_ended and runs_on(n, after))
        ):
            ends[n:after] = " " * spacing
    return "".join(line + end for line, end in zip(lines, ends, strict=True))


def _is_closed(line: str) -> bool:
    return bool(_ENDS_SENTENCE.search(line.rstrip()[-8:])) and not _ends_in_abbreviation(line)


def _ends_in_abbreviation(line: str) -> bool:
    line = line.rstrip()
    return line.endswith(".") and _word_before(line, len(line) - 1) in _ABBREVIATIONS
