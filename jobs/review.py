"""sluice-miner review"""

import json
from collections.abc import Iterator
from typing import Any

import click
import pyarrow.compute as pc

from jobs.options.command import Command
from miner.io.inputs import find_inputs
from miner.io.locations import Location
from miner.reports.fields import Fields
from miner.reports.labelling import labelled_records
from miner.reports.printing import as_text
from miner.reports.review import review_of
from miner.reports.sheets import protect_verdicts, read_sheet


@click.command(cls=Command)
@click.argument("folder", metavar="DIR")
@click.argument("checked", nargs=-1, required=True, metavar="CHECKED.csv...")
@click.option("--to", "form", default="table", type=click.Choice(["table", "json"], False))
@click.option("--labels", metavar="FILE.jsonl", help="Write the verdicts and corrections as records for `train`.")
def review(folder: str, checked: tuple[str, ...], form: str, labels: str | None) -> None:
    """Print the precision of the hits in DIR, from exported CSV files whose `is_sluice` has been filled in.

    Each file is one reviewer's. With several, their kappa and their disagreements follow.

    \b
    $ sluice-miner review out first.csv second.csv
    Precision: 94.5% of 100 hits (95% interval 88.2% to 97.5%)
    Kappa: 0.71
    """
    table = Fields(Location.of(folder)).sluices
    ids = set(table["sluice_id"].to_pylist())
    files = find_inputs(checked)
    are_namesakes = len({file.location.name for file in files}) < len(files)
    sheets = [read_sheet(file, str(file.location) if are_namesakes else file.name, ids) for file in files]
    reviewed = table.filter(pc.field("sluice_id").isin([own for sheet in sheets for own in sheet.verdicts]))
    sluices = {row["sluice_id"]: row for row in reviewed.to_pylist()}
    found = review_of(sheets, sluices)
    if labels:
        _write(list(labelled_records(sheets, sluices)), Location.of(labels))
    click.echo(json.dumps(found, indent=2) if form == "json" else "\n".join(_lines(found, len(table))))


def _write(records: list[dict[str, Any]], target: Location) -> None:
    target.check_writable()
    protect_verdicts(target)
    target.write("".join(json.dumps(record) + "\n" for record in records).encode())
    click.echo(f"Wrote {len(records):,} labelled records to {target}", err=True)


def _lines(found: dict[str, Any], total: int) -> Iterator[str]:
    def interval(own: dict[str, Any]) -> str:
        return f"(95% interval {own['precision_low']:.1%} to {own['precision_high']:.1%})"

    yield f"Precision: {found['precision']:.1%} of {found['reviewed']:,} hits {interval(found)}"
    if weighted := found["weighted"]:
        covered = f"the strata that have verdicts hold {weighted['size']:,} of the run's {total:,} hits"
        yield f"Weighted: {weighted['precision']:.1%} {interval(weighted)}; {covered}"
    elif found["strata"]:
        yield "Weighted: none, since the files are of samples that were drawn in different ways."
    if found["kappa"] is not None:
        yield f"Kappa: {found['kappa']:.2f}"
    elif found["pairs"]:
        yield "Kappa: none, since the files share no hit, or give one answer to all that they share."
    if found["strata"]:
        yield _table(found["strata"])
    yield _table(found["reviewers"])
    if found["disagreements"]:
        yield f"\nDisagreements: {len(found['disagreements']):,}"
    for each in found["disagreements"]:
        answers = ", ".join(f"{name} {answer}" for name, answer in each["verdicts"].items())
        yield f"{each['sluice_id']}: {answers}\n    {each['passage']}"


def _table(rows: list[dict[str, Any]]) -> str:
    header = [name.removeprefix("precision_") for name in rows[0]]
    return "\n" + as_text(header, [list(row.values()) for row in rows])
