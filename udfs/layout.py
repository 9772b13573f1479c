"""Shards, and where each one's output goes."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from miner.files import Location
from miner.reading.streams import Source
from miner.tables import SCHEMAS

# Tables that only the jobs read
_INTERNAL = ("counts",)


def digest(*parts: object) -> str:
    return hashlib.blake2b("\0".join(map(str, parts)).encode(errors="replace"), digest_size=10).hexdigest()


@dataclass(frozen=True)
class Shard:
    """The unit of work: a file, a group of small files, or a range of a large one."""

    sources: tuple[Source, ...]
    size: int  # in bytes on disk
    trial: bool = False

    @property
    def key(self) -> str:
        return "trial" if self.trial else digest(*((source.name, source.start, source.stop) for source in self.sources))

    @property
    def label(self) -> str:
        first, more = self.sources[0], len(self.sources) - 1
        return first.name + f" from byte {first.start:,}" * bool(first.start) + f" and {more} more files" * bool(more)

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
    def leases(self) -> Location:
        return self.state / "leases"

    @property
    def plan(self) -> Location:
        return self.state / "plan.json"

    @property
    def record(self) -> Location:
        return self.root / f"{self.job}.json"

    def table(self, name: str) -> Location:
        return (self.state if name in _INTERNAL else self.root) / name

    def part(self, table: str, key: str) -> Location:
        return self.table(table) / f"{self.job}-{key}.parquet"

    def marker(self, key: str) -> Location:
        return self.markers / f"{key}.json"

    def parts(self, *names: str) -> dict[Location, str]:
        """This job's parts of some tables, or of all, with their keys. Other files there are not ours."""
        ours = re.compile(rf"{self.job}-([0-9a-f]{{20}}|schema|all|trial)\.parquet")
        files = (file for name in names or SCHEMAS for file, _ in self.table(name).files())
        return {file: match[1] for file in files if (match := ours.fullmatch(file.name))}

    def read_markers(self) -> dict[str, dict[str, Any]]:
        """By key. One that a power cut has left unreadable counts as missing."""
        markers = {}
        for file, _ in self.markers.files():
            if file.name.endswith(".json"):
                with suppress(ValueError, FileNotFoundError):
                    markers[file.name.removesuffix(".json")] = file.read_json()
        return markers
