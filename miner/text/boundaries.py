"""Find sentence boundaries by rule, without a model, so that they are the same whichever sentences get parsed."""

import re
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from miner.jit import Array, allocating_kernel, inlined_kernel
from miner.syntax.lexicon import WH_FORMS
from miner.text.asides import final_asides, unmarked_stops
from miner.text.tidying import INVISIBLE, code_points, is_space

_BEFORE_NAMES = frozenset("mr mrs ms dr mt lt sgt capt cmdr messrs vs v approx cf fig vol".split())
_TITLES_OR_NOUNS = frozenset("prof rev gen col adm gov sen rep pres hon".split())  # "Rep. Lind", "a sales rep."
_SHORTENED = frozenset("st ft jr sr jan feb aug sept oct nov dec".split())
ABBREVIATIONS = _BEFORE_NAMES | _TITLES_OR_NOUNS | _SHORTENED
MAY_END_SENTENCE = _SHORTENED | frozenset("inc corp co ltd bros etc calif fla mass".split())
_MAX_ABBREVIATION_LENGTH = 3  # of one that is in none of these lists
_WH_FORMS = frozenset(WH_FORMS.split())
_SURE_STARTERS = frozenset("he she it they we i but why there nobody".split())  # even in text without case
STARTERS = _SURE_STARTERS | frozenset("the a an how what who when where this that in".split())
CLOSERS = "\"'”’»)\\]*_"
_ABBREVIATION_ENDINGS = tuple(
    sorted({int.from_bytes(f" {word}"[-3:].encode()) for word in ABBREVIATIONS | MAY_END_SENTENCE})
)
_OPENING_QUOTES, _CLOSING_QUOTES = (ord('"'), ord("“")), (ord('"'), ord("”"))
_LINE_FEED, _FULL_STOP, _SPACE, _ELLIPSIS = map(ord, "\n. …")
_IS_STOP = np.array([chr(point) in ".?!…" for point in range(_ELLIPSIS + 2)])
_END, _BETWEEN = 1, 2  # The cut at a character: a sentence ends before it, or it is also in no sentence, as asides are.
_STOP = re.compile(
    rf"(?<![.?!…]).([.?!…]*+)((?:[{CLOSERS}]| ''(?!\w)){{0,8}}+)[{INVISIBLE}]*+"
    rf"(?=([^\S\n]++[-–—\"'`“‘«(\[*_$£€#@ {INVISIBLE}]{{0,20}}+|[“#@]?(?=[A-Za-z]))(\w+))"
)
_WORD_BACKWARDS = re.compile(r"(?:[\w.'’&]*\w)?")
_SPEECH_TAG = re.compile(r"\s*(\w+ ){0,2}(said|says|asked|asks|wondered|cried|replied|demanded)\b ?[.,]", re.IGNORECASE)
_IN_ADDRESS = re.compile(r"(?:://|www\.|\w@|\w\.\w+/)\S*\Z")
_REST_OF_ADDRESS = re.compile(r"\w+(?:[@/(=_]|\.[a-z]{2,4}\b)")
_MAX_ADDRESS_LENGTH = 200
_LINE_BREAK = re.compile("[\r\n\x85\u2028\u2029]")


@dataclass(frozen=True)
class Spans:
    """Spans holds sentences' starts and ends in two arrays, since a list of pairs can be larger than the text."""

    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, pairs: Iterable[tuple[int, int]]) -> "Spans":
        starts, ends = array("i"), array("i")
        for start, end in pairs:
            starts.append(start)
            ends.append(end)
        return cls(starts, ends)

    @classmethod
    def of_cuts(cls, points: Array, cuts: Array) -> "Spans":
        edges = array("i", _spans_between(points, cuts))
        return cls(edges[::2], edges[1::2])

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, n: int) -> tuple[int, int]:
        return self.starts[n], self.ends[n]


def sentence_spans(text: str) -> Spans:
    """Return the sentences of a text in which every line break ends a sentence."""
    has_case, points = not (text.islower() or text.isupper()), code_points(text)
    cuts = np.zeros(len(text) + 1, np.uint8)
    for mark in _mark_plain_ends(points, cuts):
        if (stop := _STOP.match(text, mark)) and _ends_sentence(text, stop, has_case):
            cuts[stop.end()] = _END
    for start, end in final_asides(text, points):
        cuts[start:end] = _BETWEEN
    for space in unmarked_stops(text):
        cuts[space] = _BETWEEN
    return Spans.of_cuts(points, cuts)


def line_spans(text: str) -> Spans:
    points = code_points(text)
    cuts = np.zeros(len(text) + 1, np.uint8)
    cuts[[line_break.start() for line_break in _LINE_BREAK.finditer(text)]] = _BETWEEN
    for start, end in final_asides(text, points, only_at_line_ends=True):
        cuts[start:end] = _BETWEEN
    return Spans.of_cuts(points, cuts)


