"""Stream a file's content, decompressed and in an ASCII-compatible encoding, so that it can be searched as bytes."""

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
from miner.io.compression import FAULTS, Decompressor
from miner.io.decoding import decode
from miner.io.locations import READ_AHEAD, Location
from miner.io.members import Allowance

_WIDE_WITH_BOM, _WIDE_WITHOUT_BOM = ("utf-16", "utf-32"), ("utf-16-le", "utf-16-be")
LineType = TypeVar("LineType")


@dataclass(frozen=True)
class InputFile:
    location: Location
    name: str  # a suffix of its path, unique among the inputs
    size: int = 0
    modified: int = 0
    named: bool = True  # whether it was given by name, and not found in a folder or by a glob
    dangling: bool = False  # whether it is a link to nothing
    start: int = 0  # only the records that start in the byte range from `start` to `stop` are read
    stop: int | None = None
    allowance: Allowance | None = None  # set if it is an archive, or is inside one

    def in_range(self, offset: int) -> bool:
        return self.start <= offset and (self.stop is None or offset < self.stop)


class Stream:
    """A Stream reads a file from its `start`. A cut or corrupt file ends at the fault, which `check` then raises."""

    def __init__(self, file: InputFile, read_ahead: int = READ_AHEAD) -> None:
        self.file, self.position = file, file.start  # positions do not count a byte-order mark
        self.fault: Exception | None = None
        self._source = Decompressor(file.location, 0, read_ahead)
        self._blocks = filter(None, self._converted_blocks())
        self._pending = memoryview(b"")

    def readinto(self, view: memoryview) -> int:
        """Fill the view and return the number of bytes read, which is smaller only at the end of the content."""
        filled = 0
        while filled < len(view) and (count := self._read_some(view[filled:])):
            filled += count
        self.position += filled
        if self.file.allowance:  # only bytes beyond the stored size are charged here
            self.file.allowance.spend(min(filled, max(self.position - self.file.size, 0)))
        return filled

    def read(self, size: int) -> bytes:
        view = np.empty(size, np.uint8).data
        return bytes(view[: self.readinto(view)])

    def _read_some(self, view: memoryview) -> int:
        try:
            self._pending = self._pending or memoryview(next(self._blocks, b""))
            if not self._pending:
                return self._source.readinto(view)
        except FAULTS as error:
            self.fault = error
        data, self._pending = self._pending[: len(view)], self._pending[len(view) :]
        view[: len(data)] = data
        return len(data)

    def _converted_blocks(self) -> Iterator[bytes]:
        """Yield what cannot be copied as it is: UTF-16/32 recoded to UTF-8, or else the first bytes without a BOM."""
        view, count = memoryview(bytearray(4)), 0
        while count < len(view) and (more := self._source.readinto(view[count:])):
            count += more
        first = bytes(view[:count])
        encoding = json.detect_encoding(first)  # this works for any text that starts with ASCII or a BOM
        is_wide_ascii = encoding in _WIDE_WITHOUT_BOM and first.decode(encoding, "replace").isascii()
        if encoding in _WIDE_WITH_BOM or is_wide_ascii:
            texts = codecs.iterdecode(chain([first], self._source.blocks()), encoding, "replace")
            yield from _skip_bytes(self.file.start, (text.encode() for text in texts))
        elif self.file.start:
            self.close()
            bom_size = len(codecs.BOM_UTF8) if encoding == "utf-8-sig" else 0
            self._source = Decompressor(self.file.location, bom_size + self.file.start, self._source.read_ahead)
        else:
            yield first.removeprefix(codecs.BOM_UTF8)

    def close(self) -> None:
        self._source.handles.close()

    def check(self) -> None:
        if self.fault:
            raise UnreadableError(
                f"{self.file.name} cannot be read past byte {self.position:,} of its content ({self.fault}): "
                "copy or download it again."
            )


@contextmanager
def opened(file: InputFile) -> Iterator[Stream]:
    """Yield a Stream, and raise UnreadableError on leaving the block if it met a fault."""
    with closing(Stream(file)) as stream:
        yield stream
    stream.check()


def _skip_bytes(count: int, blocks: Iterable[bytes]) -> Iterator[bytes]:
    for block in blocks:
        yield block[count:]
        count = max(count - len(block), 0)


def lines(file: InputFile, keep_ends: bool = False) -> Iterator[str]:
    ends = "" if keep_ends else "\r\n"
    with opened(file) as stream:
        rest = b""
        while content := stream.read(max(1 << 20, len(rest))):
            *complete, rest = (rest + content).splitlines(keepends=True)
            yield from (decode(line).rstrip(ends) for line in complete)
        yield from [decode(rest).rstrip(ends)] if rest else []


def json_lines(file: InputFile, schema: type[LineType]) -> Iterator[LineType]:
    for number, line in enumerate(lines(file), 1):
        try:
            if text := line.lstrip("\ufeff").strip():
                yield msgspec.json.decode(text, type=schema)
        except msgspec.DecodeError as error:
            raise MinerError(f"{file.location}, line {number}: {error}. docs/training.md gives the form.") from error
