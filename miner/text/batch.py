"""Batch whole texts, and find their WH-phrases without a parser."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from miner import errors, limits
from miner.io.intrinsics import BLOCK, count_bits, equal_bytes, first_bit, matches
from miner.io.search import low_bits, padded
from miner.jit import Array, allocating_kernel, kernel
from miner.parsing.base import Parser
from miner.shallow.parser import bundled_shallow_parser
from miner.syntax.codes import code_at, lookup, words
from miner.syntax.lexicon import FUSED_ENDINGS, WH_FORMS
from miner.syntax.sentences import Sentences
from miner.syntax.tokens import is_ascii_letter
from miner.syntax.words import count_and_fingerprint
from miner.text.texts import Text
from miner.text.tokenizer import tokenized
from miner.text.unparsed import UnparsedBatch, UnparsedSentence

_CONTINUATION, _PAYLOAD = 0b1011_1111, 0b0011_1111  # A character's later bytes start with the bits 10.
_WH_WORDS = words(" ".join(form + ending for form in WH_FORMS.split() for ending in ("", *FUSED_ENDINGS)))
_TOO_LONG = f"it is longer than {limits.TOKENS_TO_PARSE} tokens. Add sentence punctuation or line breaks"
_UNDIVIDED = (
    "The document is skipped: it has hardly any punctuation, and no line for each utterance, so its sluices cannot be "
    "told from overt questions. Restore its punctuation, or put each utterance on a line and give --format lines."
)


class TextBatch(UnparsedBatch):
    def __init__(self, texts: list[Text], parser: Callable[[], Parser]) -> None:
        super().__init__([text.document for text in texts], parser)
        self.texts, self._firsts = texts, self.firsts.tolist()
        self._encode()
        self._overlong: set[int] = set()
        for text, first in self._kept_texts():
            if not text.is_divided:
                self.skip(text.document, errors.UNPUNCTUATED, _UNDIVIDED)
                continue
            for n in text.overlong_sentences():
                self._overlong.add(first + n)
                self.skip_sentence(first + n, errors.OVER_LIMIT, _TOO_LONG)

    def _encode(self) -> None:
        """Keep the text in UTF-8, with each sentence's extent. Count the words, and fingerprint the documents."""
        strings = [text.counted_text() for text in self.texts]
        origins = np.cumsum([0, *map(len, strings)])
        self._utf8 = "".join(strings).encode(errors="replace")
        content, shifts = padded(self._utf8), np.repeat(origins[:-1], np.diff(self.firsts))
        self._starts = _byte_offsets(content, shifts + _joined(text.spans.starts for text in self.texts))
        self._ends = _byte_offsets(content, shifts + _joined(text.spans.ends for text in self.texts))
        self._has_wh_word = _have_wh_words(content, self._starts, self._ends)
        edges = np.append(self._starts, 0)  # An aside counts with the sentence before it.
        edges[self.firsts] = _byte_offsets(content, origins)
        self.store_word_counts(*count_and_fingerprint(content, edges[:-1], edges[1:], self.firsts))

    def unparsed(self, number: int) -> UnparsedSentence:
        if number in self._overlong:
            return UnparsedSentence(0, "")
        document_index = bisect_right(self._firsts, number) - 1
        return self.texts[document_index].sentence(number - self._firsts[document_index])

    def starts_paragraph(self, number: int) -> bool:
        document_index = bisect_right(self._firsts, number) - 1
        return self.texts[document_index].starts_paragraph(number - self._firsts[document_index])

    def tokens_between(self, document_index: int, edges: list[int]) -> list[int]:
        return [self.texts[document_index].tokens_in(start, end) for start, end in pairwise(edges)]

    def with_wh_word(self) -> Array:
        numbers = np.setdiff1d(np.flatnonzero(self._has_wh_word), list(self._overlong))
        return numbers[self.are_kept(numbers)]

    def skim(self, numbers: Array) -> Sentences:
        """Read sentences with the shallow parser and our own tokenizer, so that no other parser has to be installed."""
        extents = zip(self._starts[numbers].tolist(), self._ends[numbers].tolist(), strict=True)
        return bundled_shallow_parser().parse(tokenized([self._utf8[start:end] for start, end in extents]))

    def _kept_texts(self) -> Iterator[tuple[Text, int]]:
        """Yield each text that is not skipped, with the number of its first sentence in the batch."""
        pairs = zip(self.texts, self._firsts, strict=False)
        return ((text, first) for text, first in pairs if not text.document.skipped)


def _joined(parts: Iterable[Sequence[int]]) -> Array:
    return np.fromiter(chain.from_iterable(parts), np.int64)


@allocating_kernel
def _byte_offsets(content: Array, offsets: Array) -> Array:
    """Turn ascending offsets in characters into offsets in the bytes of padded UTF-8."""
    converted, byte, characters = np.empty(len(offsets), np.int64), 0, 0
    for n, offset in enumerate(offsets):
        while characters + BLOCK <= offset:
            characters += BLOCK - count_bits(equal_bytes(content, byte + 1, _CONTINUATION, _PAYLOAD))
            byte += BLOCK
        while characters < offset:
            byte += 1
            characters += content[byte] | _PAYLOAD != _CONTINUATION
        converted[n] = byte
    return converted


@allocating_kernel
def _have_wh_words(content: Array, starts: Array, ends: Array) -> Array:
    """Return which spans of padded UTF-8 have a WH-word."""
    mask = np.zeros(len(starts), np.bool_)
    for n in range(len(starts)):
        for block in range(starts[n], ends[n], BLOCK):
            bits = (matches(content, block, "WH") | matches(content, block, "HOW")) & low_bits(ends[n] - block)
            while bits:
                mask[n] |= _starts_wh_word(content, block + first_bit(bits), starts[n], ends[n])
                bits &= bits - 1
    return mask


@kernel
def _starts_wh_word(content: Array, at: int, start: int, end: int) -> bool:
    stop = at
    while stop < end and is_ascii_letter(content[stop]):
        stop += 1
    is_whole = at == start or not is_ascii_letter(content[at - 1])
    return is_whole and lookup(_WH_WORDS, code_at(content, at, stop)) != 0
