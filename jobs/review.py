"""sluice-miner review"""

import json
from collections.abc import Iterator
from typing import Any

import click

from jobs.options.command import Command, force_option
from jobs.options.selecting import files_of_run
from miner.formats.inputs import find_inputs
from miner.io.locations import Location
from miner.io.outputs import Guard, Output
from miner.study.copies import copies_in
from miner.study.fields import Fields
from miner.study.labelling import labelled_records
from miner.study.matching import Matcher
from miner.study.printing import as_text
from miner.study.review import review_of
from miner.study.sheets import read_sheet


@click.command(cls=Command)
@click.argument("folder", metavar="DIR")
@click.argument("checked", nargs=-1, required=True, metavar="CHECKED.csv...")
@click.option("--to", "form", default="table", type=click.Choice(["table", "json"], False))
@click.option("--labels", metavar="FILE.jsonl", help="Write the verdicts and corrections as records for `train`.")
@force_option
def review(folder: str, checked: tuple[str, ...], form: str, labels: str | None, force: bool) -> None:
    """Print the precision of the hits in DIR, from exported CSV files whose `is_sluice` has been filled in.

    Each file is one reviewer's. With several, their kappa and their disagreements follow.

    \b
    $ sluice-miner review out first.csv second.csv
    Precision: 94.5% of 100 hits (95% interval 88.2% to 97.5%)
    Kappa: 0.71
    """
    fields, files = Fields(Location.of(folder), with_copies=True), find_inputs(checked)
    guard = Guard([*(file.location for file in files), *files_of_run(fields.run.root)], force)
    matcher, are_namesakes = Matcher(fields.sluices), len({file.location.name for file in files}) < len(files)
    sheets = [read_sheet(file, str(file.location) if are_namesakes else file.name, matcher) for file in files]
    found = review_of(sheets, matcher.found, fields.originals)
    if labels:
        _write(list(labelled_records(sheets, matcher.found)), guard.output(Location.of(labels), "labels"))
    total = len(copies_in(fields.run.root / "documents", fields.sluices).out_of_sluices(fields.sluices))
    click.echo(json.dumps(found, indent=2) if form == "json" else "\n".join(_lines(found, total)))


def _write(records: list[dict[str, Any]], target: Output) -> None:
    target.write("".join(json.dumps(record) + "\n" for record in records).encode())
    click.echo(f"Wrote {len(records):,} labelled records to {target.location}", err=True)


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
