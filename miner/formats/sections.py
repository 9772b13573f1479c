"""What the formats share that are text with marks in it. Their offsets count characters from the file's start."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from miner.errors import Problem
from miner.formats.base import Item
from miner.io.chunks import read_texts
from miner.io.decoding import COLOUR
from miner.io.streams import InputFile, Stream
from miner.syntax.documents import Document
from miner.text.prose import Prose
from miner.text.texts import Text

_NEVER = re.compile(r"\A(?!)")
_LAST_RESORTS = (rb"\n(?=\r?\n)", rb"[\r\n]", rb"\s")


class Part(NamedTuple):
    place: int  # in characters
    prose: Prose  # without a terminal's colours
    is_ours: bool  # else it comes before the file's range


class Section(NamedTuple):
    """A document's text, with line feeds for line ends, or a part of a very long one."""

    file_name: str
    place: int
    text: str
    opening: re.Match[str] | None = None  # what the document starts with, and `text` does not
    is_first: bool = True  # in its file
    continues: bool = False

    def document(self, doc_id: str | None = None, meta: Mapping[str, str] | None = None) -> Document:
        needs_place = self.continues if doc_id else not self.is_first
        name = f"{doc_id or self.file_name}@{self.place}" if needs_place else doc_id or self.file_name
        return Document(name, self.file_name, self.place, meta=dict(meta or {}), origin=self.place)


def read_sections(
    stream: Stream, read: Callable[[Section], Text | None], opening: re.Pattern[str] = _NEVER, *boundaries: bytes
) -> Iterator[Item]:
    """A section starts after each opening, or at its group `text`. `boundaries` are where a chunk had best end."""
    latest, is_first = None, True
    for part in parts(stream.file, *boundaries):
        if isinstance(part, Problem):
            yield part
            continue
        for match, start, end in _divided(part.prose.text, opening):
            latest, text = match or latest, part.prose.text[start:end]
            if match or text.strip():
                place = part.place + (part.prose.end_of(start - 1) if start else 0)
                section = Section(stream.file.name, place, text, latest, is_first, continues=not match)
                if part.is_ours and (found := read(section)) and (match or found.spans):
                    yield found if part.prose.places is None else _placed(found, part, start)
                is_first = False


def _divided(text: str, opening: re.Pattern[str]) -> Iterator[tuple[re.Match[str] | None, int, int]]:
    """What comes before the first opening, and after each."""
    previous, start = None, 0
    for match in opening.finditer(text):
        yield previous, start, match.start()
        previous, start = match, match.start("text") if "text" in opening.groupindex else match.end()
    yield previous, start, len(text)


def _placed(found: Text, part: Part, start: int) -> Text:
    """With offsets that count the colour codes too."""
    found.document.origin = part.place
    return replace(found, prose=found.prose.within(part.prose, start))


def parts(file: InputFile, *boundaries: bytes) -> Iterator[Part | Problem]:
    """Yield the file from its start to the end of its range."""
    for chunk in read_texts(file, *boundaries, *_LAST_RESORTS, far=True):
        if isinstance(chunk, Problem):
            yield chunk
        else:
            yield Part(chunk.place, Prose(_plain(chunk.text)).sub(COLOUR, ""), chunk.is_ours)


def _plain(text: str) -> str:
    """Character for character. A tab at a line's end changes nothing, even among columns."""
    return text.replace("\r\n", "\t\n").replace("\r", "\n").replace("\ufeff", "\n").replace("\xa0", " ")
