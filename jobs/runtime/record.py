"""This module says how a run ended: in a record for the output folder, and in a summary for the user."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from importlib import metadata
from itertools import islice, product
from typing import Any, NamedTuple

import click

import miner
from jobs.runtime.command_line import command_line
from jobs.runtime.java import spark_version
from miner.errors import did_you_mean
from miner.io.locations import Location
from miner.pipeline.quotation import Quotation
from miner.runs import tables
from miner.runs.record import RunRecord, Timings
from udfs.layout import Receipt

_REPORTED = ("gaps", "overt phrases", "sluices", "lookalikes")
_MAX_NOTES = 10  # of each kind in the summary; `problems` has them all


class StageResult(NamedTuple):
    settings: dict[str, Any]
    counts: dict[str, int]
    receipts: list[Receipt]


class Outcome(NamedTuple):
    command: str
    root: Location
    record: RunRecord
    receipts: list[Receipt]  # of every stage
    trial: bool

    def status(self, strict: bool) -> int:
        """Return the command's exit status."""
        has_failed = self.has_read_nothing or any(receipt.unreadable for receipt in self.receipts)
        return 1 if has_failed or (strict and self.skipped) else 0

    @property
    def has_read_nothing(self) -> bool:
        """Return whether all of the input was skipped, as under a wrong --format."""
        return bool(self.skipped) and not self.record.counts["words"]

    @property
    def skipped(self) -> int:
        return self.record.counts["problems"] - self.record.counts.get("doubts", 0)


def totals(receipts: Collection[Receipt], table_names: Iterable[str]) -> dict[str, int]:
    counts = sum((Counter(receipt.counts) for receipt in receipts), Counter[str]())
    return {name: counts[name] for name in ("documents", "words", "tokens", *table_names, *counts)}


def record_of(results: Sequence[StageResult], inputs: Sequence[str], seconds: float, trial: bool) -> RunRecord:
    """Return the record of one stage or of several. A shard counts as resumed if the first of them did not read it."""
    receipts = [receipt for result in results for receipt in result.receipts]
    counts = {name: count for result in results for name, count in result.counts.items()}
    versions = {name: metadata.version(name) for name in ("pyarrow", "numba", "lemminflect")}
    versions |= {name: version for receipt in receipts for name, version in receipt.parser_versions.items()}
    return RunRecord(
        format_version=tables.FORMAT_VERSION,
        complete=not trial and not any(receipt.unreadable for receipt in receipts),
        settings={name: value for result in results for name, value in result.settings.items()},
        versions=versions | {"sluice-miner": miner.__version__, "spark": spark_version()},
        counts=counts | {"resumed": results[0].counts["resumed"]},
        timings=Timings(round(seconds, 1), round(sum(receipt.seconds for receipt in receipts), 1)),
        command=command_line(),
        inputs=[str(Location.of(name)) for name in inputs],
    )


def summarize(outcome: Outcome) -> None:
    command, root, record, receipts, _ = outcome
    counts = record.counts
    figures = [f"; {counts[name]:,} {name}" for name in _REPORTED if name in counts]
    if "pmi" in record.settings:
        click.echo(f"PMI: {record.settings['pmi']}.", err=True)
    click.echo(
        f"{command}{' trial' if outcome.trial else ''}: {counts['documents']:,} documents, {counts['words']:,} words "
        f"in {record.timings.seconds} s{''.join(figures)}. The tables are in {root}"
    )
    unreadable = [f"Error: {note}" for receipt in receipts for note in receipt.unreadable]
    not_corpus = [f"Warning: {note}" for receipt in receipts for note in receipt.not_corpus]
    doubts = [f"Warning: {note}" for receipt in receipts for note in receipt.doubts]
    for lines in (unreadable, not_corpus, doubts):
        for line in list(dict.fromkeys(lines))[:_MAX_NOTES]:  # both stages report the same ones
            click.echo(line, err=True)
    for line in _unmatched_filters(outcome):
        click.echo(line, err=True)
    if outcome.skipped:
        click.echo(f"Warning: {outcome.skipped:,} skipped; {root / 'problems'} says what and why.", err=True)
    if outcome.has_read_nothing:
        click.echo("Error: No text was read. Mend what was skipped, or check --format.", err=True)


def _unmatched_filters(outcome: Outcome) -> Iterator[str]:
    """Yield a warning for each name given to --include-source and the like that no document has."""
    for verb, noun in product(("include", "exclude"), ("source", "type")):
        seen = {name for receipt in outcome.receipts for name in receipt.met.get(f"{noun}s", [])}
        for name in outcome.record.settings[f"{verb}_{noun}s"].split(","):
            if name and name not in seen and not outcome.trial:
                yield f"Warning: --{verb}-{noun}: no document has the {noun} {name!r}. {did_you_mean(name, seen)}"


def print_sluices(root: Location, count: int) -> None:
    parts = tables.parts(root / "sluices") if count else []
    batches = (batch for part in parts for batch in tables.open_part(part).iter_batches(count))
    for row in islice((row for batch in batches for row in batch.to_pylist()), count):
        quotation = Quotation.of(row)
        click.echo(quotation.bracketed(quotation.sluice_sentence))
        click.echo(f"    antecedent: {row['antecedent_text'] or '(none)'}\n    question: {row['question'] or '(none)'}")
