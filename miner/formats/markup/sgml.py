"""Read raw Gigaword, and other text inside <DOC> tags."""

import html
import re
from collections.abc import Iterator

from miner.errors import DAMAGED, Problem
from miner.formats.base import Format, Item, ReadOptions, Split
from miner.formats.doc_tags import document_of_tag, is_in_doc_tags, skip_message
from miner.io.chunks import Chunk, read_chunks
from miner.io.decoding import decode_lines
from miner.io.streams import Stream
from miner.text.markup import without_markup
from miner.text.texts import Text
from miner.text.wrapping import unwrapped

_DOCUMENT_EDGE = re.compile(rb"(?=<DOC[\s>])|(?<=</DOC>)", re.IGNORECASE)
_OPENING = re.compile(r"<DOC\b([^<>]{0,2000})>", re.IGNORECASE)
_CLOSING = "</DOC>"
_TEXT_TAG = re.compile(r"<(?P<slash>/?)TEXT(?:\s[^<>]*)?>", re.IGNORECASE)
_PARAGRAPH = re.compile(r"</?(?:P|TEXT)(?:\s[^<>]*)?>", re.IGNORECASE)
_FIRST_LINE = re.compile(r"\s*+[^\r\n]+")


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    return read_chunks(stream, _read_chunk, rb"[\s>](?=<(?i:DOC)[\s>])")


def _read_chunk(chunk: Chunk) -> Iterator[Item]:
    offset = chunk.offset
    for piece in _DOCUMENT_EDGE.split(chunk.content):
        if piece.strip() and (item := _parse_document(decode_lines(piece), chunk.file_name, offset)):
            yield item
        offset += len(piece)


def _parse_document(content: str, file_name: str, offset: int) -> Text | Problem | None:
    opening, is_closed = _OPENING.match(content), content[-len(_CLOSING) :].upper() == _CLOSING
    if not (opening or is_closed or _PARAGRAPH.search(content) or content[:4].upper() == "<DOC"):
        return None  # a wrapper or a log line
    document = document_of_tag(opening[1].strip() if opening else "", file_name, offset)
    bodies = _body_spans(content, opening.end()) if opening and is_closed else None
    if bodies is None:
        detail = skip_message(document, "its <DOC> or <TEXT> tags do not pair up")
        return Problem(file_name, document.doc_id, DAMAGED, detail)
    text = ""
    for start, end in bodies:  # everything else becomes blank, to keep the offsets
        text += "\n".rjust(start - len(text)) + _clean_body(content[start:end], document.meta.get("title"))
    return Text.of_prose(document, without_markup(text))


def _body_spans(content: str, after_opening: int) -> list[tuple[int, int]] | None:
    """Return the spans of a document's text, or None if its tags do not pair up."""
    tags = list(_TEXT_TAG.finditer(content))
    openings, closings = tags[::2], tags[1::2]
    tags_alternate = not any(tag["slash"] for tag in openings) and all(tag["slash"] for tag in closings)
    if not tags_alternate or len(openings) != len(closings):
        return None
    if tags:
        return [(opening.end(), closing.start()) for opening, closing in zip(openings, closings, strict=True)]
    if _PARAGRAPH.search(content):
        return None
    is_bare = not content[after_opening:].lstrip().startswith("<")  # as WikiExtractor writes it
    return [(after_opening, len(content) - len(_CLOSING))] if is_bare else []


def _clean_body(content: str, title: str | None) -> str:
    """Leave line breaks only between paragraphs, and blank the title that WikiExtractor repeats, keeping offsets."""
    if _PARAGRAPH.search(content):
        return _PARAGRAPH.sub(lambda tag: "\n" * len(tag[0]), content.replace("\r", " ").replace("\n", " "))
    if (first := _FIRST_LINE.match(content)) and html.unescape(first[0].strip()) == title:
        content = content[first.end() :].rjust(len(content))
    return unwrapped(content)


FORMAT = Format("sgml", _read, is_in_doc_tags, needs_parser=True, split=Split.BYTES)
