"""What CoNLL-U and trees share. A damaged sentence is skipped alone: a file may be one document."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from miner import errors, limits
from miner.formats.scanned import ScannedBatch
from miner.jit import Array
from miner.syntax.documents import Document
from miner.syntax.encoding import FAULTS, OVER_LIMITS, TOO_LONG
from miner.syntax.sentences import Sentences

_JOINT = re.compile(rb"\xef\xbb\xbf(?=[#(]|1[-\t ])")


class Converted(NamedTuple):
    sentences: Sentences  # with the file's own dependencies, if it has any
    faults: Array  # of each, or 0
    brackets: Array  # their trees, if it has those
    tree_edges: Array
    explained: dict[int, str]  # by the sentence's place: faults that the format has its own words for


class TreebankBatch(ScannedBatch):
    """A block is the bytes of one sentence."""

    def __init__(
        self,
        documents: list[Document],
        data: Array,
        scanned: Array,
        text: Array,
        convert: Callable[[list[bytes]], Converted],
    ) -> None:
        super().__init__(documents, data, scanned, text)
        self.convert = convert

    def read(self, numbers: Array) -> Sentences:
        blocks = [self.data[start:end].tobytes() for start, end in self.scanned[["start", "end"]][numbers].tolist()]
        sentences, faults, brackets, tree_edges, explained = self.convert(blocks)
        faults[(faults == 0) & (np.diff(sentences.starts) > limits.SENTENCE_TOKENS)] = TOO_LONG
        sentences = sentences.with_syntax(faults, brackets, tree_edges)
        for k in np.flatnonzero(faults).tolist():
            owner = int(self.owners(numbers[k]))
            reason = errors.OVER_LIMIT if faults[k] in OVER_LIMITS else errors.DAMAGED
            fault = explained.get(k) or FAULTS[faults[k]]
            self.skip_sentence(self.documents[owner], numbers[k] - self.firsts[owner], reason, f"{fault}. Mend it")
        return sentences.emptied(faults != 0)


def with_line_feeds(content: bytes) -> bytes:
    """With line feeds only, without the byte-order marks of files that were joined, and as long as before."""
    return _JOINT.sub(b"\n\n\n", content).replace(b"\r", b"\n")
