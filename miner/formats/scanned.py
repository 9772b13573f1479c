"""Sentences with syntax that a scanner has found in a file's bytes, and that are decoded only on request."""

import numpy as np

from miner.io.intrinsics import matches
from miner.jit import Array, inlined_kernel, item_type
from miner.syntax.batch import Batch
from miner.syntax.codes import code_at, lookup
from miner.syntax.documents import Document
from miner.syntax.lexicon import WH_WORDS

# One is marked if it has a WH-word, or is plainly damaged, so that decoding can say how.
SENTENCE = item_type(start=np.int64, end=np.int64, tokens=np.int64, marked=np.bool_)


@inlined_kernel
def is_wh_word(data: Array, start: int, end: int) -> bool:
    """Its first two letters spare most words the hash."""
    may_be = (matches(data, start, "WH") | matches(data, start, "HO")) & 1 != 0
    return may_be and lookup(WH_WORDS, code_at(data, start, end)) != 0


class ScannedBatch(Batch):
    def __init__(self, documents: list[Document], data: Array, scanned: Array) -> None:
        super().__init__(documents)
        self.data, self.scanned = data, scanned

    def with_wh_word(self) -> Array:
        return np.flatnonzero(self.scanned["marked"])

    def length(self, number: int) -> int:
        return int(self.scanned["tokens"][number])
