"""This module defines shards and their receipts, and says where each shard's output goes."""

from collections.abc import Mapping
from dataclasses import dataclass

import msgspec

from miner import errors
from miner.io.locations import Location
from miner.io.names import digest
from miner.io.streams import InputFile
from miner.runs.record import plan_file
from miner.runs.tables import PART_NAME, SCHEMAS, STATE

# Tables that only the jobs read
INTERNAL = ("counts", "windows")


@dataclass(frozen=True)
class Shard:
    """A Shard is the unit of work: a file, a group of small files, or a range of a large one."""

    files: tuple[InputFile, ...]
    size: int  # in bytes on disk
    trial: bool = False

    @property
    def key(self) -> str:
        return "trial" if self.trial else digest(*((file.name, file.start, file.stop) for file in self.files))

    @property
    def label(self) -> str:
        first, *others = self.files
        if others:
            return f"{first.name} and {len(others)} more files"
        return f"{first.name} from byte {first.start:,}" if first.start else first.name

    @property
    def identity(self) -> str:
        """Return a digest that changes when any of the shard's files does."""
        return digest(*((str(file.location), file.size, file.modified) for file in self.files))


class Receipt(msgspec.Struct, kw_only=True, rename={"unreadable": errors.UNREADABLE, "not_corpus": errors.NOT_CORPUS}):
    """A task writes a Receipt after a shard's parts. It says that the shard is done, from what and with what result."""

    shard: str  # its label
    input: str  # its identity
    settings: str  # their digest, which covers the code
    parser: str = "auto"  # "auto" if the run needed none
    parser_versions: dict[str, str] = {}  # of its library and its model
    counts: dict[str, int]
    unreadable: list[str]  # why it has to be done again
    not_corpus: list[str]  # why files were not mined
    unmined_files: list[str] = []  # their names
    doubts: list[str] = []
    met: dict[str, list[str]] = {}  # its documents' `sources` and `types`, if the run filters by them
    tables: list[str]  # the tables of which it has a part
    sizes: dict[str, int] = {}  # of those parts
    seconds: float


@dataclass(frozen=True)
class Folder:
    """A Folder is one stage's share of an output folder. The stage is known by its job."""

    root: Location
    job: str

    @property
    def state(self) -> Location:
        return self.root / STATE / self.job

    @property
    def drafts(self) -> Location:
        return self.state / "drafts"

    @property
    def receipts(self) -> Location:
        return self.state / "markers"  # the name that stored runs have

    @property
    def leases(self) -> Location:
        return self.state / "leases"

    @property
    def displaced(self) -> Location:
        return self.state / "displaced"

    @property
    def plan(self) -> Location:
        return plan_file(self.root, self.job)

    @property
    def record(self) -> Location:
        return self.root / f"{self.job}.json"

    def table(self, name: str) -> Location:
        return (self.state if name in INTERNAL else self.root) / name

    def part(self, table: str, key: str) -> Location:
        return self.table(table) / f"{self.job}-{key}.parquet"

    def receipt(self, key: str) -> Location:
        return self.receipts / f"{key}.json"

    def part_sizes(self, *names: str) -> dict[Location, int]:
        """Return the sizes of this job's parts of some tables, or of all. Other files there are not ours."""
        files = (pair for name in names or SCHEMAS for pair in self.table(name).files())
        return {file: info.size for file, info in files if self._key(file)}

    def parts(self, *names: str) -> dict[Location, str]:
        """Return this job's parts of some tables, or of all, with their shards' keys."""
        return {part: self._key(part) for part in self.part_sizes(*names)}

    def _key(self, file: Location) -> str:
        match = PART_NAME.fullmatch(file.name)
        return match["key"] if match and match["job"] == self.job else ""

    def is_whole(self, key: str, receipt: Receipt, sizes: Mapping[Location, int]) -> bool:
        """Return whether each of a shard's parts is among the files, with the size that it was written with."""
        parts = {self.part(table, key): receipt.sizes.get(table) for table in receipt.tables}
        return all(part in sizes and size in (None, sizes[part]) for part, size in parts.items())

    def read_receipt(self, key: str) -> Receipt | None:
        """Return a shard's receipt. One that is damaged, as by a power cut, counts as missing."""
        return self.receipt(key).read_json(Receipt)

    def read_receipts(self) -> dict[str, Receipt]:
        keys = (file.name.removesuffix(".json") for file, _ in self.receipts.files() if file.name.endswith(".json"))
        return {key: receipt for key in keys if (receipt := self.read_receipt(key))}
