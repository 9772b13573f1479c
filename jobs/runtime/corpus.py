"""A `Corpus` is a run's input, divided into shards. Files keep their earlier names, so sluices keep their ids."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import miner
from jobs.runtime.plan import Plan, read_plan
from jobs.runtime.sharding import divide
from jobs.runtime.survey import survey
from miner.errors import MinerError
from miner.formats.base import Format, ReadOptions
from miner.formats.inputs import find_inputs
from miner.io.locations import Location
from miner.io.streams import InputFile
from miner.runs import tables
from miner.runs.record import is_complete
from miner.spark import shipping
from udfs.layout import Folder, Shard
from udfs.stages import Scan, Stage


@dataclass(frozen=True)
class Corpus:
    files: tuple[InputFile, ...]
    names: dict[str, str]  # as in `Plan`
    shards: list[Shard]
    reading: ReadOptions  # with the parser settled, if one is needed
    formats: dict[InputFile, Format]  # of the files that were looked at
    other_inputs: list[Location]
    is_finished: bool = False  # whether the first stage has been through just these files

    @classmethod
    def of(
        cls,
        inputs: Sequence[str],
        stages: Sequence[Stage],
        folders: Sequence[Folder],
        force: bool,
        models: Sequence[Location],
    ) -> "Corpus":
        """Find and divide the input files. If the first stage has already finished just these, none is opened."""
        parses_text = any(stage.parses_text() for stage in stages)
        reading = stages[0].reading if parses_text else replace(stages[0].reading, parser="auto")
        earlier = next(filter(None, map(_earlier_names, reversed(folders))), {})
        side_table = reading.metadata and reading.metadata.location
        others = [*models, side_table] if side_table else list(models)
        files = tuple(file for file in find_inputs(inputs, earlier) if file.location not in others)
        if not files:
            raise MinerError("The input is only the model or the table of --metadata: give a corpus.")
        names, plan = _all_names(files, earlier), read_plan(folders[0])
        is_finished = bool(plan and not force and plan.inputs == _identity(files) and is_complete(folders[0].record))
        if plan and is_finished and not (parses_text and _has_chosen_no_parser(plan)):
            parser = plan.settings["parser"] if reading.parser == "auto" else reading.parser
            shards = divide(files, reading, plan.starts)
            return cls(files, names, shards, replace(reading, parser=parser), {}, others, is_finished)
        reading, formats = survey(files, reading, parses_text)
        return cls(files, names, divide(files, reading), reading, formats, others, is_finished)

    def plan(self, command: str, stage: Stage) -> Plan:
        starts: dict[str, list[int]] = {}
        for file in (file for shard in self.shards for file in shard.files if file.start):
            starts.setdefault(file.name, []).append(file.start)
        return Plan(
            command=command,
            replaceable=stage.replaceable_settings(),
            settings=stage.settings() | {"version": miner.__version__, "code": shipping.fingerprint()},
            shards={shard.key: shard.label for shard in self.shards},
            names=self.names,
            other_inputs=list(map(str, self.other_inputs)),
            inputs=_identity(self.files),
            starts=starts,
        )


def _has_chosen_no_parser(plan: Plan) -> bool:
    """Return whether a run has left open if its corpus needs a parser, as `pmi` does."""
    return plan.command == Scan.job and plan.settings["parser"] == "auto"


def _identity(files: tuple[InputFile, ...]) -> str:
    """Return a digest of the files and of the code, since other code may divide the same files differently."""
    return Shard(files, 0).identity + shipping.fingerprint()


def _earlier_names(folder: Folder) -> dict[str, str]:
    """Return the names that files have had in a folder, with their paths.

    The first release's plans have no names, but its tables show them. Each then stands for its own path.
    """
    plan = read_plan(folder)
    if plan and plan.names:
        return plan.names
    names: set[str] = set()
    for part in folder.parts("documents", "parsed"):
        with suppress(MinerError):  # a damaged part is done again
            names.update(tables.read(part, ["shard"])["shard"].unique().to_pylist())
    return {name: name for name in names}


def _all_names(files: Sequence[InputFile], earlier: dict[str, str]) -> dict[str, str]:
    """Add the files' names to the earlier ones. A name stays with its first known path, whose file may come back."""
    known = {name: path for name, path in earlier.items() if path != name}
    return earlier | {file.name: str(file.location) for file in files} | known
