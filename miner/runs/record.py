"""Read the record that a job leaves in its output folder, such as `resolve.json`, and tell whether the job ended."""

import warnings
from typing import Any

import msgspec

from miner.errors import MinerError
from miner.io.locations import JsonType, Location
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


class _StrictRunRecord(RunRecord, forbid_unknown_fields=True):
    pass


class _VersionField(msgspec.Struct):
    format_version: int


class _CommandField(msgspec.Struct):
    command: str


def read_versioned(file: Location, schema: type[JsonType]) -> JsonType | None:
    """Read as `Location.read_json` does, but refuse a later release's file rather than take it for a damaged one."""
    header = file.read_json(_VersionField)
    if header and header.format_version > tables.FORMAT_VERSION:
        raise MinerError(f"{file} was written by a later sluice-miner: upgrade, or choose another folder.")
    return file.read_json(schema)


def is_complete(file: Location) -> bool:
    record = read_versioned(file, RunRecord)
    return record is not None and record.complete


def is_record(file: Location) -> bool:
    """Return whether a job wrote this file. A user's model or notes may have the same name."""
    return file.read_json(_StrictRunRecord) is not None


def plan_file(root: Location, job: str) -> Location:
    return root / tables.STATE / job / "plan.json"


def is_unfinished(root: Location, job: str) -> bool:
    """Return whether a job has been started in a folder and has not ended, because it still runs or was killed."""
    is_stage_of_mine = job == "resolve" and _was_started_by_mine(root, "resolve") and _was_started_by_mine(root, "pmi")
    if is_stage_of_mine and is_unfinished(root, "pmi"):
        return True  # an earlier release kept this job's record while `mine` scanned again
    return plan_file(root, job).exists() and not (root / f"{job}.json").exists()


def _was_started_by_mine(root: Location, job: str) -> bool:
    return plan_file(root, job).read_json(_CommandField) == _CommandField(tables.MINE)


def check_ended(root: Location, job: str) -> None:
    """Raise MinerError if the job has not ended, and warn if it was a trial or if some file failed."""
    if is_unfinished(root, job):
        raise MinerError(
            f"The run in {root} is not finished: wait for it or, if it was stopped, give the same command again."
        )
    if not is_complete(root / f"{job}.json"):
        warnings.warn(
            f"The run in {root} is a trial, or lacks some files: counts cover only what it has read.", stacklevel=3
        )
