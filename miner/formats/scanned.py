"""Sentences with syntax that a scanner has found in a file's bytes, and that are decoded only on request."""

import numpy as np

from miner.jit import Array, item_type
from miner.syntax.batch import Batch
from miner.syntax.documents import Document

# One is marked if it has a WH-word, or is plainly damaged, so that decoding can say how.
SENTENCE = item_type(start=np.int64, end=np.int64, tokens=np.int64, marked=np.bool_)


class ScannedBatch(Batch):
    def __init__(self, documents: list[Document], data: Array, scanned: Array) -> None:
        super().__init__(documents)
        self.data, self.scanned = data, scanned

    def with_wh_word(self) -> Array:
        return np.flatnonzero(self.scanned["marked"])

    def length(self, number: int) -> int:
        return int(self.scanned["tokens"][number])
