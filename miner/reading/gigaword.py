"""Annotated Gigaword, streamed through one buffer."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from miner import errors, limits
from miner.encoding import decode
from miner.jit import Array
from miner.reading import gigaword_decode, gigaword_scan
from miner.reading.batch import Batch, Document, date_of
from miner.reading.simd import PADDING
from miner.reading.streams import Stream
from miner.syntax.sentences import Sentences
from miner.syntax.trees import TOO_DEEP

BUFFER_BYTES = 16 << 20  # spreads Python's share over dozens of documents; more gains little
_OPENING_TAG = re.compile(rb"<DOC ([^<>]{0,2000})")
# CoreNLP's own XML has a document a file, and no <DOC>. Fields such as <docId> come first.
_STOCK = re.compile(rb"(?:\s*<\?[^>]*>)*\s*<root>\s*<document>((?:\s*<doc\w+>[^<]*</doc\w+>)*)")
_STOCK_FIELD = re.compile(r"<(doc\w+)>([^<]*)")
_USUAL_ATTRIBUTES = re.compile(r'id="([^"&]+)" type="(\w+)" ?')
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")


def opening_tag(attributes: str, shard: str, place: int) -> Document:
    """The document that a <DOC> tag with these attributes starts."""
    if usual := _USUAL_ATTRIBUTES.fullmatch(attributes):
        return Document(usual[1], shard, place, usual[2])
    found = {name.lower(): html.unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(attributes)}
    return Document(found.get("id") or f"{shard}@{place}", shard, place, found.get("type"))


def _stock_document(header: bytes, unnamed: Document) -> Document:
    fields = {name: html.unescape(value).strip() for name, value in _STOCK_FIELD.findall(decode(header))}
    doc_id, date = fields.get("docId") or unnamed.doc_id, date_of(fields.get("docDate", "")[:10])
    return replace(unnamed, doc_id=doc_id, type=fields.get("docType"), date=date)


class GigawordBatch(Batch):
    """It reads from the reader's buffer, so it is good only until the next batch is asked for."""

    def __init__(
        self, data: Array, found: Array, sentences: Array, shard: str, offset: int, stock_header: bytes | None = None
    ) -> None:
        self.data, self.sentences = data, sentences
        documents = []
        ends = [*found[1:, 1].tolist(), len(sentences)]
        view = data.data
        for (start, first, tokens, _), last in zip(found.tolist(), ends, strict=False):
            tag = _OPENING_TAG.match(view, start)
            document = opening_tag(decode(tag[1]) if tag else "", shard, offset + start)
            documents.append(_stock_document(stock_header, document) if stock_header else document)
            documents[-1].sentences, documents[-1].tokens = last - first, tokens
        super().__init__(documents)
        for i in np.flatnonzero(found[:, 3]):
            faults = found[i, 3]
            self._damaged(documents[i], errors.DAMAGED, gigaword_scan.FAULTS[faults & -faults])

    def with_wh_word(self) -> Array:
        return np.flatnonzero(self.sentences[:, 2])

    def sections(self, numbers: Array) -> list[Array]:
        return [numbers]

    def read(self, numbers: Array) -> Sentences:
        return self._decoded(numbers, whole=True)

    def skim(self, numbers: Array) -> Sentences:
        return self._decoded(numbers, whole=False)

    def _decoded(self, numbers: Array, whole: bool) -> Sentences:
        *fields, faults = gigaword_decode.decode(self.data, np.ascontiguousarray(self.sentences[numbers, :2]), whole)
        for i in np.flatnonzero(faults):
            owner = int(self.owners(numbers[i]))
            reason = errors.OVER_LIMIT if faults[i] in (gigaword_decode.TOO_LONG, TOO_DEEP) else errors.DAMAGED
            place = numbers[i] - self.firsts[owner]
            self._damaged(self.documents[owner], reason, f"in sentence {place}, {gigaword_decode.FAULTS[faults[i]]}")
        return Sentences(*fields)

    def _damaged(self, document: Document, reason: str, fault: str) -> None:
        self.skip(document, reason, f"The document at byte {document.place} is skipped: {fault}. Mend or replace it.")


def read_gigaword(stream: Stream, buffer_bytes: int = BUFFER_BYTES) -> Iterator[Batch]:
    data = np.zeros(buffer_bytes + PADDING, np.uint8)
    held = 0
    refusing, stop = stream.source.start > 0, stream.source.stop or np.inf
    last, stock_header = False, None
    while not last:
        room = len(data) - PADDING
        held += stream.readinto(data.data[held:room])
        last = held < room
        data[held : held + PADDING] = 0
        offset = stream.position - held
        found, sentences, settled = gigaword_scan.scan(data, held, last)
        if offset == 0 and (stock := _STOCK.match(data.data)):
            stock_header = bytes(stock[1])
        if stock_header is not None:
            found[:, 3] &= gigaword_scan.BROKEN_SENTENCE
        opened = found[:, 3] & gigaword_scan.NO_START == 0
        # What comes before the first opening tag is the rest of a refused document, or of the range before.
        first = int(np.argmax([*opened, True])) if refusing else 0
        beyond = int(np.argmax([*(opened & (found[:, 0] + offset >= stop)), True]))
        refusing = refusing and first == len(found)
        if first < beyond:
            low, high = np.append(found[:, 1], len(sentences))[[first, beyond]]
            own = found[first:beyond] - (0, low, 0, 0)
            yield GigawordBatch(data, own, sentences[low:high], stream.source.name, offset, stock_header)
        if beyond < len(found) or (settled == 0 and offset >= stop and _OPENING_TAG.match(data.data)):
            return
        if settled == 0 and not last:
            if room < limits.DOCUMENT_BYTES:
                data = np.concatenate([data, np.zeros(min(room, limits.DOCUMENT_BYTES - room), np.uint8)])
                continue
            if not refusing or _OPENING_TAG.match(data.data):
                batch = GigawordBatch(data, np.zeros((1, 4), np.int64), sentences[:0], stream.source.name, offset)
                batch._damaged(batch.documents[0], errors.OVER_LIMIT, f"it is over {limits.DOCUMENT_BYTES >> 20} MB")
                yield batch
            refusing, settled = True, held - PADDING
        held -= settled
        data[:held] = data[settled : settled + held]
