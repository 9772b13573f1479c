"""What a run set out to do, as it is stored in the output folder."""

from typing import Any

import msgspec

from miner.io.names import digest
from miner.runs import tables
from miner.runs.record import read_versioned
from udfs.layout import Folder


class Plan(msgspec.Struct, frozen=True, kw_only=True):
    format_version: int = tables.FORMAT_VERSION
    command: str = ""  # `mine` does two jobs, each with its own plan
    settings: dict[str, Any]
    shards: dict[str, str]  # their labels, by key
    names: dict[str, str] = {}  # those that files have had here, with their paths
    other_inputs: list[str] = []  # the paths of the model and of the table of --metadata
    inputs: str = ""  # changes when any file does
    starts: dict[str, list[int]] = {}  # by a file's name: where its ranges after the first start

    @property
    def settings_key(self) -> str:
        """The parser is left out because it is settled only once a file needs it. Receipts name it themselves."""
        return digest(sorted((name, value) for name, value in self.settings.items() if name != "parser"))


def read_plan(folder: Folder) -> Plan | None:
    """The last run's. One that is damaged counts as missing: the receipts tell what can be kept."""
    return read_versioned(folder.plan, Plan)
