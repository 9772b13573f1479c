"""A document without syntax: its text, its sentences' spans, and the way back to the file's own offsets."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from miner.syntax.documents import Document
from miner.syntax.lexicon import WH_WORD
from miner.syntax.spelling import rough_tokens
from miner.text.boundaries import Spans, line_spans, sentence_spans
from miner.text.surroundings import Surroundings
from miner.text.tidying import tidy
from miner.text.unparsed import Unparsed
from miner.text.wrapping import unwrapped

_ASCII_LOWER = bytes.maketrans(bytes(range(65, 91)), bytes(range(97, 123)))
_BEFORE, _AFTER = 60, 90  # characters round a WH-word that hold all the tokens that are looked at


def _count_words(text: str, step: int = 1 << 20) -> int:
    """In pieces, since a list of all the words takes ten times the text's memory."""
    starts = range(0, len(text), step)
    inside_words = [at for at in starts[1:] if not (text[at - 1].isspace() or text[at].isspace())]
    return sum(len(text[at : at + step].split()) for at in starts) - len(inside_words)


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

    def sentence(self, n: int) -> Unparsed:
        start, end = self.spans[n]
        return Unparsed(start, self.text[start:end], None if self.tokens is None else self.tokens[n], self.entities)

    def wh_words(self) -> Iterator[tuple[int, int, int]]:
        """The sentence, start and end of each."""
        # One byte for each character: str.lower() can change a text's length.
        lower = self.text.encode("ascii", "replace").translate(_ASCII_LOWER).decode()
        for match in WH_WORD.finditer(lower):
            yield bisect_right(self.spans.starts, match.start()) - 1, *match.span()

    def around(self, sentence: int, start: int, end: int) -> Surroundings:
        low, high = self.spans[sentence]
        before = tidy(self.text[max(low, start - _BEFORE) : start], self.entities)
        after = tidy(self.text[end : min(high, end + _AFTER)], self.entities)
        return Surroundings(rough_tokens(before), self.text[start:end], rough_tokens(after))
