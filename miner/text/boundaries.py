"""Find sentence boundaries by rule, without a model, so that they are the same whichever sentences get parsed."""

import re
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from miner.text.tidying import INVISIBLE

_BEFORE_NAMES = frozenset("mr mrs ms dr mt lt sgt capt cmdr messrs vs v approx cf fig vol".split())
_TITLES_OR_NOUNS = frozenset("prof rev gen col adm gov sen rep pres hon".split())  # "Rep. Lind", "a sales rep."
_SHORTENED = frozenset("st ft jr sr jan feb aug sept oct nov dec".split())
ABBREVIATIONS = _BEFORE_NAMES | _TITLES_OR_NOUNS | _SHORTENED
_MAY_END_SENTENCE = _SHORTENED | frozenset("inc corp co ltd bros etc calif fla mass".split())
_MAX_ABBREVIATION_LENGTH = 3  # of one that is in none of these lists
_SURE_STARTERS = frozenset("he she it they we i but why there nobody".split())  # even in text without case
_STARTERS = _SURE_STARTERS | frozenset("the a an how what who when where this that in".split())
CLOSERS = "\"'”’»)\\]*_"
_BOUNDARY = re.compile(  # `re` searches fastest for a pattern that opens with one set of characters
    rf"[\n.?!…](?:(?<=\n)|(?<![.?!…]{{2}})([.?!…]*+)((?:[{CLOSERS}]| ''(?!\w)){{0,8}}+)[{INVISIBLE}]*+"
    rf"(?=[^\S\n]++[-–—\"'`“‘«(\[*_$£€#@ {INVISIBLE}]{{0,20}}+(\w+)))"
)
_WORD_BACKWARDS = re.compile(r"(?:[\w.'’&]*\w)?")
_SPEECH_TAG = re.compile(r"\s*(\w+ ){0,2}(said|says|asked|asks|wondered|cried|replied|demanded)\b ?[.,]", re.IGNORECASE)
_LINE = re.compile("[^\r\n\x85\u2028\u2029]+")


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

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, n: int) -> tuple[int, int]:
        return self.starts[n], self.ends[n]


def sentence_spans(text: str) -> Spans:
    """Return the sentences of a text in which every line break ends a sentence."""
    has_case = not (text.islower() or text.isupper())
    edges = (match.end() for match in _BOUNDARY.finditer(text) if _ends_sentence(text, match, has_case))
    return Spans.of((start, end) for start, end in pairwise(chain([0], edges, [len(text)])) if text[start:end].strip())


def line_spans(text: str) -> Spans:
    return Spans.of(match.span() for match in _LINE.finditer(text) if not match[0].isspace())


def _ends_sentence(text: str, match: re.Match[str], has_case: bool) -> bool:
    if match[0] == "\n":
        return True
    more_marks, closers, following = match.groups()
    at = match.start()
    mark = text[at] + more_marks
    next_is_lower = has_case and following[0].islower()
    if "?" in mark or "!" in mark:
        if (closers or next_is_lower) and _SPEECH_TAG.match(text, match.end()):
            return False
        return not next_is_lower or (not closers and ("?" in mark or following in _STARTERS))  # not "Yahoo! shares"
    next_is_starter = not next_is_lower and following.lower() in (_STARTERS if has_case else _SURE_STARTERS)
    if mark != "." or text.endswith(". ", 0, at):  # an ellipsis
        return next_is_starter
    previous = word_before(text, at)
    if previous in _TITLES_OR_NOUNS:
        return next_is_starter and text[at - len(previous)].islower()
    if previous in _BEFORE_NAMES or (previous == "no" and following.isdigit()):
        return False
    is_initial = len(previous) == 1 and previous.isalpha()  # "J."
    is_initialism = previous[-2:-1] == "." and "a" <= previous[-1] <= "z"  # "U.S."
    if is_initial or is_initialism or previous in _MAY_END_SENTENCE:
        return next_is_starter
    may_be_abbreviation = next_is_lower and 0 < len(previous) <= _MAX_ABBREVIATION_LENGTH
    return not may_be_abbreviation or following in _STARTERS


def word_before(text: str, at: int) -> str:
    """Return the word that ends at `at`, in lower case. It is matched backwards, which spares `re` a search."""
    backwards = _WORD_BACKWARDS.match(text[max(at - 12, 0) : at][::-1])
    return backwards[0][::-1].lower() if backwards else ""
