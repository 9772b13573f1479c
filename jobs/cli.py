"""This module is the `sluice-miner` command, which dispatches to the others."""

import atexit
import gc
import pkgutil
from collections.abc import Iterator, Mapping

import click

import miner
from udfs.memory import collect_seldom

collect_seldom()
atexit.register(gc.freeze)  # or Python would search every object once more as it ends

_NAMES = "mine pmi resolve parse status show rates report export review train evaluate models".split()


class _Commands(Mapping[str, click.Command]):
    """The command NAME is the function `jobs.NAME.NAME`. Its module is imported only when the command is used."""

    def __getitem__(self, name: str) -> click.Command:
        if name not in _NAMES:
            raise KeyError(name)
        return pkgutil.resolve_name(f"jobs.{name}:{name}")

    def __iter__(self) -> Iterator[str]:
        return iter(_NAMES)

    def __len__(self) -> int:
        return len(_NAMES)


@click.group(commands=_Commands(), context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(miner.__version__, prog_name="sluice-miner")
def main() -> None:
    """Find sluices in large corpora and resolve them.

    \b
    $ sluice-miner mine corpus/ --output out
    """
