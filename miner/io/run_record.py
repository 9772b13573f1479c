"""A job's record in its output folder, such as `resolve.json`."""

from typing import Any

import msgspec

from miner.errors import MinerError
from miner.io import tables
from miner.io.locations import Location, Stored


class Timings(msgspec.Struct):
    seconds: float
    task_seconds: float


class RunRecord(msgspec.Struct):
    format_version: int
    complete: bool
    settings: dict[str, Any]
    versions: dict[str, str]
    counts: dict[str, int]
    timings: Timings


class _Versioned(msgspec.Struct):
    format_version: int


def read_versioned(file: Location, kind: type[Stored]) -> Stored | None:
    """As `Location.read_json`, but a later release's file is refused rather than taken for a damaged one."""
    stored = file.read_json(_Versioned)
    if stored and stored.format_version > tables.FORMAT_VERSION:
        raise MinerError(f"{file} was written by a later sluice-miner: upgrade, or choose another folder.")
    return file.read_json(kind)


def is_complete(file: Location) -> bool:
    """Whether a job's record is there, and says that its tables are whole."""
    record = read_versioned(file, RunRecord)
    return record is not None and record.complete
