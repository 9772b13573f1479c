"""A `Plan` says what a stage of a run set out to do. It is stored in the output folder."""

from typing import Any

import msgspec

from miner.io.names import digest
from miner.runs import tables
from miner.runs.record import read_versioned
from udfs.layout import Folder


class Plan(msgspec.Struct, frozen=True, kw_only=True):
    format_version: int = tables.FORMAT_VERSION
    command: str = ""  # the one that ran the stage
    settings: dict[str, Any]
    replaceable: list[str] = []  # the settings that may change without --force
    shards: dict[str, str]  # their labels, by key
    names: dict[str, str] = {}  # the names that files have had in this folder, with their paths
    other_inputs: list[str] = []  # the paths of the model and of the table of --metadata
    inputs: str = ""  # changes when any file does
    starts: dict[str, list[int]] = {}  # by a file's name: where its ranges after the first start

    @property
    def settings_key(self) -> str:
        """Return a digest of the settings but the parser, which is settled only once a file needs it."""
        return digest(sorted((name, value) for name, value in self.settings.items() if name != "parser"))


def read_plan(folder: Folder) -> Plan | None:
    """Return the last run's plan. A damaged one counts as missing, since the receipts tell what can be kept."""
    return read_versioned(folder.plan, Plan)
