"""A job's record in its output folder, such as `resolve.json`."""

import warnings
from typing import Any

import msgspec

from miner.errors import MinerError
from miner.io.locations import Location, Stored
from miner.runs import tables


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
    command: list[str] = []
    inputs: list[str] = []


class _Unedited(RunRecord, forbid_unknown_fields=True):
    pass


class _Versioned(msgspec.Struct):
    format_version: int


class _Command(msgspec.Struct):
    command: str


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


def is_record(file: Location) -> bool:
    """Return whether a job wrote this file. A user's model or notes may have the same name."""
    return file.read_json(_Unedited) is not None


def plan_file(root: Location, job: str) -> Location:
    return root / tables.STATE / job / "plan.json"


def has_stopped(root: Location, job: str) -> bool:
    """Return whether a job has been started in a folder and has not ended, because it still runs or was killed."""
    if job == "resolve" and _is_of_mine(root, "resolve") and _is_of_mine(root, "pmi") and has_stopped(root, "pmi"):
        return True  # an earlier release kept this job's record while `mine` scanned again
    return plan_file(root, job).exists() and not (root / f"{job}.json").exists()


def _is_of_mine(root: Location, job: str) -> bool:
    return plan_file(root, job).read_json(_Command) == _Command(tables.MINE)


def check_ended(root: Location, job: str) -> None:
    """Refuse the tables of a job that has not ended. Warn of those of a trial, or of a run in which a file failed."""
    if has_stopped(root, job):
        raise MinerError(
            f"The run in {root} is not finished: wait for it or, if it was stopped, give the same command again."
        )
    if not is_complete(root / f"{job}.json"):
        warnings.warn(
            f"The run in {root} is a trial, or lacks some files: counts cover only what it has read.", stacklevel=3
        )
