"""How much an archive may unpack to, with all the archives inside it."""

from miner import limits
from miner.errors import ArchiveLimitError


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