@allocating_kernel
def _mark_plain_ends(points: Array, cuts: Array) -> list[int]:
    """Mark the ends of lines, and of sentences that plainly end. Return the indices of the stops that need judging."""
    doubtful = []
    for i, point in enumerate(points):
        if point == _LINE_FEED:
            cuts[i + 1] = _END
        elif _IS_STOP[min(point, len(_IS_STOP) - 1)]:
            end = i + 1 + (point == _FULL_STOP and _at(points, i + 1) in _CLOSING_QUOTES)
            if point != _ELLIPSIS and _starts_sentence(points, end) and _ends_in_plain_word(points, i):
                cuts[end] = _END
            elif _at(points, end) != _LINE_FEED:
                doubtful.append(i)
    return doubtful


@inlined_kernel
def _at(points: Array, i: int) -> int:
    return int(points[i]) if 0 <= i < len(points) else _LINE_FEED


@inlined_kernel
def _starts_sentence(points: Array, i: int) -> bool:
    """Return whether a space is at i, and then a capital or a quotation mark and a capital."""
    first = i + 1 + (_at(points, i + 1) in _OPENING_QUOTES)
    return _at(points, i) == _SPACE and ord("A") <= _at(points, first) <= ord("Z")


@inlined_kernel
def _ends_in_plain_word(points: Array, end: int) -> bool:
    """Return whether a word in lower case ends here, in letters that end no abbreviation."""
    first, second, last = _at(points, end - 3), _at(points, end - 2), _at(points, end - 1)
    is_lower = ord("a") <= min(second, last) and max(first, second, last) <= ord("z")
    is_word = is_lower and (first == _SPACE or first >= ord("a"))
    return is_word and first << 16 | second << 8 | last not in _ABBREVIATION_ENDINGS


@allocating_kernel
def _spans_between(points: Array, cuts: Array) -> list[int]:
    """Return the start and the end of each span between two cuts that is not blank, in one list."""
    edges, start, is_blank = [], 0, True
    for i in range(len(cuts)):
        if cuts[i] or i == len(points):
            if not is_blank:
                edges.append(start)
                edges.append(i)
            start, is_blank = i + 1 if cuts[i] == _BETWEEN else i, True
        if is_blank and start <= i < len(points):
            is_blank = is_space(points[i])
    return edges


def _ends_sentence(text: str, match: re.Match[str], has_case: bool) -> bool:
    more_marks, closers, before_next, following = match.groups()
    at = match.start()
    mark = text[at] + more_marks
    if not before_next[:1].isspace() and not _lacks_only_a_space(text, match):
        return False
    next_is_lower = has_case and following[0].islower()
    if "?" in mark or "!" in mark:
        if (closers or next_is_lower) and _SPEECH_TAG.match(text, match.end()):
            return False
        return not next_is_lower or (not closers and ("?" in mark or following in STARTERS))  # not "Yahoo! shares"
    next_is_starter = not next_is_lower and following.lower() in (STARTERS if has_case else _SURE_STARTERS)
    if mark != "." or text.endswith(". ", 0, at):  # an ellipsis
        return next_is_starter
    previous = word_before(text, at)
    if previous in _TITLES_OR_NOUNS:
        return next_is_starter and text[at - len(previous)].islower()
    if previous in _BEFORE_NAMES or (previous == "no" and following.isdigit()):
        return False
    is_initial = len(previous) == 1 and previous.isalpha()  # "J."
    is_initialism = previous[-2:-1] == "." and "a" <= previous[-1] <= "z"  # "U.S."
    if is_initial or is_initialism or previous in MAY_END_SENTENCE:
        return next_is_starter
    may_be_abbreviation = next_is_lower and 0 < len(previous) <= _MAX_ABBREVIATION_LENGTH
    return not may_be_abbreviation or following in STARTERS or previous in _WH_FORMS


def _lacks_only_a_space(text: str, match: re.Match[str]) -> bool:
    """Return whether a stop that touches the next word may end a sentence: "twice.Why?the", but not "Ph.D"."""
    at, closers, following = match.start(), match[2], match[4]
    previous = word_before(text, at).rpartition(".")[2]
    if len(previous) < 2 or closers or _IN_ADDRESS.search(text, max(at - _MAX_ADDRESS_LENGTH, 0), at):
        return False
    if match[3] or following in ("http", "https"):
        return True
    if _REST_OF_ADDRESS.match(text, match.end()) and following.lower() not in _WH_FORMS:
        return False
    if text[at] != "." or match[1] or following.lower() in _WH_FORMS:
        return True
    if following.istitle():
        return text[at - 1].islower() and (len(following) > 1 or following in "IA")
    return previous in _WH_FORMS and following not in ("com", "org", "net", "int")


def word_before(text: str, at: int) -> str:
    """Return the word that ends at `at`, in lower case. It is matched backwards, which spares `re` a search."""
    backwards = _WORD_BACKWARDS.match(text[max(at - 12, 0) : at][::-1])
    return backwards[0][::-1].lower() if backwards else ""
