"""Input that changes under a run: its rows may be of the old content, the new, or both."""

from collections.abc import Sequence
from contextlib import suppress

import pyarrow as pa

from jobs.resume import ALL
from miner import errors, tables
from miner.errors import MinerError, Problem
from miner.files import Location
from miner.reading.formats import Reading
from miner.reading.listing import listing
from miner.reading.streams import Source
from udfs.layout import Shard
from udfs.marker import Marker
from udfs.task import Task


def note_changes(task: Task, inputs: Sequence[str], shards: Sequence[Shard], markers: dict[str, Marker]) -> int:
    """Fail the shards whose files are no longer as planned. Returns how many files that adds to `problems`."""
    folder, now = task.folder, _stamps(inputs)
    problems = {}
    for shard in shards:
        changed = [source for source in shard.sources if now.get(source.location) != (source.size, source.modified)]
        changed = [source for source in changed if not _is_stray(source, markers[shard.key], task.work.reading)]
        for source in changed:
            detail = f"{source.name} changed during the run, so its rows may be wrong: run again once it is finished."
            problems[source.name] = Problem(source.name, None, errors.UNREADABLE, detail)
            markers[shard.key].unreadable.append(detail)
        if changed and not shard.trial:
            folder.marker(shard.key).write_json(markers[shard.key].as_json())
    if problems:
        rows = [problem._asdict() | {"job": folder.job} for problem in problems.values()]
        tables.write(
            folder.part("problems", ALL), pa.Table.from_pylist(rows, tables.SCHEMAS["problems"]), folder.drafts
        )
    return len(problems)


def _is_stray(source: Source, marker: Marker, reading: Reading) -> bool:
    """Whether it was not mined and would not be now, like a log that is being written."""
    if not any(note.startswith(f"{source.name} is not mined") for note in marker.not_corpus):
        return False
    try:
        reading.format_of(source)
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
