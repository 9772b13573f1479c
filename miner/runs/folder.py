"""Read the tables and records in a job's output folder."""

import warnings
from collections.abc import Iterator, Mapping
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import MinerError, did_you_mean
from miner.io.locations import Location
from miner.runs import tables
from miner.runs.corrections import Corrections
from miner.runs.record import RunRecord, read_versioned
from miner.runs.reviews import ReviewStore


class NoTableError(MinerError, KeyError):
    """A mapping must raise a KeyError, but this one prints its message without KeyError's quotation marks."""

    __str__ = MinerError.__str__


class RunFolder(Mapping[str, pa.Table]):
    """A RunFolder maps names to a run's tables, and reads each when it is first asked for. Its reviews apply."""

    def __init__(self, root: Location, as_mined: bool = False) -> None:
        self.root, self._as_mined, self._loaded = root, as_mined, dict[str, pa.Table]()
        self._names = [name for name in tables.SCHEMAS if (root / name).exists() and tables.parts(root / name)]
        if not self._names:
            raise MinerError(f"{root} has no tables: give the folder that was the --output of `mine` or `resolve`.")

    def __getitem__(self, name: str) -> pa.Table:
        if name not in self:
            raise NoTableError(f"{self.root} has no table {name!r}. {did_you_mean(name, self._names)}")
        if name not in self._loaded:
            self._loaded[name] = self._corrected(name, tables.read(self.root / name))
        return self._loaded[name]

    @cached_property
    def _corrections(self) -> Corrections:
        return Corrections(self.root, [] if self._as_mined else ReviewStore(self.root).reviews())

    def _corrected(self, name: str, table: pa.Table) -> pa.Table:
        if name == "sluices" and self._corrections:
            warnings.warn(f"{self._corrections.describe(len(table))} as_mined=True leaves them out.", stacklevel=3)
            return self._corrections.applied_to(table)
        if name == "lookalikes" and (added := self._corrections.added_ids):
            return table.filter(~pc.field("sluice_id").isin(added))
        return table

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
