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

_TEXT_BOUNDARIES = (rb"\n(?=\r?\n)", rb"[.?!\"][\r\n]", rb"[\r\n]", rb"[.?!](?= )", rb"\s")
_DOCUMENT = re.compile(rb"(?=<DOC[\s>])|(?<=</DOC>)", re.IGNORECASE)
_OPENING = re.compile(r"<DOC\b([^<>]{0,2000})>", re.IGNORECASE)
_TEXT_TAG = re.compile(r"<(/?)TEXT(?:\s[^<>]*)?>", re.IGNORECASE)
_PARAGRAPH = re.compile(r"</?(?:P|TEXT)(?:\s[^<>]*)?>", re.IGNORECASE)
# Only with quoted attributes: newswire has angle brackets of its own, as in "<Acme Inc>".
_MARKUP = re.compile(r"""<!--[^<>]*-->|</\w+>|<\w+(?:\s+\w+=(?:"[^"<>]*"|'[^'<>]*'))+\s*/?>|<(?i:b|i|em|br ?/?)>""")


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
    opening, closed = _OPENING.match(content), content[-6:].upper() == "</DOC>"
    if not (opening or closed or _PARAGRAPH.search(content) or content[:4].upper() == "<DOC"):
        return None  # a wrapper or a log line
    document = opening_tag(opening[1].strip() if opening else "", shard, place)
    tags = list(_TEXT_TAG.finditer(content))
    paired = [tag[1] for tag in tags] == ["", "/"] * (len(tags) // 2)
    if not (opening and closed and paired) or (not tags and _PARAGRAPH.search(content)):
        detail = (
            f"The document at byte {place} is skipped: its <DOC> or <TEXT> tags do not pair up. Mend or replace it."
        )
        return Problem(shard, document.doc_id, errors.DAMAGED, detail)
    bodies = [(start.end(), end.start()) for start, end in zip(tags[::2], tags[1::2], strict=True)]
    if not tags and not content[opening.end() :].lstrip().startswith("<"):  # bare text, as WikiExtractor writes it
        bodies = [(opening.end(), len(content) - 6)]
    gaps = [0, *(end for _, end in bodies)]
    text = "".join(
        "\n".rjust(start - gap) + _body(content[start:end]) for gap, (start, end) in zip(gaps, bodies, strict=False)
    )
    return Text(document, text, sentence_spans(text), entities=True)


def _body(content: str) -> str:
    """Character for character, without tags, and with line breaks only between paragraphs."""
    if _PARAGRAPH.search(content):
        content = _PARAGRAPH.sub(lambda tag: "\n" * len(tag[0]), content.replace("\r", " ").replace("\n", " "))
    else:
        content = unwrapped(content)
    return _MARKUP.sub(lambda tag: " " * len(tag[0]), content)
