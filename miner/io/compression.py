"""A file's bytes in blocks, unpacked if it is compressed."""

import bz2
import io
import lzma
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import pyarrow as pa
from isal import igzip, isal_zlib

from miner.io.locations import GLANCE, Location

FAULTS: tuple[Any, ...] = (OSError, EOFError, lzma.LZMAError, isal_zlib.error, pa.ArrowException)
_BLOCK = 1 << 20  # gzip is slower in smaller blocks, and no faster in larger ones
_zstd = partial(pa.CompressedInputStream, compression="zstd")
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": igzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
    b"\x28\xb5\x2f\xfd": _zstd,
    b"\x50\x2a\x4d\x18": _zstd,  # as pzstd writes it
}


def is_compressed(location: Location) -> bool:
    with location.open(GLANCE) as handle:
        return _decompressor(handle) is not None


def blocks(location: Location, start: int, read_ahead: int) -> Generator[bytes, None, None]:
    """The content from `start` on. Everything before a fault is delivered, and then one of FAULTS is raised."""
    try:
        for block in _read(location, start, _BLOCK, read_ahead):
            start += len(block)
            yield block
    except FAULTS:
        # Decompressors drop the block that meets a fault, so come up to it again a byte at a time.
        salvaged = bytearray()
        with suppress(*FAULTS):
            for byte in islice(_read(location, start, 1, read_ahead), _BLOCK):
                salvaged += byte
        yield bytes(salvaged)
        raise


def _read(location: Location, start: int, size: int, read_ahead: int) -> Iterator[bytes]:
    with location.open(read_ahead) as handle:
        if decompressor := _decompressor(handle):
            read = decompressor(handle).read1  # which unpacks no further than it is asked to
            while start and (skipped := read(min(start, _BLOCK))):
                start -= len(skipped)
        else:
            read = handle.read
            if start:  # pyarrow refuses to seek past the end
                handle.seek(min(start, handle.seek(0, io.SEEK_END)))
        while block := read(size):
            yield block


def _decompressor(handle: Any) -> Callable[[Any], Any] | None:
    start = handle.read(6)
    handle.seek(0)
    return next((opener for magic, opener in _DECOMPRESSORS.items() if start.startswith(magic)), None)
