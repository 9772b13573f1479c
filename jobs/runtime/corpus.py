"""A run's input: its files, under the names that they have had, divided into shards."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import miner
from jobs.runtime import shipping
from jobs.runtime.names import earlier_names, remembered
from jobs.runtime.plan import Plan, read_plan
from jobs.runtime.sharding import divide
from jobs.runtime.survey import survey
from miner.errors import MinerError
from miner.formats.base import Format, ReadOptions
from miner.formats.inputs import find_inputs
from miner.io.locations import Location
from miner.io.streams import InputFile
from miner.runs.record import is_complete
from udfs.layout import Folder, Shard


@dataclass(frozen=True)
class Corpus:
    files: tuple[InputFile, ...]
    names: dict[str, str]  # as in `Plan`
    shards: list[Shard]
    reading: ReadOptions  # with the parser settled, if one is needed
    formats: dict[InputFile, Format]  # of the files that were looked at
    other_inputs: list[Location]
    is_finished: bool = False  # whether the first of the jobs has been through just these files

    @classmethod
    def of(
        cls,
        inputs: Sequence[str],
        reading: ReadOptions,
        folders: Sequence[Folder],
        force: bool,
        models: Sequence[Location],
    ) -> "Corpus":
        """No file is opened if it `is_finished`."""
        earlier = next(filter(None, map(earlier_names, reversed(folders))), {})
        side_table = reading.metadata and reading.metadata.location
        others = [*models, side_table] if side_table else list(models)
        files = tuple(file for file in find_inputs(inputs, earlier) if file.location not in others)
        if not files:
            raise MinerError("The input is only the model or the table of --metadata: give a corpus.")
        names, plan = remembered(files, earlier), read_plan(folders[0])
        if plan and not force and plan.inputs == _identity(files) and is_complete(folders[0].record):
            parser = plan.settings["parser"] if reading.parser == "auto" else reading.parser
            shards = divide(files, reading, plan.starts)
            return cls(files, names, shards, replace(reading, parser=parser), {}, others, is_finished=True)
        reading, formats = survey(files, reading)
        return cls(files, names, divide(files, reading), reading, formats, others)

    def plan(self, command: str, settings: dict[str, Any]) -> Plan:
        starts: dict[str, list[int]] = {}
        for file in (file for shard in self.shards for file in shard.files if file.start):
            starts.setdefault(file.name, []).append(file.start)
        return Plan(
            command=command,
            settings=settings | {"version": miner.__version__, "code": shipping.fingerprint()},
            shards={shard.key: shard.label for shard in self.shards},
            names=self.names,
            other_inputs=list(map(str, self.other_inputs)),
            inputs=_identity(self.files),
            starts=starts,
        )


def _identity(files: tuple[InputFile, ...]) -> str:
    """Other code may divide the same files otherwise."""
    return Shard(files, 0).identity + shipping.fingerprint()
