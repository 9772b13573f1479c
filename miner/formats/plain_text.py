"""Read plain text, either running (hard-wrapped or not) or with a sentence on each line. A file is one document."""

from collections.abc import Iterator
from functools import partial

from miner.errors import Problem
from miner.formats.base import Format, Item, ReadOptions, Split
from miner.io.chunks import chunk_doc_id, read_decoded
from miner.io.streams import Stream
from miner.syntax.documents import Document
from miner.text.texts import Text

# A large file is cut into several documents at the first of these that occurs near the cut.
_BOUNDARIES = (rb"\n(?=\r?\n)", rb"[.?!\"][\r\n]", rb"[\r\n]", rb"[.?!](?= )", rb"\s")


def _read(stream: Stream, options: ReadOptions, by_line: bool) -> Iterator[Item]:
    name = stream.file.name
    for chunk in read_decoded(stream.file, *_BOUNDARIES):
        if isinstance(chunk, Problem):
            yield chunk
        elif chunk.in_range:
            document = Document(chunk_doc_id(name, chunk.offset), name, chunk.offset, origin=chunk.char_offset)
            yield Text.of(document, chunk.text, by_line)


TEXT = Format("text", partial(_read, by_line=False), needs_parser=True, split=Split.FROM_THE_START)
LINES = Format("lines", partial(_read, by_line=True), needs_parser=True, split=Split.FROM_THE_START)
