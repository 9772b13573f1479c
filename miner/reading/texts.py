"""Readers of plain text and raw Gigaword. Like all readers of unparsed input, they yield texts and problems."""

import re
from collections.abc import Iterator

from miner import errors
from miner.encoding import decode
from miner.errors import Problem
from miner.reading.batch import Document
from miner.reading.chunks import chunks, part_name
from miner.reading.gigaword import opening_tag
from miner.reading.segments import sentence_spans, unwrapped
from miner.reading.streams import Stream
from miner.reading.unparsed import Text

_TEXT_BOUNDARIES = (rb"\n(?=\r?\n)", rb"(?<=[.?!\"])[\r\n]", rb"[\r\n]", rb"[.?!](?= )", rb"\s")
_DOCUMENT = re.compile(rb"(?=<DOC[\s>])|(?<=</DOC>)", re.IGNORECASE)
_OPENING = re.compile(r"<DOC\b([^<>]*)>", re.IGNORECASE)
_BODY = re.compile(r"<TEXT>(.*)</TEXT>", re.IGNORECASE | re.DOTALL)
_PARAGRAPH = re.compile(r"</?(?:P|TEXT)>", re.IGNORECASE)


def read_text(stream: Stream, by_line: bool) -> Iterator[Text | Problem]:
    name = stream.source.name
    for chunk in chunks(stream, *_TEXT_BOUNDARIES):
        if isinstance(chunk, Problem):
            yield chunk
        else:
            yield Text.of(Document(part_name(name, chunk[0]), name, chunk[0]), decode(chunk[1]), by_line)


def read_sgml(stream: Stream) -> Iterator[Text | Problem]:
    for chunk in chunks(stream, rb"[\s>](?=<(?i:DOC)[\s>])"):
        if isinstance(chunk, Problem):
            yield chunk
            continue
        place = chunk[0]
        for piece in _DOCUMENT.split(chunk[1]):
            if piece.strip() and (found := _sgml_document(decode(piece), stream.source.name, place)):
                yield found
            place += len(piece)


def _sgml_document(content: str, shard: str, place: int) -> Text | Problem | None:
    opening, body, closed = _OPENING.match(content), _BODY.search(content), content[-6:].upper() == "</DOC>"
    if not (opening or closed or _PARAGRAPH.search(content) or content[:4].upper() == "<DOC"):
        return None  # a wrapper or a log line
    document = opening_tag(opening[1].strip() if opening else "", shard, place)
    if not (opening and closed) or (not body and _PARAGRAPH.search(content)):
        detail = (
            f"The document at byte {place} is skipped: its <DOC> or <TEXT> tags do not pair up. Mend or replace it."
        )
        return Problem(shard, document.doc_id, errors.DAMAGED, detail)
    text = body[1] if body else ""
    if _PARAGRAPH.search(text):
        text = _PARAGRAPH.sub(lambda tag: "\n" * len(tag[0]), text.replace("\r", " ").replace("\n", " "))
    else:
        text = unwrapped(text)
    text = " " * (body.start(1) if body else 0) + text
    return Text(document, text, sentence_spans(text), entities=True)
