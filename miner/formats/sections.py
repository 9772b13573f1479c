"""Divide a file of marked-up text into a section per document. Offsets count characters from the file's start."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from miner.errors import Problem
from miner.formats.base import Format, Head, Item, ReadOptions, Split
from miner.io.chunks import read_decoded
from miner.io.decoding import COLOUR
from miner.io.streams import InputFile, Stream
from miner.syntax.documents import Document
from miner.text.prose import Prose
from miner.text.texts import Text

_NO_OPENING = re.compile(r"\A(?!)")
_FALLBACK_BOUNDARIES = (rb"\n(?=\r?\n)", rb"[\r\n]", rb"\s")


class FilePart(NamedTuple):
    place: int  # where this part of the file starts, in characters
    prose: Prose  # without terminal colour codes
    in_range: bool  # false if the part comes before the range that this task reads


class Section(NamedTuple):
    """A Section is the source of one document, or of a piece of a very long one. Its lines end in line feeds."""

    file_name: str
    place: int
    text: str
    opening: re.Match[str] | None  # the match that started the document
    is_first: bool  # whether it is the first section in its file
    continues: bool  # whether it lacks an opening of its own, as the later pieces of a document do

    def document(self, doc_id: str | None = None, meta: Mapping[str, str] | None = None) -> Document:
        """Return the section's document. Its id ends in `@place` where an earlier section may have the same one."""
        needs_place = self.continues if doc_id else not self.is_first
        name = f"{doc_id or self.file_name}@{self.place}" if needs_place else doc_id or self.file_name
        return Document(name, self.file_name, self.place, meta=dict(meta or {}), origin=self.place)


_SectionParser = Callable[[Section], Text | None]


def section_format(
    name: str,
    parse: _SectionParser,
    recognizes: Callable[[Head], bool],
    opening: re.Pattern[str] = _NO_OPENING,
    *boundaries: bytes,
) -> Format:
    """Return a format that reads every file by calling `read_sections` with these arguments."""

    def read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
        return read_sections(stream, parse, opening, *boundaries)

    return Format(name, read, recognizes, needs_parser=True, split=Split.FROM_THE_START)


def read_sections(
    stream: Stream, parse: _SectionParser, opening: re.Pattern[str] = _NO_OPENING, *boundaries: bytes
) -> Iterator[Item]:
    """Yield the text of each section. A section starts after each match of `opening`, or at its group `text`."""
    last_opening, is_first = None, True
    for part in read_parts(stream.file, *boundaries):
        if isinstance(part, Problem):
            yield part
            continue
        for match, start, end in _section_spans(part.prose.text, opening):
            last_opening, source = match or last_opening, part.prose.text[start:end]
            if match or source.strip():
                place = part.place + (part.prose.end_of(start - 1) if start else 0)
                section = Section(stream.file.name, place, source, last_opening, is_first, continues=not match)
                if part.in_range and (text := parse(section)) and (match or text.spans):
                    yield text if part.prose.offsets is None else _with_file_offsets(text, part, start)
                is_first = False


def _section_spans(text: str, opening: re.Pattern[str]) -> Iterator[tuple[re.Match[str] | None, int, int]]:
    """Yield (opening, start, end) for each section. The first is the text before any opening, and has None."""
    previous, start = None, 0
    for match in opening.finditer(text):
        yield previous, start, match.start()
        previous, start = match, match.start("text") if "text" in opening.groupindex else match.end()
    yield previous, start, len(text)


def _with_file_offsets(text: Text, part: FilePart, start: int) -> Text:
    """Return the text with offsets that also count the colour codes that were removed from its part."""
    text.document.origin = part.place
    return replace(text, prose=text.prose.within(part.prose, start))


def read_parts(file: InputFile, *boundaries: bytes) -> Iterator[FilePart | Problem]:
    """Yield the file in parts, from its start to the end of its range. Parts end at `boundaries` if possible."""
    for chunk in read_decoded(file, *boundaries, *_FALLBACK_BOUNDARIES, far=True):
        if isinstance(chunk, Problem):
            yield chunk
        else:
            yield FilePart(chunk.char_offset, Prose(_normalize_spaces(chunk.text)).sub(COLOUR, ""), chunk.in_range)


def _normalize_spaces(text: str) -> str:
    """Normalize line ends and spaces, keeping the length. CRLF is padded with a tab, which even columns ignore."""
    text = text.replace("\r\n", "\t\n").replace("\r", "\n")
    return text.replace("\N{BYTE ORDER MARK}", "\n").replace("\N{NO-BREAK SPACE}", " ")
