"""A file's content as a stream of bytes in which ASCII is ASCII, so that readers can search it without decoding."""

import codecs
import json
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

import msgspec
import numpy as np

from miner.errors import MinerError, UnreadableError
from miner.io import compression
from miner.io.decoding import decode
from miner.io.locations import READ_AHEAD, Location
from miner.io.members import Allowance

_WIDE_WITH_MARK, _WIDE_WITHOUT = ("utf-16", "utf-32"), ("utf-16-le", "utf-16-be")


@dataclass(frozen=True)
class InputFile:
    location: Location
    name: str  # an end of its path that no other input has as its name: part of every id
    size: int = 0
    modified: int = 0
    named: bool = True  # given by name, not found in a folder or by a glob
    dangling: bool = False  # a link that leads nowhere
    start: int = 0  # a task reads the documents that start in this range of the content
    stop: int | None = None
    allowance: Allowance | None = None  # if it is an archive, or inside one

    def has(self, place: int) -> bool:
        """Whether it is in the range."""
        return self.start <= place and (self.stop is None or place < self.stop)


class Stream:
    """Reads a file from its `start`. If it is cut off or corrupt, everything before the fault is delivered."""

    def __init__(self, file: InputFile, read_ahead: int = READ_AHEAD) -> None:
        self.file, self.position = file, file.start
        self.fault: Exception | None = None
        self._unpacker = compression.Unpacker(file.location, 0, read_ahead)
        self._blocks = filter(None, self._not_as_stored())
        self._held = memoryview(b"")

    def readinto(self, view: memoryview) -> int:
        """Fill the view; less only at the end."""
        filled = 0
        while filled < len(view) and (count := self._take(view[filled:])):
            filled += count
        self.position += filled
        if self.file.allowance:  # what it takes in the archive is spent already
            self.file.allowance.spend(min(filled, max(self.position - self.file.size, 0)))
        return filled

    def read(self, size: int) -> bytes:
        view = np.empty(size, np.uint8).data
        return bytes(view[: self.readinto(view)])

    def _take(self, view: memoryview) -> int:
        try:
            self._held = self._held or memoryview(next(self._blocks, b""))
            if not self._held:
                return self._unpacker.readinto(view)
        except compression.FAULTS as error:
            self.fault = error
        piece, self._held = self._held[: len(view)], self._held[len(view) :]
        view[: len(piece)] = piece
        return len(piece)

    def _not_as_stored(self) -> Iterator[bytes]:
        """The first bytes, without a byte-order mark, which places do not count; or all, in a wide encoding."""
        view, count = memoryview(bytearray(4)), 0
        while count < len(view) and (more := self._unpacker.readinto(view[count:])):
            count += more
        first = bytes(view[:count])
        encoding = json.detect_encoding(first)  # which UTF, for any text that starts with ASCII or a mark
        if encoding in _WIDE_WITH_MARK or (encoding in _WIDE_WITHOUT and first.decode(encoding, "replace").isascii()):
            texts = codecs.iterdecode(chain([first], self._unpacker.blocks()), encoding, "replace")
            yield from _skipping(self.file.start, (text.encode() for text in texts))
        elif self.file.start:
            self.close()
            mark = len(codecs.BOM_UTF8) if encoding == "utf-8-sig" else 0
            self._unpacker = compression.Unpacker(self.file.location, mark + self.file.start, self._unpacker.read_ahead)
        else:
            yield first.removeprefix(codecs.BOM_UTF8)

    def close(self) -> None:
        self._unpacker.handles.close()

    def check(self) -> None:
        if self.fault:
            raise UnreadableError(
                f"{self.file.name} cannot be read past byte {self.position:,} of its content ({self.fault}): "
                "copy or download it again."
            )


@contextmanager
def opened(file: InputFile) -> Iterator[Stream]:
    """Leaving the block raises UnreadableError if a fault was met."""
    with closing(Stream(file)) as stream:
        yield stream
    stream.check()


def _skipping(count: int, blocks: Iterable[bytes]) -> Iterator[bytes]:
    for block in blocks:
        yield block[count:]
        count = max(count - len(block), 0)


Form = TypeVar("Form")


def lines(file: InputFile, keep_ends: bool = False) -> Iterator[str]:
    ends = "" if keep_ends else "\r\n"
    with opened(file) as stream:
        rest = b""
        while content := stream.read(max(1 << 20, len(rest))):
            *whole, rest = (rest + content).splitlines(keepends=True)
            yield from (decode(line).rstrip(ends) for line in whole)
        yield from [decode(rest).rstrip(ends)] if rest else []


def json_lines(file: InputFile, form: type[Form]) -> Iterator[Form]:
    """Blank lines are passed over."""
    for number, line in enumerate(lines(file), 1):
        try:
            if text := line.lstrip("\ufeff").strip():
                yield msgspec.json.decode(text, type=form)
        except msgspec.DecodeError as error:
            raise MinerError(f"{file.location}, line {number}: {error}. docs/training.md gives the form.") from error
