"""Read a file's bytes, decompressing gzip, bzip2, xz and Zstandard."""

import bz2
import io
import lzma
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import Any

import pyarrow as pa
from isal import isal_zlib

from miner.io.locations import SMALL_READ_AHEAD, Location

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

FAULTS: tuple[Any, ...] = (
    *(OSError, EOFError, pa.ArrowException),
    *(lzma.LZMAError, isal_zlib.error, zlib.error, zstd.ZstdError, zipfile.BadZipFile, tarfile.TarError),
)
_BLOCK_BYTES = 1 << 20  # the most that is decompressed at once, and so the most that a fault can lose
_ZSTD_OPTIONS: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}  # Reddit's dumps need a 2 GB window

# The keys are magic numbers. An opener returns a `readinto` function that decompresses no more than it is asked for.
_OPENERS: dict[bytes, Callable[[Any], Any]] = {
    # `igzip.open` wraps this private reader, and copies all of its output once more.
    b"\x1f\x8b": lambda handle: isal_zlib._GzipReader(handle, 1 << 17).readinto,
    b"BZh": lambda handle: bz2.BZ2File(handle).readinto1,
    b"\xfd7zXZ\x00": lambda handle: lzma.LZMAFile(handle).readinto1,  # noqa: SIM115
    b"\x28\xb5\x2f\xfd": lambda handle: zstd.ZstdFile(handle, options=_ZSTD_OPTIONS).readinto1,
    b"\x50\x2a\x4d\x18": lambda handle: zstd.ZstdFile(handle, options=_ZSTD_OPTIONS).readinto1,  # as pzstd writes it
}


def is_compressed(location: Location) -> bool:
    with location.open(SMALL_READ_AHEAD) as handle:
        return _opener_for(handle) is not None


class Decompressor:
    """A Decompressor reads the content from `start` on. It delivers all that precedes a fault, and then raises it."""

    def __init__(self, location: Location, start: int, read_ahead: int) -> None:
        self.location, self.position, self.read_ahead = location, start, read_ahead
        self.handles = ExitStack()
        self._read: Callable[[memoryview], int] | None = None
        self._fault: Exception | None = None

    def readinto(self, view: memoryview) -> int:
        """Read some bytes into the view and return how many, which is 0 only at the end of the content."""
        if self._fault:
            raise self._fault
        try:
            self._read = self._read or self._open()
            count = self._read(view[:_BLOCK_BYTES])
        except FAULTS as fault:
            self._fault, count = fault, self._salvage(view[:_BLOCK_BYTES])
            if not count:
                raise
        self.position += count
        return count

    def blocks(self) -> Iterator[bytes]:
        view = memoryview(bytearray(_BLOCK_BYTES))
        while count := self.readinto(view):
            yield bytes(view[:count])

    def _salvage(self, view: memoryview) -> int:
        """Read the failed block again a byte at a time, since the libraries drop a whole block that has a fault."""
        count = 0
        with suppress(*FAULTS):
            read = self._open()
            while count < len(view) and read(view[count : count + 1]):
                count += 1
        return count

    def _open(self) -> Callable[[memoryview], int]:
        """Open the file anew, and return a `readinto` function that starts at the current position."""
        handle, to_skip = self.handles.enter_context(self.location.open(self.read_ahead)), self.position
        if not (opener := _opener_for(handle)):
            if to_skip:  # pyarrow refuses to seek past the end
                handle.seek(min(to_skip, handle.seek(0, io.SEEK_END)))
            return handle.readinto
        read, scratch = opener(handle), memoryview(bytearray(min(to_skip, _BLOCK_BYTES)))
        while to_skip and (count := read(scratch[:to_skip])):
            to_skip -= count
        return read


def _opener_for(handle: Any) -> Callable[[Any], Any] | None:
    head = handle.read(6)
    handle.seek(0)
    return next((opener for magic, opener in _OPENERS.items() if head.startswith(magic)), None)
