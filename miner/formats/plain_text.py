"""Plain text: running, hard-wrapped or not, or a sentence on each line. A file is a document."""

from collections.abc import Iterator
from functools import partial

from miner.formats.base import Format, Item, ReadOptions, Split
from miner.io.chunks import Chunk, part_name, read_chunks
from miner.io.decoding import decode
from miner.io.streams import Stream
from miner.syntax.documents import Document
from miner.text.texts import Text

_BOUNDARIES = (rb"\n(?=\r?\n)", rb"[.?!\"][\r\n]", rb"[\r\n]", rb"[.?!](?= )", rb"\s")


def _read(by_line: bool, stream: Stream, options: ReadOptions) -> Iterator[Item]:
    return read_chunks(stream, partial(_texts, by_line), *_BOUNDARIES)


def _texts(by_line: bool, chunk: Chunk) -> Iterator[Text]:
    document = Document(part_name(chunk.file_name, chunk.offset), chunk.file_name, chunk.offset)
    yield Text.of(document, decode(chunk.content), by_line)


TEXT = Format("text", partial(_read, False), needs_parser=True, split=Split.BYTES)
LINES = Format("lines", partial(_read, True), needs_parser=True, split=Split.BYTES)
