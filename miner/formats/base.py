"""This module defines a `Format`, the options that its reader takes, and the `Head` by which it is recognized."""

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
from miner.io.locations import SMALL_READ_AHEAD
from miner.io.parquet import parquet_footer
from miner.io.spreadsheets import FIRST_ROWS, Layout, layout_of, normalize_name
from miner.io.streams import InputFile, Stream
from miner.parsing import parsers
from miner.parsing.base import Parser
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from miner.text.texts import Text

HEAD_BYTES = 1 << 16
_MIN_USABLE_BYTES = 64  # a file that breaks off later than this may have documents worth keeping
_TABLE_HEADER_BYTES = 4000
_TABLE_SAMPLE_LINES = 20 * FIRST_ROWS  # a row may have several lines
# A reader yields parsed documents, an unparsed one, a report of something skipped, or a member of an archive.
Item = Batch | Text | Problem | InputFile


@dataclass(frozen=True)
class ReadOptions:
    """ReadOptions holds every choice that affects what is read."""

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
        """Return the options that affect the output tables, as values that JSON can hold."""
        options = vars(self) | {"metadata": self.metadata and self.metadata.digest}
        del options["gpu"]
        return {name: ",".join(value) if isinstance(value, tuple) else value for name, value in options.items()}

    def load_parser(self) -> Parser:
        return parsers.load(self.parser, self.gpu)

    @property
    def has_filters(self) -> bool:
        return any((self.include_sources, self.exclude_sources, self.include_types, self.exclude_types))

    def passes_filters(self, document: Document) -> bool:
        source, doc_type = document.source_and_type()
        return (
            source in (self.include_sources or (source,))
            and doc_type in (self.include_types or (doc_type,))
            and source not in self.exclude_sources
            and doc_type not in self.exclude_types
        )


class Head:
    """A Head is the start of a file, from which its format is recognized. Nothing is read until it is needed."""

    def __init__(self, file: InputFile, options: ReadOptions = ReadOptions()) -> None:  # noqa: B008
        self.file, self.options = file, options

    @cached_property
    def raw(self) -> bytes:
        with closing(Stream(replace(self.file, start=0), SMALL_READ_AHEAD)) as stream:
            content = stream.read(HEAD_BYTES)
        if len(content) < _MIN_USABLE_BYTES:
            stream.check()
        return content

    @cached_property
    def content(self) -> bytes:
        """Return the bytes without colour codes, and with no-break spaces made plain. Either would hide the format."""
        return re.sub(COLOUR.pattern.encode(), b"", self.raw).replace("\N{NO-BREAK SPACE}".encode(), b" ")

    @cached_property
    def lines(self) -> list[bytes]:
        """Return the lines that are neither blank nor comments."""
        lines = self.content.splitlines()
        return [line for line in lines if line.strip() and not line.startswith((b"#", b"*x*", b";;"))]

    def most_lines_match(self, pattern: re.Pattern[bytes]) -> bool:
        """Return whether at least half of the lines match, so that neither a heading nor a quoted example misleads."""
        matching = list(filter(pattern.match, self.lines))
        return 2 * len(matching) >= max(len(self.lines), 1)

    @cached_property
    def first_lines(self) -> list[str]:
        """Return the lines in which a table's layout is looked for, decoded and with their line ends."""
        return list(map(decode, self.content.splitlines(keepends=True)[:_TABLE_SAMPLE_LINES]))

    def has_cell(self, name: str) -> bool:
        """Return whether a table cell near the start ends in this name. This is far quicker than finding `layout`."""
        cell = "[ _-]".join(map(re.escape, normalize_name(name).split("_"))) + r'"? *[\t,;|\r\n]'
        start = self.content[:_TABLE_HEADER_BYTES]
        return bool(re.search(cell, (start.decode("latin-1") if name.isascii() else decode_lines(start)).lower()))

    @cached_property
    def layout(self) -> Layout | None:
        """Return the separator and header that the file has if it is read as a table."""
        return layout_of(self.first_lines, [self.options.text_field])

    @cached_property
    def parquet_columns(self) -> list[str]:
        schema, _ = parquet_footer(self.file)
        return schema.names


class Split(Enum):
    """A Split says how a large file can be divided among tasks."""

    NEVER = auto()
    BYTES = auto()  # the reader keeps to the file's `start` and `stop`, as `read_chunks` does
    FROM_THE_START = auto()  # the reader keeps to them too, but has to pass through all that comes before `start`
    ROW_GROUPS = auto()


@dataclass(frozen=True)
class Format:
    name: str  # for --format
    read: Callable[[Stream, ReadOptions], Iterable[Item]]
    recognizes: Callable[[Head], bool] = lambda head: False
    needs_parser: bool = False
    split: Split = Split.NEVER
    # Only formats of records have this. It returns the first records' field names, or None if they are unknown.
    field_names: Callable[[Head], list[str] | None] | None = None
    binary: bool = False  # a binary format is recognized for certain, whatever the file's name
    range_factor: int = 1  # multiplies the least number of bytes that a task gets, for a format that is quick to read
