"""A file's bytes, unpacked if it is compressed."""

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

from miner.io.locations import GLANCE, Location

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

FAULTS: tuple[Any, ...] = (
    *(OSError, EOFError, pa.ArrowException),
    *(lzma.LZMAError, isal_zlib.error, zlib.error, zstd.ZstdError, zipfile.BadZipFile, tarfile.TarError),
)
_BLOCK = 1 << 20  # the most that is unpacked at once, and so the most that a fault can take with it


def _gzip(handle: Any) -> Any:
    """`igzip.open` wraps this reader, and copies all that it unpacks once more: a tenth of a job's time."""
    return isal_zlib._GzipReader(handle, 1 << 17).readinto


def _zstd(handle: Any) -> Any:
    """Reddit's dumps are packed with a window of 2 GB, which has to be asked for."""
    return zstd.ZstdFile(handle, options={zstd.DecompressionParameter.window_log_max: 31}).readinto1


# Each gives a function that unpacks into a buffer, and no further than it is asked to.
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": _gzip,
    b"BZh": lambda handle: bz2.BZ2File(handle).readinto1,
    b"\xfd7zXZ\x00": lambda handle: lzma.LZMAFile(handle).readinto1,  # noqa: SIM115
    b"\x28\xb5\x2f\xfd": _zstd,
    b"\x50\x2a\x4d\x18": _zstd,  # as pzstd writes it
}


def is_compressed(location: Location) -> bool:
    with location.open(GLANCE) as handle:
        return _decompressor(handle) is not None


class Unpacker:
    """The content from `start` on. Everything before a fault is delivered, and then one of FAULTS is raised."""

    def __init__(self, location: Location, start: int, read_ahead: int) -> None:
        self.location, self.position, self.read_ahead = location, start, read_ahead
        self.handles = ExitStack()
        self._read: Callable[[memoryview], int] | None = None
        self._fault: Exception | None = None

    def readinto(self, view: memoryview) -> int:
        """Some of it, and nothing only at its end."""
        if self._fault:
            raise self._fault
        try:
            self._read = self._read or self._opened()
            count = self._read(view[:_BLOCK])
        except FAULTS as fault:
            self._fault, count = fault, self._salvage(view[:_BLOCK])
            if not count:
                raise
        self.position += count
        return count

    def blocks(self) -> Iterator[bytes]:
        view = memoryview(bytearray(_BLOCK))
        while count := self.readinto(view):
            yield bytes(view[:count])

    def _salvage(self, view: memoryview) -> int:
        """Decompressors drop the block that meets a fault, so come up to it again a byte at a time."""
        count = 0
        with suppress(*FAULTS):
            read = self._opened()
            while count < len(view) and read(view[count : count + 1]):
                count += 1
        return count

    def _opened(self) -> Callable[[memoryview], int]:
        handle, start = self.handles.enter_context(self.location.open(self.read_ahead)), self.position
        if not (decompressor := _decompressor(handle)):
            if start:  # pyarrow refuses to seek past the end
                handle.seek(min(start, handle.seek(0, io.SEEK_END)))
            return handle.readinto
        read, skipped = decompressor(handle), memoryview(bytearray(min(start, _BLOCK)))
        while start and (count := read(skipped[:start])):
            start -= count
        return read


def _decompressor(handle: Any) -> Callable[[Any], Any] | None:
    start = handle.read(6)
    handle.seek(0)
    return next((opener for magic, opener in _DECOMPRESSORS.items() if start.startswith(magic)), None)
