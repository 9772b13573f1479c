"""A document without syntax: its text, its sentences' spans, and the way back to the file's own offsets."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from miner.syntax.documents import Document
from miner.syntax.lexicon import WH_WORD
from miner.syntax.spelling import rough_tokens
from miner.text.boundaries import Spans, line_spans, sentence_spans
from miner.text.wrapping import unwrapped

_ASCII_LOWER = bytes.maketrans(bytes(range(65, 91)), bytes(range(97, 123)))
_UNTIDY = r"\s{2,}|[^\S ]|``|''|[\u00ad\u200b\ufeff\x00-\x08\x0e-\x1b]"
_UNTIDY_TEXT, _UNTIDY_SGML = re.compile(_UNTIDY), re.compile(rf"{_UNTIDY}|&#?\w{{1,8}};")


def _count_words(text: str, step: int = 1 << 20) -> int:
    """In pieces, since a list of all the words takes ten times the text's memory."""
    starts = range(0, len(text), step)
    inside_words = [at for at in starts[1:] if not (text[at - 1].isspace() or text[at].isspace())]
    return sum(len(text[at : at + step].split()) for at in starts) - len(inside_words)


def _usual(match: re.Match[str]) -> str:
    odd = match[0]
    if odd.startswith("&"):
        return html.unescape(odd)
    if odd in ("``", "''"):
        return '"'
    return " " if odd.isspace() else ""  # a soft hyphen or a control character


@dataclass(frozen=True, eq=False)
class Text:
    document: Document
    text: str  # as long as the original, so that offsets carry over
    spans: Spans
    tokens: list[list[str]] | None = None  # if the input gave them
    entities: bool = False

    def __post_init__(self) -> None:
        self.document.sentences = len(self.spans)
        self.document.tokens = _count_words(self.text) if self.tokens is None else sum(map(len, self.tokens))

    @classmethod
    def of(cls, document: Document, text: str, by_line: bool = False) -> "Text":
        text = text if by_line else unwrapped(text)
        return cls(document, text, line_spans(text) if by_line else sentence_spans(text))

    @classmethod
    def of_tokens(cls, document: Document, tokens: list[list[str]]) -> "Text":
        lines = [" ".join(words) + "\n" for words in tokens]
        edges = [0, *accumulate(map(len, lines))]
        return cls(document, "".join(lines), Spans.of(pairwise(edges)), tokens)

    @property
    def untidy(self) -> re.Pattern[str]:
        return _UNTIDY_SGML if self.entities else _UNTIDY_TEXT

    def tidied(self, piece: str) -> str:
        return self.untidy.sub(_usual, piece)

    def wh_words(self) -> Iterator[tuple[int, int, int]]:
        """The sentence, start and end of each."""
        # One byte for each character: str.lower() can change a text's length.
        lower = self.text.encode("ascii", "replace").translate(_ASCII_LOWER).decode()
        for match in WH_WORD.finditer(lower):
            yield bisect_right(self.spans.starts, match.start()) - 1, *match.span()

    def around(self, sentence: int, start: int, end: int) -> tuple[list[str], list[str]]:
        """Rough tokens before a word, and from it on, as far as the suggester looks."""
        low, high = self.spans[sentence]
        before, after = self.text[max(low, start - 70) : start], self.text[end : min(high, end + 90)]
        return rough_tokens(self.tidied(before)), [self.text[start:end], *rough_tokens(self.tidied(after))]

    def tidy(self, sentence: int) -> tuple[str, list[int]]:
        """A sentence with single spaces, plain quotes and no entities; and each character's place in the original."""
        start, end = self.spans[sentence]
        text, places = "", []
        for match in self.untidy.finditer(self.text, start, end):
            usual = _usual(match)
            text += self.text[start : match.start()] + usual
            places += [*range(start, match.start()), *range(match.start(), match.start() + len(usual))]
            start = match.end()
        return text + self.text[start:end], [*places, *range(start, end + 1)]
