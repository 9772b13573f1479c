"""Shards, and where each one's output goes."""

import hashlib
from dataclasses import dataclass
from typing import Any

from miner.files import Location
from miner.reading.streams import Source

# Tables that only the jobs read
_INTERNAL = ("counts",)


def digest(*parts: object) -> str:
    return hashlib.blake2b("\0".join(map(str, parts)).encode(errors="replace"), digest_size=10).hexdigest()


@dataclass(frozen=True)
class Shard:
    """The unit of work: a file, or a group of small ones."""

    sources: tuple[Source, ...]

    @property
    def key(self) -> str:
        return digest(*(source.name for source in self.sources))

    @property
    def size(self) -> int:
        return sum(source.size for source in self.sources)

    @property
    def label(self) -> str:
        more = len(self.sources) - 1
        return self.sources[0].name + (f" and {more} more files" if more else "")

    @property
    def identity(self) -> str:
        """Changes when any of its files does."""
        return digest(*((str(source.location), source.size, source.modified) for source in self.sources))


@dataclass(frozen=True)
class Folder:
    """One job's share of an output folder."""

    root: Location
    job: str

    @property
    def state(self) -> Location:
        return self.root / "_state" / self.job

    @property
    def drafts(self) -> Location:
        return self.state / "drafts"

    @property
    def markers(self) -> Location:
        return self.state / "markers"

    @property
    def record(self) -> Location:
        return self.root / f"{self.job}.json"

    def table(self, name: str) -> Location:
        return (self.state if name in _INTERNAL else self.root) / name

    def part(self, table: str, key: str) -> Location:
        return self.table(table) / f"{self.job}-{key}.parquet"

    def marker(self, key: str) -> Location:
        return self.markers / f"{key}.json"

    def read_markers(self) -> dict[str, dict[str, Any]]:
        files = (file for file, _ in self.markers.files() if file.name.endswith(".json"))
        return {file.name.removesuffix(".json"): file.read_json() for file in files}
