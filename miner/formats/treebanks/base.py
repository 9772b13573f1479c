"""This module holds what the readers of CoNLL-U and of bracketed trees share."""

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

_BYTE_ORDER_MARK = re.compile(rb"\xef\xbb\xbf(?=[#(]|1[-\t ])")


class DecodedBlocks(NamedTuple):
    sentences: Sentences  # with the file's own dependencies, if it has any
    faults: Array  # each sentence's fault code, or 0
    brackets: Array  # the bytes of the sentences' trees, if the file has trees
    tree_edges: Array  # where each tree starts in `brackets`, and where the last one ends
    fault_messages: dict[int, str]  # by sentence index, for the faults that are specific to the format


_Decoder = Callable[[list[bytes]], DecodedBlocks]


class TreebankBatch(ScannedBatch):
    """A TreebankBatch decodes blocks, the bytes of one sentence each, on request.

    A damaged sentence is skipped without its document, because a whole file may be one document.
    """

    def __init__(self, documents: list[Document], data: Array, scanned: Array, text: Array, decoder: _Decoder) -> None:
        super().__init__(documents, data, scanned, text)
        self.decoder = decoder

    def read(self, numbers: Array) -> Sentences:
        blocks = [self.data[start:end].tobytes() for start, end in self.scanned[["start", "end"]][numbers].tolist()]
        sentences, faults, brackets, tree_edges, fault_messages = self.decoder(blocks)
        faults[(faults == 0) & (np.diff(sentences.starts) > limits.SENTENCE_TOKENS)] = TOO_LONG
        sentences = sentences.with_syntax(faults, brackets, tree_edges)
        for k in np.flatnonzero(faults).tolist():
            reason = errors.OVER_LIMIT if faults[k] in OVER_LIMITS else errors.DAMAGED
            self.skip_sentence(numbers[k], reason, f"{fault_messages.get(k) or FAULTS[faults[k]]}. Mend it")
        return sentences.emptied(faults != 0)


def normalize_newlines(content: bytes) -> bytes:
    """Turn carriage returns, and the byte-order marks of concatenated files, into line feeds, keeping all offsets."""
    return _BYTE_ORDER_MARK.sub(b"\n\n\n", content).replace(b"\r", b"\n")
