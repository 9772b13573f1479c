"""A file's content as a stream of UTF-8 bytes, however it is compressed or encoded."""

import bz2
import codecs
import io
import lzma
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from isal import isal_zlib

from miner.errors import UnreadableError
from miner.files import GLANCE, READ_AHEAD, Location

_FAULTS: tuple[Any, ...] = (OSError, EOFError, lzma.LZMAError, isal_zlib.error, pa.ArrowException)
_DECOMPRESSORS: dict[bytes, Any] = {
    # The reader inside isal.igzip.open, which would put one more buffer between it and ours.
    b"\x1f\x8b": lambda file: isal_zlib._GzipReader(file, 128 << 10),
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ\x00": lzma.LZMAFile,
    b"\x28\xb5\x2f\xfd": lambda file: pa.CompressedInputStream(file, "zstd"),
    b"\x50\x2a\x4d\x18": lambda file: pa.CompressedInputStream(file, "zstd"),  # as pzstd writes it
}


@dataclass(frozen=True)
class Source:
    """A corpus file."""

    location: Location
    name: str  # an end of its path that no other source has as its name: part of every id
    size: int = 0
    modified: int = 0
    named: bool = True  # given by name, not found in a folder or by a glob
    dangling: bool = False  # a link that leads nowhere
    start: int = 0  # a task reads the documents that start in this range of the content
    stop: int | None = None


def is_compressed(source: Source) -> bool:
    with source.location.open(GLANCE) as file:
        return file.read(6).startswith(tuple(_DECOMPRESSORS))


class Stream:
    """Reads a source. If the file is cut off or corrupt, everything before the fault is delivered first."""

    def __init__(self, source: Source, read_ahead: int = READ_AHEAD) -> None:
        self.source, self.read_ahead = source, read_ahead
        self.position = source.start
        self.fault: Exception | None = None
        self._file: Any = None
        self._content: Any = None

    def _open(self) -> None:
        """At `position`."""
        self.close()
        self._file = self.source.location.open(self.read_ahead)
        magic = self._file.read(6)
        self._file.seek(0)
        opener = next((opener for start, opener in _DECOMPRESSORS.items() if magic.startswith(start)), None)
        self._content = _as_utf8(opener(self._file) if opener else self._file)
        if self.position and not opener and not isinstance(self._content, _Transcoded):
            size = self._file.seek(0, io.SEEK_END)
            self._file.seek(min(self.position + 3 * magic.startswith(codecs.BOM_UTF8), size))
            self._content = self._file
            return
        scratch, left = memoryview(bytearray(min(self.position, 1 << 20))), self.position
        while left and (size := self._content.readinto(scratch[: min(left, len(scratch))])):
            left -= size

    def readinto(self, view: memoryview) -> int:
        """Fill the view; less only at the end."""
        filled = 0
        try:
            if self._content is None and not self.fault:
                self._open()
            while not self.fault and filled < len(view) and (size := self._content.readinto(view[filled:])):
                filled += size
        except _FAULTS as error:
            self.fault = error
            filled = self._salvage(view)
        self.position += filled
        return filled

    def read(self, size: int) -> bytes:
        buffer = bytearray(size)
        return bytes(memoryview(buffer)[: self.readinto(memoryview(buffer))])

    def _salvage(self, view: memoryview) -> int:
        """Decompressors drop the read that meets a fault, so come up to it again a byte at a time."""
        filled = 0
        try:
            self._open()
            while filled < len(view) and self._content.readinto(view[filled : filled + 1]):
                filled += 1
        except _FAULTS:
            pass
        return filled

    def close(self) -> None:
        if self._file is not None:
            self._file.close()

    def check(self) -> None:
        if self.fault:
            raise UnreadableError(
                f"{self.source.name} cannot be read past byte {self.position:,} of its content ({self.fault}): "
                "copy or download it again."
            )


@contextmanager
def opened(source: Source) -> Iterator[Stream]:
    """The source's stream. Leaving the block raises UnreadableError if a fault was met."""
    stream = Stream(source)
    try:
        yield stream
    finally:
        stream.close()
    stream.check()


def _as_utf8(content: Any) -> Any:
    head = content.read(4)
    if head.startswith(codecs.BOM_UTF8):
        return _Joined(head[3:], content)
    if head in (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE):
        return _Transcoded(_Joined(head, content), "utf-32")
    for encoding, mark, zeros in (("utf-16-le", b"\xff\xfe", head[1::2]), ("utf-16-be", b"\xfe\xff", head[::2])):
        if head.startswith(mark) or (zeros == b"\0\0" and head.count(0) == 2):
            return _Transcoded(_Joined(head.removeprefix(mark), content), encoding)
    return _Joined(head, content)


class _Joined(io.RawIOBase):
    """Some bytes, then the rest of a stream."""

    def __init__(self, head: bytes, rest: Any) -> None:
        self.head, self.rest = memoryview(head), rest

    def readinto(self, view: Any) -> int:
        if not self.head:
            return self.rest.readinto(view)
        size = min(len(view), len(self.head))
        view[:size], self.head = self.head[:size], self.head[size:]
        return size


class _Transcoded(_Joined):
    def __init__(self, rest: Any, encoding: str) -> None:
        super().__init__(b"", rest)
        self.decoder = codecs.getincrementaldecoder(encoding)("replace")

    def readinto(self, view: Any) -> int:
        while not self.head:
            data = self.rest.read(max(len(view), 2))
            self.head = memoryview(self.decoder.decode(data, not data).encode())
            if not data and not self.head:
                return 0
        return super().readinto(view)
