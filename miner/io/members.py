"""Read a file inside an archive, which may be readable only once, without writing it to disk."""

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
    depth: int  # the number of archives that it is nested in
    extract: Callable[[], IO[bytes]]
    find: Callable[[str], "Member | None"] = lambda name: None  # looks up another member of the same folder

    def open(self, read_ahead: int = READ_AHEAD) -> Any:
        head, rest = self._extracted
        return io.BytesIO(head) if self.size <= len(head) else io.BufferedReader(_ForwardReader(head, rest))

    def sibling(self, name: str) -> Location | None:
        return self.find(name)

    @cached_property
    def _extracted(self) -> tuple[bytes, IO[bytes]]:
        """Return the member's first MEMBER_BYTES, which format detection reads too, and a stream of any rest."""
        rest = self.extract()
        return rest.read(limits.MEMBER_BYTES), rest


class _ForwardReader(io.RawIOBase):
    """A _ForwardReader reads a large member: its head at any time, and the rest only in order."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self.head, self.rest, self.position = head, rest, 0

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
        if self.position < len(self.head):
            data = self.head[self.position : self.position + len(view)]
        elif self.position == self.rest.tell():
            data = self.rest.read(len(view))
        else:
            raise _too_large()
        view[: len(data)] = data
        self.position += len(data)
        return len(data)


def _too_large() -> OSError:
    return OSError(f"over {limits.MEMBER_BYTES >> 20} MB, a file of its kind has to be taken out of its archive")


class Allowance:
    """An Allowance counts the bytes and members that an archive may still unpack to, as a guard against zip bombs."""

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
