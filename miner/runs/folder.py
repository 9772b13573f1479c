"""The output folder of a job, for reading."""

from collections.abc import Iterator, Mapping

import pyarrow as pa

from miner.errors import MinerError, did_you_mean
from miner.io.locations import Location
from miner.runs import tables
from miner.runs.record import RunRecord, read_versioned


class NoTableError(MinerError, KeyError):
    """A mapping has to raise KeyError, which would put the message in quotes."""

    __str__ = MinerError.__str__


class RunFolder(Mapping[str, pa.Table]):
    """Its tables by name. Each is read when it is first asked for."""

    def __init__(self, root: Location) -> None:
        self.root, self._read = root, dict[str, pa.Table]()
        self._names = [name for name in tables.SCHEMAS if self._holds(name)]
        if not self._names:
            raise MinerError(f"{root} has no tables: give the folder that was the --output of `mine` or `resolve`.")

    def _holds(self, name: str) -> bool:
        return (self.root / name).exists() and bool(tables.parts(self.root / name))

    def __getitem__(self, name: str) -> pa.Table:
        if name not in self:
            raise NoTableError(f"{self.root} has no table {name!r}. {did_you_mean(name, self._names)}")
        if name not in self._read:
            self._read[name] = tables.read(self.root / name)
        return self._read[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<run folder {self.root}: {', '.join(self)}>"

    def record(self, job: str) -> RunRecord | None:
        return read_versioned(self.root / f"{job}.json", RunRecord)
