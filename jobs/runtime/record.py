"""How a run ended: its record in the output folder, and its summary."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from importlib import metadata
from itertools import islice, product
from typing import Any, NamedTuple

import click
import msgspec

import miner
from jobs.runtime.java import spark_version
from miner.errors import did_you_mean
from miner.io.locations import Location
from miner.pipeline.quotation import Quotation
from miner.runs import tables
from miner.runs.record import RunRecord, Timings
from udfs.layout import Receipt

_FOUND = ("gaps", "overt phrases", "sluices", "lookalikes")
_NOTES = 10  # of each kind in the summary; `problems` has them all


class Outcome(NamedTuple):
    record: RunRecord
    receipts: dict[str, Receipt]
    trial: bool

    def status(self, strict: bool) -> int:
        has_failed = self.has_read_nothing or any(receipt.unreadable for receipt in self.receipts.values())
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


def record_of(
    settings: dict[str, Any], counts: dict[str, int], receipts: Collection[Receipt], seconds: float, trial: bool
) -> RunRecord:
    versions = {name: metadata.version(name) for name in ("pyarrow", "numba", "lemminflect")}
    versions |= {name: version for receipt in receipts for name, version in receipt.parser_versions.items()}
    return RunRecord(
        format_version=tables.FORMAT_VERSION,
        complete=not trial and not any(receipt.unreadable for receipt in receipts),
        settings=settings,
        versions=versions | {"sluice-miner": miner.__version__, "spark": spark_version()},
        counts=counts,
        timings=Timings(round(seconds, 1), round(sum(receipt.seconds for receipt in receipts), 1)),
    )


def joined(scanned: Outcome, scored: Outcome) -> Outcome:
    """Of `mine`. A shard counts as resumed if the corpus was not read for it."""
    first, second = scanned.record, scored.record
    record = msgspec.structs.replace(
        second,
        complete=first.complete and second.complete,
        settings=first.settings | second.settings,
        counts=first.counts | second.counts | {"resumed": first.counts["resumed"]},
        timings=Timings(second.timings.seconds, round(first.timings.task_seconds + second.timings.task_seconds, 1)),
    )
    failed = {key: receipt for key, receipt in scanned.receipts.items() if receipt.unreadable}
    return Outcome(record, scored.receipts | failed, scored.trial)


def summarize(command: str, root: Location, outcome: Outcome) -> None:
    record, counts, receipts = outcome.record, outcome.record.counts, outcome.receipts.values()
    found = [f"; {counts[name]:,} {name}" for name in _FOUND if name in counts]
    if "pmi" in record.settings:
        click.echo(f"PMI: {record.settings['pmi']}.", err=True)
    click.echo(
        f"{command}{' trial' if outcome.trial else ''}: {counts['documents']:,} documents, {counts['words']:,} words "
        f"in {record.timings.seconds} s{''.join(found)}. The tables are in {root}"
    )
    faults = [f"Error: {note}" for receipt in receipts for note in receipt.unreadable]
    strays = [f"Warning: {note}" for receipt in receipts for note in receipt.not_corpus]
    doubts = [f"Warning: {note}" for receipt in receipts for note in receipt.doubts]
    for line in [*list(dict.fromkeys(faults))[:_NOTES], *strays[:_NOTES], *doubts[:_NOTES], *_slips(outcome)]:
        click.echo(line, err=True)
    if outcome.skipped:
        click.echo(f"Warning: {outcome.skipped:,} skipped; {root / 'problems'} says what and why.", err=True)
    if outcome.has_read_nothing:
        click.echo("Error: No text was read. Mend what was skipped, or check --format.", err=True)


def _slips(outcome: Outcome) -> Iterator[str]:
    """The names given to --include-source and the like that no document has."""
    for verb, noun in product(("include", "exclude"), ("source", "type")):
        met = {name for receipt in outcome.receipts.values() for name in receipt.met.get(f"{noun}s", [])}
        for name in outcome.record.settings[f"{verb}_{noun}s"].split(","):
            if name and name not in met and not outcome.trial:
                yield f"Warning: --{verb}-{noun}: no document has the {noun} {name!r}. {did_you_mean(name, met)}"


def print_sluices(root: Location, count: int) -> None:
    parts = tables.parts(root / "sluices") if count else []
    batches = (batch for part in parts for batch in tables.open_part(part).iter_batches(count))
    for row in islice((row for batch in batches for row in batch.to_pylist()), count):
        quotation = Quotation.of(row)
        click.echo(quotation.bracketed(quotation.home))
        click.echo(f"    antecedent: {row['antecedent_text'] or '(none)'}\n    question: {row['question'] or '(none)'}")
