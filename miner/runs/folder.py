"""Read the tables and records in a job's output folder."""

from collections.abc import Iterator, Mapping

import pyarrow as pa

from miner.errors import MinerError, did_you_mean
from miner.io.locations import Location
from miner.runs import tables
from miner.runs.record import RunRecord, read_versioned


class NoTableError(MinerError, KeyError):
    """A mapping must raise a KeyError, but this one prints its message without KeyError's quotation marks."""

    __str__ = MinerError.__str__


class RunFolder(Mapping[str, pa.Table]):
    """A RunFolder maps names to a run's tables, and reads each when it is first asked for."""

    def __init__(self, root: Location) -> None:
        self.root, self._loaded = root, dict[str, pa.Table]()
        self._names = [name for name in tables.SCHEMAS if (root / name).exists() and tables.parts(root / name)]
        if not self._names:
            raise MinerError(f"{root} has no tables: give the folder that was the --output of `mine` or `resolve`.")

    def __getitem__(self, name: str) -> pa.Table:
        if name not in self:
            raise NoTableError(f"{self.root} has no table {name!r}. {did_you_mean(name, self._names)}")
        if name not in self._loaded:
            self._loaded[name] = tables.read(self.root / name)
        return self._loaded[name]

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
