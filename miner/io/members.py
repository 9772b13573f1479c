"""A file inside an archive. It is never written to disk, and may come by only once."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any

from miner import limits
from miner.errors import ArchiveLimitError
from miner.io.locations import READ_AHEAD, Location


@dataclass(frozen=True, kw_only=True)
class Member(Location):
    size: int
    depth: int  # how many archives it is in
    extract: Callable[[], IO[bytes]]
    find: Callable[[str], "Member | None"] = lambda name: None  # another in its folder

    def open(self, read_ahead: int = READ_AHEAD) -> Any:
        start, rest = self._extracted
        return io.BytesIO(start) if self.size <= len(start) else io.BufferedReader(_Passing(start, rest))

    def beside(self, name: str) -> Location | None:
        return self.find(name)

    @cached_property
    def _extracted(self) -> tuple[bytes, IO[bytes]]:
        """Its start is held, since that is read once to tell its format and again to mine it."""
        rest = self.extract()
        return rest.read(limits.MEMBER_BYTES), rest


class _Passing(io.RawIOBase):
    """A large member: its start at any time, and the rest in order."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self.start, self.rest, self.position = start, rest, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END:
            raise _too_large()
        self.position = offset if whence == io.SEEK_SET else self.position + offset
        return self.position

    def readinto(self, view: Any) -> int:
        if self.position < len(self.start):
            piece = self.start[self.position : self.position + len(view)]
        elif self.position == self.rest.tell():
            piece = self.rest.read(len(view))
        else:
            raise _too_large()
        view[: len(piece)] = piece
        self.position += len(piece)
        return len(piece)


def _too_large() -> OSError:
    return OSError(f"over {limits.MEMBER_BYTES >> 20} MB, a file of its kind has to be taken out of its archive")


class Allowance:
    def __init__(self, name: str, size: int) -> None:
        self.name = name
        self.bytes = max(limits.ARCHIVE_BYTES, limits.ARCHIVE_EXPANSION * size)
        self.members = limits.ARCHIVE_MEMBERS

    def check(self, size: int = 0, members: int = 0) -> None:
        if size > self.bytes:
            excess = f"unpacks to over {limits.ARCHIVE_BYTES >> 20} MB and {limits.ARCHIVE_EXPANSION} times its size"
        elif members > self.members:
            excess = f"has over {limits.ARCHIVE_MEMBERS:,} members"
        else:
            return
        raise ArchiveLimitError(f"{self.name} is refused: it {excess}. If you trust it, unpack it and give its folder.")

    def spend(self, size: int = 0, members: int = 0) -> None:
        self.check(size, members)
        self.bytes, self.members = self.bytes - size, self.members - members
