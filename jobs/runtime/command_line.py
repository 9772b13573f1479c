"""This module keeps the command line as it was typed, for a run's record. click keeps only the parsed values."""

import click

from miner.io.locations import without_keys

_KEY = "sluice-miner.command"


def remember(context: click.Context, arguments: list[str]) -> None:
    context.meta[_KEY] = ["sluice-miner", context.command.name, *map(without_keys, arguments)]


def command_line() -> list[str]:
    return click.get_current_context().meta[_KEY]
