"""Define the command `sluice-miner review`."""

import json
from collections.abc import Iterator
from typing import Any

import click

from jobs.options.command import Command, force_option
from jobs.options.selecting import files_of_run
from miner.formats.inputs import find_inputs
from miner.io.locations import Location
from miner.io.outputs import Guard
from miner.study.copies import find_copies
from miner.study.fields import Study
from miner.study.labelling import labelled_records
from miner.study.printing import as_text
from miner.study.review import summarize_review
from miner.study.sheets import SluiceIndex, read_sheet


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
    study, files = Study(Location.of(folder), with_copies=True), find_inputs(checked)
    guard = Guard([*(file.location for file in files), *files_of_run(study.run.root)], force)
    index = SluiceIndex(study.sluices)
    names_clash = len({file.location.name for file in files}) < len(files)
    sheets = [read_sheet(file, str(file.location) if names_clash else file.name, index) for file in files]
    sluices = {sluice_id: row for sheet in sheets for sluice_id, row in sheet.sluices.items()}
    summary = summarize_review(sheets, sluices, study.originals)
    if labels:
        records = [json.dumps(record) + "\n" for record in labelled_records(sheets, sluices)]
        target = guard.output(Location.of(labels), "labels")
        target.write("".join(records).encode())
        click.echo(f"Wrote {len(records):,} labelled records to {target.location}", err=True)
    total = len(find_copies(study.run.root / "documents", study.sluices).drop_from_sluices(study.sluices))
    click.echo(json.dumps(summary, indent=2) if form == "json" else "\n".join(_summary_lines(summary, total)))


def _summary_lines(summary: dict[str, Any], total: int) -> Iterator[str]:
    def interval(estimate: dict[str, Any]) -> str:
        return f"(95% interval {estimate['precision_low']:.1%} to {estimate['precision_high']:.1%})"

    yield f"Precision: {summary['precision']:.1%} of {summary['reviewed']:,} hits {interval(summary)}"
    if weighted := summary["weighted"]:
        covered = f"the strata that have verdicts hold {weighted['size']:,} of the run's {total:,} hits"
        yield f"Weighted: {weighted['precision']:.1%} {interval(weighted)}; {covered}"
    elif summary["strata"]:
        yield "Weighted: none, since the files are of samples that were drawn in different ways."
    if summary["kappa"] is not None:
        yield f"Kappa: {summary['kappa']:.2f}"
    elif summary["pairs"]:
        yield "Kappa: none, since the files share no hit, or give one answer to all that they share."
    if summary["strata"]:
        yield _table(summary["strata"])
    yield _table(summary["reviewers"])
    if summary["disagreements"]:
        yield f"\nDisagreements: {len(summary['disagreements']):,}"
    for hit in summary["disagreements"]:
        answers = ", ".join(f"{name} {answer}" for name, answer in hit["verdicts"].items())
        yield f"{hit['sluice_id']}: {answers}\n    {hit['passage']}"


def _table(rows: list[dict[str, Any]]) -> str:
    header = [name.removeprefix("precision_") for name in rows[0]]
    return "\n" + as_text(header, [list(row.values()) for row in rows])
