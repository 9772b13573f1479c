"""This module notices files that changed during a run. Their rows may be of the old content, the new, or both."""

from collections.abc import Sequence
from contextlib import suppress

import pyarrow as pa

from jobs.runtime.resume import ALL
from miner import errors
from miner.errors import MinerError, Problem
from miner.formats.base import ReadOptions
from miner.formats.registry import format_of
from miner.io.listing import listing
from miner.io.locations import Location
from miner.io.streams import InputFile
from miner.pipeline.rows import problem_row
from miner.runs import tables
from udfs.layout import Receipt, Shard
from udfs.task import Task


def note_changes(task: Task, inputs: Sequence[str], shards: Sequence[Shard], receipts: dict[str, Receipt]) -> int:
    """Fail the shards whose files are no longer as planned, and return how many files that adds to `problems`."""
    folder, now = task.folder, _stamps(inputs)
    problems = {}
    for shard in shards:
        changed = [file for file in shard.files if now.get(file.location) != (file.size, file.modified)]
        changed = [file for file in changed if not _is_still_no_corpus(file, receipts[shard.key], task.stage.reading)]
        for file in changed:
            detail = f"{file.name} changed during the run, so its rows may be wrong: run again once it is finished."
            problems[file.name] = Problem(file.name, None, errors.UNREADABLE, detail)
            receipts[shard.key].unreadable.append(detail)
        if changed and not shard.trial:
            folder.receipt(shard.key).write_json(receipts[shard.key])
    if problems and task.stage.lists_problems():
        rows = [problem_row(problem, folder.job) for problem in problems.values()]
        tables.write(
            folder.part("problems", ALL), pa.Table.from_pylist(rows, tables.SCHEMAS["problems"]), folder.drafts
        )
    return len(problems)


def _is_still_no_corpus(file: InputFile, receipt: Receipt, reading: ReadOptions) -> bool:
    """Return whether a file was not mined and would not be now, like a log that is being written."""
    if file.name not in receipt.unmined_files:
        return False
    try:
        format_of(file, reading)
    except MinerError:
        return True
    return False


def _stamps(inputs: Sequence[str]) -> dict[Location, tuple[int, int]]:
    """Return each input file's size and time of modification.

    They are listed just as for the plan, since an object store rounds times differently for different requests.
    """
    stamps: dict[Location, tuple[int, int]] = {}
    for name in inputs:
        with suppress(FileNotFoundError):
            for file in listing(Location.of(name)).files:
                stamps.setdefault(file.location, (file.size, file.modified))
    return stamps
