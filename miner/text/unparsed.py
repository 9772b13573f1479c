"""Sentences that are parsed only when they are asked for."""

import re
from abc import abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from miner import errors, limits
from miner.jit import Array
from miner.parsing.base import Parser, straighten
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from miner.syntax.sentences import Sentence, Sentences, Word
from miner.text.prose import Prose
from miner.text.tidying import tidy_prose

PARSED_AT_ONCE = 250  # sentences; on its way through the parser, a word takes many times its later memory
_MOST_CHARACTERS = 25 * limits.TOKENS_TO_PARSE  # tokenizers are slow on very long strings, so those are refused unseen
_DIVIDER = re.compile(r"-{2,}|—+|(?<=[?!,;])-(?!\d)|[\[\]]")
_CONTRACTION = re.compile(r"\b(?:[A-Z]+'(?:T|S|RE|VE|LL|D|M)|CANNOT)\b")


class Unparsed(NamedTuple):
    start: int  # in its document, of what `places` count from
    text: str
    tokens: list[str] | None = None  # if the input gave them
    places: bytes | None = None  # those of its `Prose`

    def prose(self) -> Prose:
        return Prose(self.text, np.frombuffer(bytearray(self.places), np.int32).reshape(-1, 2) if self.places else None)


class UnparsedBatch(Batch):
    def __init__(self, documents: list[Document], parser: Callable[[], Parser]) -> None:
        super().__init__(documents)
        self.parser = parser
        self._latest: dict[int, Sentence] = {}  # the last call's, since a sluice's sentence is asked for twice

    @abstractmethod
    def unparsed(self, number: int) -> Unparsed: ...

    def length(self, number: int) -> int:
        """Words between spaces. A long sentence may turn out too long, and be read as empty."""
        words = len(self.unparsed(number).text.split())
        return words if 2 * words < limits.TOKENS_TO_PARSE else 0

    def read(self, numbers: Array) -> Sentences:
        known = self._latest
        new = [number for number in numbers.tolist() if number not in known]
        for at in range(0, len(new), PARSED_AT_ONCE):
            lot = new[at : at + PARSED_AT_ONCE]
            known.update(zip(lot, self.parser().parse(self._words(lot)), strict=True))
        self._latest = {number: known[number] for number in numbers.tolist()}
        return Sentences.of([known[number] for number in numbers.tolist()])

    def _words(self, numbers: list[int]) -> list[list[Word]]:
        wanted = {number: self.unparsed(number) for number in numbers}
        tokenized = self._tokenized({number: own for number, own in wanted.items() if own.tokens is None})
        sentences = []
        for (number, own), owner in zip(wanted.items(), self.owners(np.array(numbers)).tolist(), strict=True):
            words = tokenized.get(number) if own.tokens is None else list(map(Word, own.tokens))
            if words is None or len(words) > limits.TOKENS_TO_PARSE:
                fault = f"it is longer than {limits.TOKENS_TO_PARSE} tokens. Add sentence punctuation or line breaks"
                self.skip_sentence(self.documents[owner], number - self.firsts[owner], errors.OVER_LIMIT, fault)
                words = []
            sentences.append(words)
        return sentences

    def _tokenized(self, wanted: dict[int, Unparsed]) -> dict[int, list[Word]]:
        """The words of some sentences, with their places in the original. Far too long ones are left out."""
        lines = {number: tidy_prose(own.prose()) for number, own in wanted.items() if len(own.text) <= _MOST_CHARACTERS}
        tokens = self.parser().tokenize([_for_tokenizer(line.text) for line in lines.values()])
        return {
            number: _placed(line, sorted(spans + _dividers(line.text)), wanted[number].start)
            for (number, line), spans in zip(lines.items(), tokens, strict=True)
        }


def _placed(line: Prose, spans: list[tuple[int, int]], start: int) -> list[Word]:
    """Offsets say where the spaces are. So in `<i>why</i>?`, where there is none, the mark takes in the markup."""
    words: list[Word] = []
    previous_end = -1
    for a, b in spans:
        begin = start + line.start_of(a)
        if a == previous_end and begin != words[-1].end:
            if line.text[a].isalnum() and not line.text[a - 1].isalnum():
                words[-1] = words[-1]._replace(end=begin)
            else:
                begin = words[-1].end
        words.append(Word(line.text[a:b], begin=begin, end=start + line.end_of(b - 1)))
        previous_end = b
    return words


def _for_tokenizer(line: str) -> str:
    """As long as before. Tokenizers divide "don't", but not "DON'T" or "Why?--I"."""
    line = _DIVIDER.sub(lambda mark: " " * len(mark[0]), line)
    return _CONTRACTION.sub(lambda word: word[0].lower(), straighten(line))


def _dividers(line: str) -> list[tuple[int, int]]:
    return [mark.span() for mark in _DIVIDER.finditer(line)]
