"""How a run ended: its record in the output folder, and its summary."""

from collections import Counter
from collections.abc import Collection, Iterable
from importlib import metadata
from typing import Any

import click

import miner
from jobs.runtime.java import spark_version
from miner.io import tables
from miner.io.run_record import RunRecord, Timings
from udfs.layout import Folder
from udfs.marker import Marker

_NOTES = 10  # of each kind in the summary; `problems` has them all


def totals(markers: Collection[Marker], table_names: Iterable[str]) -> dict[str, int]:
    counts = sum((Counter(marker.counts) for marker in markers), Counter[str]())
    return {name: counts[name] for name in ("documents", "tokens", *table_names, *counts)}


def record_of(
    settings: dict[str, Any], counts: dict[str, int], markers: Collection[Marker], seconds: float, trial: bool
) -> RunRecord:
    versions = {name: metadata.version(name) for name in ("pyarrow", "numba")}
    return RunRecord(
        format_version=tables.FORMAT_VERSION,
        complete=not trial and not any(marker.unreadable for marker in markers),
        settings=settings,
        versions=versions | {"sluice-miner": miner.__version__, "spark": spark_version()},
        counts=counts,
        timings=Timings(round(seconds, 1), round(sum(marker.seconds for marker in markers), 1)),
    )


def summarize(folder: Folder, record: RunRecord, markers: Collection[Marker], trial: bool) -> None:
    counts = record.counts
    found = [f"; {counts[name]:,} {name}" for name in ("overt phrases", "sluices", "lookalikes") if name in counts]
    click.echo(
        f"{folder.job}{' trial' if trial else ''}: {counts['documents']:,} documents, {counts['tokens']:,} tokens in "
        f"{record.timings.seconds} s{''.join(found)}. The tables are in {folder.root}"
    )
    faults = [f"Error: {note}" for marker in markers for note in marker.unreadable]
    strays = [f"Warning: {note}" for marker in markers for note in marker.not_corpus]
    for line in [*list(dict.fromkeys(faults))[:_NOTES], *strays[:_NOTES]]:
        click.echo(line, err=True)
    if counts["problems"]:
        click.echo(f"Warning: {counts['problems']:,} skipped; {folder.table('problems')} says what and why.", err=True)
