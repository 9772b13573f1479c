"""The names that files have had in an output folder, so that their sluices keep their ids."""

from collections.abc import Sequence
from contextlib import suppress

from jobs.runtime.plan import read_plan
from miner.errors import MinerError
from miner.io.streams import InputFile
from miner.runs import tables
from udfs.layout import Folder


def earlier_names(folder: Folder) -> dict[str, str]:
    """Each with its file's path. The first release's plans have none, but its tables show the names."""
    plan = read_plan(folder)
    if plan and plan.names:
        return plan.names
    names: set[str] = set()
    for part in folder.parts("documents", "parsed"):
        with suppress(MinerError):  # a damaged part is done again
            names.update(tables.read(part, ["shard"])["shard"].unique().to_pylist())
    return {name: name for name in names}


def remembered(files: Sequence[InputFile], earlier: dict[str, str]) -> dict[str, str]:
    """For the plan. A name stays with its first file, which may come back, unless that file's path was not known."""
    known = {name: path for name, path in earlier.items() if path != name}
    return earlier | {file.name: str(file.location) for file in files} | known
