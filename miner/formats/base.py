"""What a format declares."""

import re
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any

from miner.errors import Problem
from miner.formats.side_table import SideTable
from miner.io.decoding import COLOUR, decode, decode_lines
from miner.io.locations import GLANCE
from miner.io.parquet import parquet_footer
from miner.io.spreadsheets import FIRST_ROWS, Layout, layout_of, spelled_alike
from miner.io.streams import InputFile, Stream
from miner.parsing import parsers
from miner.parsing.base import Parser
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from miner.text.texts import Text

HEAD_BYTES = 1 << 16
Item = Batch | Text | Problem | InputFile  # sentences with syntax, a document without, something skipped, or a member


@dataclass(frozen=True)
class ReadOptions:
    """Every choice that affects what is read."""

    format: str = "auto"
    parser: str = "auto"
    gpu: bool = False
    id_field: str = "id"
    text_field: str = "text"
    group_field: str | None = None
    speaker_field: str = "speaker"
    metadata: SideTable | None = None
    date_order: str | None = None
    prefilter: bool = True
    include_sources: tuple[str, ...] = ()
    exclude_sources: tuple[str, ...] = ()
    include_types: tuple[str, ...] = ()
    exclude_types: tuple[str, ...] = ()

    def settings(self) -> dict[str, Any]:
        """Those that affect the rows, as JSON."""
        chosen = (vars(self) | {"metadata": self.metadata and self.metadata.digest}).items()
        return {name: ",".join(value) if isinstance(value, tuple) else value for name, value in chosen if name != "gpu"}

    def load_parser(self) -> Parser:
        return parsers.load(self.parser, self.gpu)

    @property
    def has_filters(self) -> bool:
        return any((self.include_sources, self.exclude_sources, self.include_types, self.exclude_types))

    def wants(self, document: Document) -> bool:
        source, doc_type = document.source_and_type()
        return (
            source in (self.include_sources or (source,))
            and doc_type in (self.include_types or (doc_type,))
            and source not in self.exclude_sources
            and doc_type not in self.exclude_types
        )


class Head:
    """The start of a file, from which its format is told. Nothing is read until it is looked at."""

    def __init__(self, file: InputFile, options: ReadOptions = ReadOptions()) -> None:  # noqa: B008
        self.file, self.options = file, options

    @cached_property
    def start(self) -> bytes:
        with closing(Stream(replace(self.file, start=0), GLANCE)) as stream:
            content = stream.read(HEAD_BYTES)
        if len(content) < 64:  # with more, there may be documents to keep
            stream.check()
        return content

    @cached_property
    def content(self) -> bytes:
        """Without what would hide its layout: a terminal's colours, and no-break spaces."""
        return re.sub(COLOUR.pattern.encode(), b"", self.start).replace(b"\xc2\xa0", b" ")

    @cached_property
    def lines(self) -> list[bytes]:
        """Without blank lines and comments."""
        lines = self.content.splitlines()
        return [line for line in lines if line.strip() and not line.startswith((b"#", b"*x*", b";;"))]

    def mostly(self, pattern: re.Pattern[bytes]) -> bool:
        """Most lines decide, so that neither a heading nor a quoted example misleads."""
        matching = [line for line in self.lines if pattern.match(line)]
        return 2 * len(matching) >= max(len(self.lines), 1)

    @cached_property
    def first_lines(self) -> list[str]:
        """With their ends."""
        return list(map(decode, self.content.splitlines(keepends=True)[: 20 * FIRST_ROWS]))

    def has_cell(self, name: str) -> bool:
        """Far quicker to tell than its `layout`."""
        cell = "[ _-]".join(map(re.escape, spelled_alike(name).split("_"))) + r'"? *[\t,;|\r\n]'
        return bool(re.search(cell, decode_lines(self.content[:4000]).lower()))

    @cached_property
    def layout(self) -> Layout | None:
        """As a table."""
        return layout_of(self.first_lines, [self.options.text_field])

    @cached_property
    def parquet_columns(self) -> list[str]:
        schema, _ = parquet_footer(self.file)
        return schema.names


class Split(Enum):
    """How tasks can share a large file."""

    NEVER = auto()
    BYTES = auto()  # its reader keeps to the file's `start` and `stop`, as `read_chunks` does
    FROM_THE_START = auto()  # likewise, but it has to pass through all that comes before
    ROW_GROUPS = auto()


@dataclass(frozen=True)
class Format:
    name: str  # for --format
    read: Callable[[Stream, ReadOptions], Iterable[Item]]
    recognizes: Callable[[Head], bool] = lambda head: False
    needs_parser: bool = False
    split: Split = Split.NEVER
    # For formats of named fields: those of the first records, if they can be told. Such a file may hold no sentence.
    field_names: Callable[[Head], list[str] | None] | None = None
    binary: bool = False  # then it is recognized for certain, whatever the file's name
    bulk: int = 1  # how many times more bytes make a task worth starting
