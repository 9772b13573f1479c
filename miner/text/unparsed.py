"""Parse a batch's sentences only when they are asked for."""

import re
from abc import abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from miner.jit import Array
from miner.parsing.base import Parser, straighten
from miner.shallow.parser import bundled_shallow_parser
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from miner.syntax.sentences import ParsedToken, Quote, Sentence, Sentences
from miner.syntax.spelling import detokenize
from miner.text.prose import Prose
from miner.text.tidying import tidy_prose

_PARSED_AT_ONCE = 250  # sentences; the parser needs many times the memory that its result does
# Tokenizers take quadratic time to pick these apart: a rule such as "=====", and a very long string without a space.
LONG_TOKEN = r"[=~*_#+<>|^-]{5,}+|[^\w\s]{20,}+|(?<!\S)(?![a-zA-Z]++\W{20})\S{150,}+"
_DIVIDER = re.compile(rf"{LONG_TOKEN}|-{{2,}}|—+|(?<=[?!,;])-(?!\d)|[\[\]]")  # a token, even with no space around it
_CONTRACTION = re.compile(r"\b(?:[A-Z]+'(?:T|S|RE|VE|LL|D|M)|CANNOT)\b")


class UnparsedSentence(NamedTuple):
    start: int  # the offset in its document that `offsets` are relative to
    text: str
    tokens: list[str] | None = None  # set if the input was tokenized
    offsets: bytes | None = None  # the bytes of `Prose.offsets`

    def prose(self) -> Prose:
        offsets = np.frombuffer(bytearray(self.offsets), np.int32).reshape(-1, 2) if self.offsets else None
        return Prose(self.text, offsets)

    def quote(self) -> Quote:
        line = tidy_prose(self.prose())
        if self.tokens is not None or not line.text.strip():
            return Quote(detokenize(self.tokens or []), None, None)
        first, last = len(line.text) - len(line.text.lstrip()), len(line.text.rstrip()) - 1
        return Quote(" ".join(line.text.split()), self.start + line.start_of(first), self.start + line.end_of(last))


class UnparsedBatch(Batch):
    def __init__(self, documents: list[Document], parser: Callable[[], Parser]) -> None:
        super().__init__(documents)
        self.parser = parser
        # A sluice's sentence is skimmed, read, and read again with its window, so the last results are kept.
        self._last_skimmed: dict[int, list[ParsedToken]] = {}
        self._last_read: dict[int, Sentence] = {}

    @abstractmethod
    def unparsed(self, number: int) -> UnparsedSentence: ...

    def length(self, number: int) -> int:
        return len(self.unparsed(number).text.split())

    def read(self, numbers: Array) -> Sentences:
        parsed = self._last_read
        new = [number for number in numbers.tolist() if number not in parsed]
        for at in range(0, len(new), _PARSED_AT_ONCE):
            group = new[at : at + _PARSED_AT_ONCE]
            parsed.update(zip(group, self.parser().parse(self._words(group)), strict=True))
        self._last_read = {number: parsed[number] for number in numbers.tolist()}
        return Sentences.of([parsed[number] for number in numbers.tolist()])

    def skim(self, numbers: Array) -> Sentences:
        """Read sentences with the shallow parser. The tokens are the full parser's, so positions are as in `read`."""
        words = self._words(numbers.tolist())
        self._last_skimmed = dict(zip(numbers.tolist(), words, strict=True))
        sentences = Sentences.of_words(words, [""] * len(numbers))
        bundled_shallow_parser().annotate(sentences)
        return sentences

    def quotes(self, numbers: Array) -> list[Quote]:
        return [self.unparsed(number).quote() for number in numbers.tolist()]

    def _words(self, numbers: list[int]) -> list[list[ParsedToken]]:
        unparsed = {n: self.unparsed(n) for n in numbers if n not in self._last_skimmed}
        words = {n: list(map(ParsedToken, s.tokens)) for n, s in unparsed.items() if s.tokens is not None}
        words |= self._tokenize({n: sentence for n, sentence in unparsed.items() if sentence.tokens is None})
        return [words[n] if n in words else self._last_skimmed[n] for n in numbers]

    def _tokenize(self, unparsed: dict[int, UnparsedSentence]) -> dict[int, list[ParsedToken]]:
        """Return each sentence's words, with their offsets in the source."""
        lines = {n: tidy_prose(sentence.prose()) for n, sentence in unparsed.items()}
        token_spans = self.parser().tokenize([_for_tokenizer(line.text) for line in lines.values()])
        pairs = zip(lines, token_spans, strict=True)
        return {n: _words_with_offsets(lines[n], spans, unparsed[n].start) for n, spans in pairs}


def _words_with_offsets(line: Prose, spans: list[tuple[int, int]], origin: int) -> list[ParsedToken]:
    """Return the words at the spans, with source offsets that touch wherever the text has no space between words.

    Spacing is later read from the offsets. So in `<i>why</i>?` the question mark's span includes the closing tag.
    """
    dividers = [mark.span() for mark in _DIVIDER.finditer(line.text)]  # `_for_tokenizer` has blanked these out
    words: list[ParsedToken] = []
    previous_end = -1
    for start, end in sorted(spans + dividers):
        begin = origin + line.start_of(start)
        if start == previous_end and begin != words[-1].end:
            if line.text[start].isalnum() and not line.text[start - 1].isalnum():
                words[-1] = words[-1]._replace(end=begin)
            else:
                begin = words[-1].end
        words.append(ParsedToken(line.text[start:end], begin=begin, end=origin + line.end_of(end - 1)))
        previous_end = end
    return words


def _for_tokenizer(line: str) -> str:
    """Respell a line at the same length, since tokenizers split "don't" but not "DON'T" or "Why?--I"."""
    line = _DIVIDER.sub(lambda mark: " " * len(mark[0]), line)
    line = straighten(line)
    return _CONTRACTION.sub(lambda word: word[0].lower(), line) if "'" in line or "CANNOT" in line else line
