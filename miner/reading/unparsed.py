"""Documents without syntax, whose sentences are parsed only when they are asked for."""

import html
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from miner import errors, limits
from miner.jit import Array
from miner.parsing.base import Parser, straighten
from miner.reading.batch import Batch, Document
from miner.reading.segments import Spans, line_spans, sentence_spans, unwrapped
from miner.sluices.prefilter import WH_WORD, may_be_sluice
from miner.syntax.sentences import Sentence, Sentences, Word

_PARSED_AT_ONCE = 250  # sentences; on its way through the parser, a word takes many times its later memory
_ASCII_LOWER = bytes.maketrans(bytes(range(65, 91)), bytes(range(97, 123)))
_UNTIDY = r"\s{2,}|[^\S ]|``|''|[\u00ad\u200b\ufeff\x00-\x08\x0e-\x1b]"
_UNTIDY_TEXT, _UNTIDY_SGML = re.compile(_UNTIDY), re.compile(rf"{_UNTIDY}|&#?\w{{1,8}};")
_CONTRACTION = re.compile(r"\b(?:[A-Z]+'(?:T|S|RE|VE|LL|D|M)|CANNOT)\b")


def _for_tokenizer(line: str) -> str:
    """As long as before. Tokenizers divide "don't", but not "DON'T"."""
    return _CONTRACTION.sub(lambda word: word[0].lower(), straighten(line))


def _count_words(text: str, step: int = 1 << 20) -> int:
    """In pieces, since a list of all the words takes ten times the text's memory."""
    starts = range(0, len(text), step)
    divided = sum(not (text[at - 1].isspace() or text[at].isspace()) for at in starts[1:])
    return sum(len(text[at : at + step].split()) for at in starts) - divided


def _usual(match: re.Match[str]) -> str:
    odd = match[0]
    return html.unescape(odd) if odd[0] == "&" else '"' * (odd[0] in "`'") or " " * odd.isspace()


@dataclass(frozen=True)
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

    def wh_words(self) -> Iterator[tuple[int, int, int]]:
        """The sentence, start and end of each."""
        # One byte for each character: str.lower() can change a text's length.
        lower = self.text.encode("ascii", "replace").translate(_ASCII_LOWER).decode()
        for match in WH_WORD.finditer(lower):
            yield bisect_right(self.spans.starts, match.start()) - 1, *match.span()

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


class TextBatch(Batch):
    def __init__(self, texts: list[Text], parser: Callable[[], Parser]) -> None:
        super().__init__([text.document for text in texts])
        self.texts, self.parser = texts, parser
        self._parsed: dict[int, Sentence] = {}  # the last call's, since a sluice's sentence is asked for twice

    def with_wh_word(self) -> Array:
        numbers = (first + n for text, first in self._each() for n, _, _ in text.wh_words())
        return np.unique(np.fromiter(numbers, np.int64))

    def with_possible_sluice(self) -> Array:
        found = np.zeros(self.firsts[-1], bool)
        for text, first in self._each():
            for n, start, end in text.wh_words():
                low, high = text.spans[n]
                if found[first + n]:
                    continue
                sides = (
                    text.text[max(low, start - 80) : start],
                    text.text[start:end],
                    text.text[end : min(high, end + 120)],
                )
                if may_be_sluice(*(text.untidy.sub(_usual, side).lower() for side in sides)):
                    found[first + n] = True
        return np.flatnonzero(found)

    def _each(self) -> Iterator[tuple[Text, int]]:
        return zip(self.texts, self.firsts.tolist(), strict=False)

    def read(self, numbers: Array) -> Sentences:
        known = self._parsed
        new = [number for number in numbers.tolist() if number not in known]
        for at in range(0, len(new), _PARSED_AT_ONCE):
            lot = new[at : at + _PARSED_AT_ONCE]
            known.update(zip(lot, self.parser().parse(self._words(lot)), strict=True))
        self._parsed = {number: known[number] for number in numbers.tolist()}
        return Sentences.of([known[number] for number in numbers.tolist()])

    def _words(self, numbers: list[int]) -> list[list[Word]]:
        owners = self.owners(np.array(numbers)).tolist()
        wanted = [(self.texts[o], number - int(self.firsts[o])) for o, number in zip(owners, numbers, strict=True)]
        # Tokenizers are slow on very long strings, so those are refused unseen.
        short = [(t, n) for t, n in wanted if t.spans[n][1] - t.spans[n][0] <= 25 * limits.PARSED_TOKENS]
        tidied = {(id(text), n): text.tidy(n) for text, n in short if text.tokens is None}
        spans = dict(
            zip(tidied, self.parser().tokenize([_for_tokenizer(line) for line, _ in tidied.values()]), strict=True)
        )
        sentences = []
        for text, n in wanted:
            words = None
            if text.tokens is not None:
                words = list(map(Word, text.tokens[n]))
            elif (key := (id(text), n)) in tidied:
                line, places = tidied[key]
                words = [Word(line[a:b], begin=places[a], end=places[b]) for a, b in spans[key]]
            if words is None or len(words) > limits.PARSED_TOKENS:
                fault = f"it is longer than {limits.PARSED_TOKENS} tokens. Add sentence punctuation or line breaks"
                self.skip_sentence(text.document, n, errors.OVER_LIMIT, fault)
                words = []
            sentences.append(words)
        return sentences
