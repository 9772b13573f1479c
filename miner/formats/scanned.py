"""This module holds what the scanners share. They locate parsed sentences in a file's bytes without decoding them."""

import numpy as np

from miner.io.intrinsics import SHORT, copy_short, matches
from miner.jit import Array, ArrayItem, inlined_kernel, item_type
from miner.syntax.batch import Batch
from miner.syntax.codes import code_at, lookup
from miner.syntax.documents import Document
from miner.syntax.lexicon import WH_WORDS
from miner.syntax.words import SEPARATOR, count_and_fingerprint

# A sentence lies in data[start:end]. It is `marked` for decoding if it has a WH-word or is visibly damaged.
# Its tokens are copied to text[text_start:text_end], where its words are counted.
SENTENCE = item_type(
    start=np.int64, end=np.int64, tokens=np.int64, marked=np.bool_, text_start=np.int64, text_end=np.int64
)
_SEPARATOR = ord(SEPARATOR)


@inlined_kernel
def add_separator(sentence: ArrayItem, text: Array) -> None:
    text[sentence.text_end] = _SEPARATOR
    sentence.text_end += 1


@inlined_kernel
def add_token(sentence: ArrayItem, text: Array, data: Array, start: int, end: int) -> None:
    """Append data[start:end] to the sentence's text, which must have PADDING to spare."""
    for p in range(start, end, SHORT):
        copy_short(data, p, text, sentence.text_end + p - start)
    sentence.text_end += max(end - start, 0)


@inlined_kernel
def is_wh_word(data: Array, start: int, end: int) -> bool:
    """Return whether data[start:end] is a WH-word. Testing two letters first spares most words the lookup."""
    has_prefix = (matches(data, start, "WH") | matches(data, start, "HO")) & 1 != 0
    return has_prefix and lookup(WH_WORDS, code_at(data, start, end)) != 0


class ScannedBatch(Batch):
    """A ScannedBatch holds a file's bytes in `data`, and a SENTENCE record for each sentence in `scanned`."""

    def __init__(self, documents: list[Document], data: Array, scanned: Array, text: Array) -> None:
        super().__init__(documents)
        self.data, self.scanned = data, scanned
        self.store_word_counts(
            *count_and_fingerprint(text, scanned["text_start"].copy(), scanned["text_end"].copy(), self.firsts)
        )

    def with_wh_word(self) -> Array:
        return np.flatnonzero(self.scanned["marked"])

    def length(self, number: int) -> int:
        return int(self.scanned["tokens"][number])
