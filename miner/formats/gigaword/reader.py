"""Stream Annotated Gigaword, or CoreNLP's XML, through one buffer, and yield a batch each time that it is filled."""

import html
import math
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from miner import errors, limits
from miner.errors import Problem
from miner.formats.base import Format, Item, ReadOptions, Split
from miner.formats.doc_tags import document_of_tag, is_annotated_gigaword, skip_message
from miner.formats.gigaword import decoder, scanner
from miner.formats.scanned import ScannedBatch
from miner.io.decoding import decode
from miner.io.search import PADDING
from miner.io.streams import Stream
from miner.jit import Array
from miner.syntax.documents import Document
from miner.syntax.encoding import OVER_LIMITS
from miner.syntax.sentences import Sentences

BUFFER_BYTES = 30 << 20  # large, to spread Python's overhead; from 32 MB on, malloc gets new pages each time
_OPENING_TAG = re.compile(rb"<DOC ([^<>]{0,2000})")
# CoreNLP's own XML has one document in each file, and no <DOC>. Fields such as <docId> come first.
_CORENLP = re.compile(rb"(?:\s*<\?[^>]*>)*\s*<root>\s*<document>((?:\s*<doc\w+>[^<]*</doc\w+>)*)")
_CORENLP_FIELD = re.compile(r"<(doc\w+)>([^<]*)")


def _with_corenlp_fields(document: Document, header: bytes) -> Document:
    fields = {name: html.unescape(value).strip() for name, value in _CORENLP_FIELD.findall(decode(header))}
    doc_id = fields.pop("docId", None) or document.doc_id
    meta = {name.removeprefix("doc").lower(): value for name, value in fields.items() if value}
    return replace(document, doc_id=doc_id, meta=meta)


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    file, buffer = stream.file, _StreamBuffer(stream)
    stop = file.stop or math.inf
    skipping = file.start > 0  # true inside a document that is too large, or that belongs to the range before
    corenlp_header = None
    while not buffer.is_last:
        buffer.fill()
        records, sentences, resume_at = scanner.scan(buffer.data, buffer.length, buffer.is_last, buffer.text)
        if buffer.offset == 0 and (corenlp := _CORENLP.match(buffer.data.data, 0, buffer.length)):
            corenlp_header = bytes(corenlp[1])
        if corenlp_header is not None:
            records["faults"] &= scanner.BROKEN_SENTENCE  # the missing <DOC> tags are no fault here
        has_opening_tag = records["faults"] & scanner.NO_START == 0
        first = _first_where(has_opening_tag) if skipping else 0
        beyond = _first_where(has_opening_tag & (buffer.offset + records["start"] >= stop))  # the next task's first
        skipping = skipping and first == len(records)
        if first < beyond:
            documents = [buffer.document_at(start) for start in records["start"][first:beyond].tolist()]
            if corenlp_header:
                documents = [_with_corenlp_fields(document, corenlp_header) for document in documents]
            yield GigawordBatch(buffer.data, documents, records[first:beyond], sentences, buffer.text)
        is_unfinished = resume_at == 0  # one document fills the buffer
        starts_with_tag = _OPENING_TAG.match(buffer.data.data, 0, buffer.length)
        if beyond < len(records) or (is_unfinished and starts_with_tag and buffer.offset >= stop):
            return
        if buffer.is_last or not is_unfinished:
            buffer.drop(resume_at)
        elif buffer.capacity < limits.DOCUMENT_BYTES:
            buffer.grow()
        else:
            if starts_with_tag or not skipping:
                document = buffer.document_at(0)
                detail = skip_message(document, f"it is over {limits.DOCUMENT_BYTES >> 20} MB")
                yield Problem(document.file_name, document.doc_id, errors.OVER_LIMIT, detail)
            skipping = True
            buffer.drop(buffer.length - PADDING)


class _StreamBuffer:
    """A _StreamBuffer holds `length` bytes of a stream from `offset` on, with PADDING zeros after them."""

    def __init__(self, stream: Stream) -> None:
        self.stream, self.capacity = stream, BUFFER_BYTES
        self.data = np.empty(self.capacity + PADDING, np.uint8)
        self.length, self.is_last = 0, False
        self.text = np.empty_like(self.data)  # the scanner copies only the words here, so little of it is touched

    @property
    def offset(self) -> int:
        return self.stream.position - self.length

    def fill(self) -> None:
        self.length += self.stream.readinto(self.data.data[self.length : self.capacity])
        self.is_last = self.length < self.capacity
        self.data[self.length : self.length + PADDING] = 0

    def grow(self) -> None:
        self.capacity = min(2 * self.capacity, limits.DOCUMENT_BYTES)
        self.data = np.pad(self.data, (0, self.capacity + PADDING - len(self.data)))
        self.text = np.empty_like(self.data)

    def drop(self, count: int) -> None:
        self.length -= count
        self.data[: self.length] = self.data[count : count + self.length]

    def document_at(self, start: int) -> Document:
        tag = _OPENING_TAG.match(self.data.data, start, self.length)
        return document_of_tag(decode(tag[1]) if tag else "", self.stream.file.name, self.offset + start)


def _first_where(mask: Array) -> int:
    """Return the index of the first true item, or the length if there is none."""
    return int(mask.argmax()) if mask.any() else len(mask)


class GigawordBatch(ScannedBatch):
    """A GigawordBatch decodes from the reader's buffer, so it is valid only until the next batch is requested."""

    def __init__(self, data: Array, documents: list[Document], records: Array, sentences: Array, text: Array) -> None:
        """Take the scanner's DOCUMENT records in `records`, and the whole buffer's SENTENCE records in `sentences`."""
        sizes = zip(records["sentences"].tolist(), records["tokens"].tolist(), strict=True)
        for document, size in zip(documents, sizes, strict=True):
            document.sentences, document.tokens = size
        first = records["first_sentence"][0]
        super().__init__(documents, data, sentences[first : first + records["sentences"].sum()], text)
        for document, faults in zip(documents, records["faults"].tolist(), strict=True):
            if faults:
                first_fault = next(message for fault, message in scanner.FAULTS.items() if fault & faults)
                self.skip(document, errors.DAMAGED, skip_message(document, first_fault))

    def sentence_groups(self, numbers: Array) -> list[Array]:
        return [numbers]  # a damaged sentence drops its whole document, so all are read before any is mined

    def read(self, numbers: Array) -> Sentences:
        return self._decode(numbers, full=True)

    def skim(self, numbers: Array) -> Sentences:
        return self._decode(numbers, full=False)

    def _decode(self, numbers: Array, full: bool) -> Sentences:
        *fields, faults = decoder.decode_sentences(self.data, self.scanned[numbers], full)
        for i in np.flatnonzero(faults):
            document_index = int(self.document_indices(numbers[i]))
            document, number = self.documents[document_index], numbers[i] - self.firsts[document_index]
            reason = errors.OVER_LIMIT if faults[i] in OVER_LIMITS else errors.DAMAGED
            self.skip(document, reason, skip_message(document, f"in sentence {number}, {decoder.FAULTS[faults[i]]}"))
        return Sentences(*fields)


FORMAT = Format("gigaword", _read, is_annotated_gigaword, split=Split.BYTES, range_factor=4)
