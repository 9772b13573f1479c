"""Input that changes under a run: its rows may be of the old content, the new, or both."""

from collections.abc import Sequence
from contextlib import suppress

from jobs.runtime.resume import ALL
from miner import errors
from miner.errors import MinerError, Problem
from miner.formats.base import ReadOptions
from miner.formats.registry import format_of
from miner.io.listing import listing
from miner.io.locations import Location
from miner.io.streams import InputFile
from miner.runs import tables
from udfs.layout import Receipt, Shard
from udfs.task import Task


def note_changes(task: Task, inputs: Sequence[str], shards: Sequence[Shard], receipts: dict[str, Receipt]) -> int:
    """Fail the shards whose files are no longer as planned. Returns how many files that adds to `problems`."""
    folder, now = task.folder, _stamps(inputs)
    problems = {}
    for shard in shards:
        changed = [file for file in shard.files if now.get(file.location) != (file.size, file.modified)]
        changed = [file for file in changed if not _is_stray(file, receipts[shard.key], task.work.reading)]
        for file in changed:
            detail = f"{file.name} changed during the run, so its rows may be wrong: run again once it is finished."
            problems[file.name] = Problem(file.name, None, errors.UNREADABLE, detail)
            receipts[shard.key].unreadable.append(detail)
        if changed and not shard.trial:
            folder.receipt(shard.key).write_json(receipts[shard.key])
    if problems and task.work.lists_problems:
        rows = tables.of_tuples([(*problem, folder.job) for problem in problems.values()], tables.SCHEMAS["problems"])
        tables.write(folder.part("problems", ALL), rows, folder.drafts)
    return len(problems)


def _is_stray(file: InputFile, receipt: Receipt, reading: ReadOptions) -> bool:
    """Whether it was not mined and would not be now, like a log that is being written."""
    if not any(note.startswith(f"{file.name} is not mined") for note in receipt.not_corpus):
        return False
    try:
        format_of(file, reading)
    except MinerError:
        return True
    return False


def _stamps(inputs: Sequence[str]) -> dict[Location, tuple[int, int]]:
    """Listed as they were for the plan: a store gives a file's time more or less finely, depending on the request."""
    stamps: dict[Location, tuple[int, int]] = {}
    for name in inputs:
        with suppress(FileNotFoundError):
            for file in listing(Location.of(name)).files:
                stamps.setdefault(file.location, (file.size, file.modified))
    return stamps
