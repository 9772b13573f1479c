"""Scanned documents, whose sentences are decoded on request."""

import numpy as np

from miner import errors
from miner.formats.gigaword import decoder, scanner
from miner.formats.scanned import ScannedBatch
from miner.jit import Array
from miner.syntax.documents import Document
from miner.syntax.encoding import OVER_LIMITS
from miner.syntax.sentences import Sentences


class GigawordBatch(ScannedBatch):
    """It reads from the reader's buffer, so it is good only until the next batch is asked for."""

    def __init__(self, data: Array, documents: list[Document], scanned: Array, sentences: Array, text: Array) -> None:
        """`scanned` has the scanner's record of each document."""
        sizes = zip(scanned["sentences"].tolist(), scanned["tokens"].tolist(), strict=True)
        for document, size in zip(documents, sizes, strict=True):
            document.sentences, document.tokens = size
        first = scanned["first_sentence"][0]
        super().__init__(documents, data, sentences[first : first + scanned["sentences"].sum()], text)
        for document, faults in zip(documents, scanned["faults"].tolist(), strict=True):
            if faults:
                first_fault = next(text for fault, text in scanner.FAULTS.items() if fault & faults)
                self.skip(document, errors.DAMAGED, skipping_note(document, first_fault))

    def sections(self, numbers: Array) -> list[Array]:
        return [numbers]

    def read(self, numbers: Array) -> Sentences:
        return self._decoded(numbers, whole=True)

    def skim(self, numbers: Array) -> Sentences:
        return self._decoded(numbers, whole=False)

    def _decoded(self, numbers: Array, whole: bool) -> Sentences:
        *fields, faults = decoder.decode_sentences(self.data, self.scanned[numbers], whole)
        for i in np.flatnonzero(faults):
            owner = int(self.owners(numbers[i]))
            document, place = self.documents[owner], numbers[i] - self.firsts[owner]
            reason = errors.OVER_LIMIT if faults[i] in OVER_LIMITS else errors.DAMAGED
            self.skip(document, reason, skipping_note(document, f"in sentence {place}, {decoder.FAULTS[faults[i]]}"))
        return Sentences(*fields)


def skipping_note(document: Document, fault: str) -> str:
    return f"The document at byte {document.place} is skipped: {fault}. Mend or replace it."
