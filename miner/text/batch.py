"""Texts whose sentences are parsed only when they are asked for."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from miner import errors, limits
from miner.detection.suggest import suggested
from miner.jit import Array
from miner.parsing.base import Parser, straighten
from miner.syntax.batch import Batch
from miner.syntax.sentences import Sentence, Sentences, Word, untagged
from miner.text.texts import Text

_PARSED_AT_ONCE = 250  # sentences; on its way through the parser, a word takes many times its later memory
_SUGGESTED_AT_ONCE = 500  # WH-words
_MOST_CHARACTERS = 25 * limits.TOKENS_TO_PARSE  # tokenizers are slow on very long strings, so those are refused unseen
_DIVIDER = re.compile(r"-{2,}|—+|(?<=[?!,;])-(?!\d)|[\[\]]")
_CONTRACTION = re.compile(r"\b(?:[A-Z]+'(?:T|S|RE|VE|LL|D|M)|CANNOT)\b")


class TextBatch(Batch):
    def __init__(self, texts: list[Text], parser: Callable[[], Parser]) -> None:
        super().__init__([text.document for text in texts])
        self.texts, self.parser = texts, parser
        self._latest: dict[int, Sentence] = {}  # the last call's, since a sluice's sentence is asked for twice

    def with_wh_word(self) -> Array:
        numbers = (first + n for text, first in self._each() for n, _, _ in text.wh_words())
        return np.unique(np.fromiter(numbers, np.int64))

    def with_possible_sluice(self) -> Array:
        found = np.zeros(self.firsts[-1], bool)
        wh_words = ((first + place[0], text, place) for text, first in self._each() for place in text.wh_words())
        while lot := list(islice(wh_words, _SUGGESTED_AT_ONCE)):
            words: list[str] = []
            places = []
            for _, text, place in lot:
                before, own = text.around(*place)
                places.append(len(words) + len(before))
                words += [*before, *own, "."]
            numbers = np.array([number for number, _, _ in lot])
            found[numbers[suggested(untagged(words), np.array(places))]] = True
        return np.flatnonzero(found)

    def _each(self) -> Iterator[tuple[Text, int]]:
        return zip(self.texts, self.firsts.tolist(), strict=False)

    def read(self, numbers: Array) -> Sentences:
        known = self._latest
        new = [number for number in numbers.tolist() if number not in known]
        for at in range(0, len(new), _PARSED_AT_ONCE):
            lot = new[at : at + _PARSED_AT_ONCE]
            known.update(zip(lot, self.parser().parse(self._words(lot)), strict=True))
        self._latest = {number: known[number] for number in numbers.tolist()}
        return Sentences.of([known[number] for number in numbers.tolist()])

    def _words(self, numbers: list[int]) -> list[list[Word]]:
        owners = self.owners(np.array(numbers)).tolist()
        wanted = [(self.texts[o], number - int(self.firsts[o])) for o, number in zip(owners, numbers, strict=True)]
        tokenized = self._tokenized([(text, n) for text, n in wanted if text.tokens is None])
        sentences = []
        for text, n in wanted:
            words = tokenized.get((text, n)) if text.tokens is None else list(map(Word, text.tokens[n]))
            if words is None or len(words) > limits.TOKENS_TO_PARSE:
                fault = f"it is longer than {limits.TOKENS_TO_PARSE} tokens. Add sentence punctuation or line breaks"
                self.skip_sentence(text.document, n, errors.OVER_LIMIT, fault)
                words = []
            sentences.append(words)
        return sentences

    def _tokenized(self, wanted: list[tuple[Text, int]]) -> dict[tuple[Text, int], list[Word]]:
        """The words of some sentences, with their places in the original. Far too long ones are left out."""
        lines = {(text, n): text.tidy(n) for text, n in wanted if text.spans.length(n) <= _MOST_CHARACTERS}
        tokens = self.parser().tokenize([_for_tokenizer(line) for line, _ in lines.values()])
        return {
            key: [Word(line[a:b], begin=places[a], end=places[b]) for a, b in sorted(spans + _dividers(line))]
            for (key, (line, places)), spans in zip(lines.items(), tokens, strict=True)
        }


def _for_tokenizer(line: str) -> str:
    """As long as before. Tokenizers divide "don't", but not "DON'T" or "Why?--I"."""
    line = _DIVIDER.sub(lambda mark: " " * len(mark[0]), line)
    return _CONTRACTION.sub(lambda word: word[0].lower(), straighten(line))


def _dividers(line: str) -> list[tuple[int, int]]:
    return [mark.span() for mark in _DIVIDER.finditer(line)]
