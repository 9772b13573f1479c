"""A file's content as a stream of bytes in which ASCII is ASCII, so that readers can search it without decoding."""

import codecs
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain

from requests.utils import guess_json_utf

from miner.errors import UnreadableError
from miner.io import compression
from miner.io.locations import READ_AHEAD, Location

_WIDE_ENCODINGS = ("utf-16", "utf-16-le", "utf-16-be", "utf-32")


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


class Stream:
    """Reads a file from its `start`. If it is cut off or corrupt, everything before the fault is delivered."""

    def __init__(self, file: InputFile, read_ahead: int = READ_AHEAD) -> None:
        self.file, self.position = file, file.start
        self.fault: Exception | None = None
        self._blocks = _content(file, read_ahead)
        self._held = memoryview(b"")

    def readinto(self, view: memoryview) -> int:
        """Fill the view; less only at the end."""
        filled = 0
        while filled < len(view) and (piece := self._take(len(view) - filled)):
            view[filled : filled + len(piece)] = piece
            filled += len(piece)
        return filled

    def read(self, size: int) -> bytes:
        pieces = []
        while size and (piece := self._take(size)):
            pieces.append(piece)
            size -= len(piece)
        return b"".join(pieces)

    def _take(self, most: int) -> memoryview:
        try:
            self._held = self._held or memoryview(next(filter(None, self._blocks), b""))
        except compression.FAULTS as error:
            self.fault = error
        piece, self._held = self._held[:most], self._held[most:]
        self.position += len(piece)
        return piece

    def close(self) -> None:
        self._blocks.close()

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


def _content(file: InputFile, read_ahead: int) -> Generator[bytes, None, None]:
    """Without a byte-order mark, which places in the file do not count."""
    blocks = compression.blocks(file.location, 0, read_ahead)
    first = b""
    while len(first) < 4 and (block := next(blocks, b"")):
        first += block
    encoding = guess_json_utf(first)  # which UTF, for any text that starts with ASCII or a mark
    if encoding in _WIDE_ENCODINGS:
        texts = codecs.iterdecode(chain([first], blocks), encoding, "replace")
        yield from _skipping(file.start, (text.encode() for text in texts))
    elif file.start:
        mark = len(codecs.BOM_UTF8) if encoding == "utf-8-sig" else 0
        yield from compression.blocks(file.location, mark + file.start, read_ahead)
    else:
        yield first.removeprefix(codecs.BOM_UTF8)
        yield from blocks


def _skipping(count: int, blocks: Iterable[bytes]) -> Iterator[bytes]:
    for block in blocks:
        yield block[count:]
        count = max(count - len(block), 0)
