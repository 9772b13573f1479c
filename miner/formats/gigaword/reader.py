"""Annotated Gigaword, streamed through one buffer."""

import html
import math
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from miner import errors, limits
from miner.errors import Problem
from miner.formats.base import Format, Item, ReadOptions, Split
from miner.formats.doc_tags import document_of_tag, is_annotated
from miner.formats.gigaword import decoder, scanner
from miner.formats.scanned import ScannedBatch
from miner.io.decoding import decode
from miner.io.search import PADDING
from miner.io.streams import Stream
from miner.jit import Array
from miner.syntax.documents import Document
from miner.syntax.encoding import OVER_LIMITS
from miner.syntax.sentences import Sentences

BUFFER_BYTES = 30 << 20  # spreads Python's share over many documents; from 32 MB on, malloc gets new pages each time
_OPENING_TAG = re.compile(rb"<DOC ([^<>]{0,2000})")
# CoreNLP's own XML has a document a file, and no <DOC>. Fields such as <docId> come first.
_CORENLP = re.compile(rb"(?:\s*<\?[^>]*>)*\s*<root>\s*<document>((?:\s*<doc\w+>[^<]*</doc\w+>)*)")
_CORENLP_FIELD = re.compile(r"<(doc\w+)>([^<]*)")


def _with_corenlp_fields(document: Document, header: bytes) -> Document:
    fields = {name: html.unescape(value).strip() for name, value in _CORENLP_FIELD.findall(decode(header))}
    doc_id = fields.pop("docId", None) or document.doc_id
    return replace(document, doc_id=doc_id, meta={name[3:].lower(): value for name, value in fields.items() if value})


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    file, buffer = stream.file, _Buffer(stream, BUFFER_BYTES)
    stop = file.stop or math.inf
    skipping = file.start > 0  # the rest of a document that is refused, or that belongs to the range before
    corenlp_header = None
    while not buffer.is_last:
        buffer.fill()
        found, sentences, settled = scanner.scan(buffer.data, buffer.held, buffer.is_last, buffer.text)
        if buffer.offset == 0 and (corenlp := _CORENLP.match(buffer.data.data, 0, buffer.held)):
            corenlp_header = bytes(corenlp[1])
        if corenlp_header is not None:
            found["faults"] &= scanner.BROKEN_SENTENCE
        has_opening_tag = found["faults"] & scanner.NO_START == 0
        first = _first_where(has_opening_tag) if skipping else 0
        beyond = _first_where(has_opening_tag & (buffer.offset + found["start"] >= stop))
        skipping = skipping and first == len(found)
        if first < beyond:
            documents = [buffer.document_at(start) for start in found["start"][first:beyond].tolist()]
            if corenlp_header:
                documents = [_with_corenlp_fields(document, corenlp_header) for document in documents]
            yield GigawordBatch(buffer.data, documents, found[first:beyond], sentences, buffer.text)
        is_unfinished = settled == 0  # one document fills the buffer
        starts_with_tag = _OPENING_TAG.match(buffer.data.data, 0, buffer.held)
        if beyond < len(found) or (is_unfinished and starts_with_tag and buffer.offset >= stop):
            return
        if buffer.is_last or not is_unfinished:
            buffer.drop(settled)
        elif buffer.room < limits.DOCUMENT_BYTES:
            buffer.grow()
        else:
            if starts_with_tag or not skipping:
                yield _too_large(buffer.document_at(0))
            skipping = True
            buffer.drop(buffer.held - PADDING)


class _Buffer:
    """Holds the bytes of a stream from `offset` on, with zeros after them."""

    def __init__(self, stream: Stream, room: int) -> None:
        self.stream, self.room = stream, room
        self.data = np.empty(room + PADDING, np.uint8)
        self.held, self.is_last = 0, False
        self.text = np.empty_like(self.data)  # for the scanner, which touches little of it

    @property
    def offset(self) -> int:
        return self.stream.position - self.held

    def fill(self) -> None:
        self.held += self.stream.readinto(self.data.data[self.held : self.room])
        self.is_last = self.held < self.room
        self.data[self.held : self.held + PADDING] = 0

    def grow(self) -> None:
        self.room = min(2 * self.room, limits.DOCUMENT_BYTES)
        self.data = np.pad(self.data, (0, self.room + PADDING - len(self.data)))
        self.text = np.empty_like(self.data)

    def drop(self, count: int) -> None:
        self.held -= count
        self.data[: self.held] = self.data[count : count + self.held]

    def document_at(self, start: int) -> Document:
        tag = _OPENING_TAG.match(self.data.data, start, self.held)
        return document_of_tag(decode(tag[1]) if tag else "", self.stream.file.name, self.offset + start)


def _first_where(mask: Array) -> int:
    """Or the length, if it holds nowhere."""
    return int(mask.argmax()) if mask.any() else len(mask)


def _too_large(document: Document) -> Problem:
    detail = skipping_note(document, f"it is over {limits.DOCUMENT_BYTES >> 20} MB")
    return Problem(document.file_name, document.doc_id, errors.OVER_LIMIT, detail)


FORMAT = Format("gigaword", _read, is_annotated, split=Split.BYTES, bulk=4)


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
