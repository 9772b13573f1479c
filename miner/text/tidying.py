"""Tidy a text's spaces, quotes and invisible characters, and join tokenized text as a writer would have spaced it."""

import re
import unicodedata

import numpy as np

from miner.jit import Array, inlined_kernel
from miner.syntax.lexicon import WH_FORMS
from miner.syntax.spelling import CLITIC, CLOSING, OPENING, SPLIT_WORD, unescape_token
from miner.text.prose import Prose

SOFT_HYPHEN = "\u00ad"
INVISIBLE = r"\u00ad\u200b\ufeff\x00-\x08\x0e-\x1b"  # a soft hyphen, spaces without width, and control characters
_UNTIDY = re.compile(rf"\s{{2,}}|[^\S ]|``|''|[{INVISIBLE}]")
_PRINTABLE_UNTIDY = ("  ", "``", "''")  # `str.isprintable` detects the rest of _UNTIDY
_IS_SPACE = np.array([chr(point).isspace() for point in range(0x3002)])  # the last space is U+3000
_SPACES = re.compile(r"  +")
_TOKEN_SPACE = re.compile(rf" (?:(?=(?:{CLITIC}|{CLOSING})(?!\S))|(?<=(?<!\S){OPENING} )|(?<=`` ))", re.IGNORECASE)
_ESCAPE = re.compile(r"-[LR][RSC]B-|\\[/*]")
_SPLIT_CLITIC = re.compile(r" (?<=\w )' (?=(?:t|s|re|ve|ll|d|m)\b)| (?<=n )'(?=t\b)|' (?<=n' )(?=t\b)")  # "don ' t"
_SPACED_QUOTES = re.compile(r'(?<![^\s(])"( +)[^"\n]*[^"\s]( +)"(?!\w)')
_PLAIN_MARKS = dict(zip("？！。，‽⁇⁈⁉‼❓―\xa0\u202f", "?!.,????!?—  ", strict=True))
_MISPRINTED_QUOTES = re.compile(r"―(?=\w)[^―‖]{1,2000}‖")  # text from a PDF often has these for “ and ”
_AFTER_WH_WORD = "(?<=[a-zA-Z].)(?i:" + "|".join(rf"(?<=\b{form}.)" for form in WH_FORMS.split()) + ")"
_AFTER_STOP = r"(?:(?<=[a-z)]{2}[.?!].)|(?<=[a-z][.?!,][\"”’)].))"
_NOT_AFTER_ABBREVIATION = r"(?i:(?<!\b(?:no|pp|ch)..)(?<!\b(?:vol|fig|art|jan|feb|aug|oct|nov|dec)..)(?<!sept..))"
_MORE_DIGITS = r"\d{0,2}+(?:[,–-]\d{1,3}+)*+"
_SUPERSCRIPTS = "⁰¹²³⁴-⁹†‡"
_CLUTTER = re.compile(  # it opens with one set of characters, and then looks back at which of them it has met
    rf"[0-9\[=:{_SUPERSCRIPTS}{SOFT_HYPHEN}](?<![\s\d].)(?:"
    rf"(?<=\d){_AFTER_STOP}{_NOT_AFTER_ABBREVIATION}{_MORE_DIGITS}(?=[^\S\n]*+(?:\n|\Z)|\s++[A-Z“\"])"  # "why.12 The"
    rf"|(?<=\d)(?:{_AFTER_WH_WORD}|(?<=why[,;].)){_MORE_DIGITS}(?=[\s.,?])"  # "why12."
    rf"|(?<=[{_SUPERSCRIPTS}])(?:(?<=[a-z]{{3}}.)|(?<=\W.))(?:,?[{_SUPERSCRIPTS}])*+"  # "who.⁵", but not "km²"
    rf"|(?<=\[)(?:(?<=\W.)|{_AFTER_WH_WORD})(?:(?:note )?\d{_MORE_DIGITS}|citation needed)\]"  # "why.[12]"
    rf"|(?<=[=:])(?i:(?<=\b(?:wh|ho).)|(?<=\bwh[aeio].))[=:]*+(?=(?i:y|w|[aeio]?(?:t|n|re|ch)|o)\b)"  # "wh=y"
    rf"|(?:(?<==)|(?<=:)(?=[:?])){_AFTER_WH_WORD}[=:]*+(?!\w)"  # "why::?"
    rf"|(?<={SOFT_HYPHEN}){SOFT_HYPHEN}*+)"
)
_LIGATURE = re.compile("[ﬀ-ﬄ]")
_DRAWN_OUT = re.compile(r"y(?<=\b[Ww]hyy)y*+")


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


@inlined_kernel
def is_space(point: int) -> bool:
    return _IS_SPACE[min(point, len(_IS_SPACE) - 1)]


def without_clutter(prose: Prose) -> Prose:
    """Remove the note numbers, lengthening marks and soft hyphens that hide a word or a stop, and make marks plain."""
    if not prose.text.isascii():
        prose = prose.map_text(_with_plain_marks)
        if "ﬁ" in prose.text or "ﬂ" in prose.text:
            prose = prose.sub(_LIGATURE, lambda ligature: unicodedata.normalize("NFKC", ligature[0]))
    return (prose.sub(_DRAWN_OUT, "") if "hyy" in prose.text else prose).sub(_CLUTTER, "")


def _with_plain_marks(text: str) -> str:
    if "‖" in text:
        text = _MISPRINTED_QUOTES.sub(lambda quotation: f"“{quotation[0][1:-1]}”", text)
    for mark, plain in _PLAIN_MARKS.items():
        text = text.replace(mark, plain)
    return text


def tidy_prose(prose: Prose) -> Prose:
    if prose.text.isprintable() and not any(map(prose.text.__contains__, _PRINTABLE_UNTIDY)):
        return prose
    return prose.sub(_UNTIDY, _tidy_replacement)


def _tidy_replacement(match: re.Match[str]) -> str:
    if match[0] in ("``", "''"):
        return '"'
    return " " if match[0].isspace() else ""


def detokenized(prose: Prose) -> Prose:
    """Turn `" I do n't , "` into `"I don't,"`, so that words are counted as in any other text."""
    prose = prose.sub(_SPACES, " ").sub(_ESCAPE, lambda escape: unescape_token(escape[0])).sub(_SPLIT_CLITIC, "'")
    prose = prose.sub(_TOKEN_SPACE, "").sub(SPLIT_WORD, "")
    return prose.edited((*quoted.span(n), "") for quoted in _SPACED_QUOTES.finditer(prose.text) for n in (1, 2))
