"""Define the command `sluice-miner review`."""

import json
from collections.abc import Iterable, Sequence

import click

from jobs.options.command import Command, force_option
from jobs.options.selecting import files_of_run
from miner.errors import MinerError
from miner.formats.inputs import find_inputs
from miner.io.locations import Location
from miner.io.outputs import Guard, Output
from miner.runs.corrections import Corrections
from miner.runs.matching import is_hit
from miner.runs.reviews import ReviewStore
from miner.study.estimates import recall_of
from miner.study.reviews.keeping import apply_sheets, read_sheets, withdraw_sheet
from miner.study.reviews.labelling import labelled_records
from miner.study.reviews.sheets import Sheet
from miner.study.reviews.summary import summarize_review
from miner.study.reviews.wording import summary_lines
from miner.study.study import Study
from miner.study.view import RunView


@click.command(cls=Command)
@click.argument("folder", metavar="DIR")
@click.argument("checked", nargs=-1, metavar="[CHECKED.csv...]")
@click.option("--apply", is_flag=True, help="Keep the sheets in DIR, where they correct its rates and exports.")
@click.option("--withdraw", is_flag=True, help="Take back sheets that were applied. Nothing is deleted.")
@click.option("--reviewer", metavar="NAME", help="Whose sheets these are. By default, each is another person's.")
@click.option("--to", "form", default="table", type=click.Choice(["table", "json"], False))
@click.option("--labels", metavar="FILE.jsonl", help="Write the verdicts and corrections as records for `train`.")
@force_option
def review(
    folder: str,
    checked: tuple[str, ...],
    apply: bool,
    withdraw: bool,
    reviewer: str | None,
    form: str,
    labels: str | None,
    force: bool,
) -> None:
    """Print the precision and recall of the run in DIR, from exported CSV files whose `is_sluice` has been filled in.

    Each file is one reviewer's. With several, their kappa and their disagreements follow. With --apply, or with no
    file, the figures are those of all the sheets that have been applied.

    \b
    $ sluice-miner review out first.csv second.csv --apply
    Precision: 94.5% of 100 hits (95% interval 88.2% to 97.5%)
    Kappa: 0.71
    """
    if (apply or withdraw) and not checked or (withdraw and (apply or labels)):
        raise MinerError("Give --apply or --withdraw with the sheets that it is for, and --withdraw by itself.")
    root = Location.of(folder)
    if withdraw:
        _tell(line for name in checked for line in withdraw_sheet(root, name))
        return
    run, files = RunView(root), find_inputs(checked)
    guard = Guard([*(file.location for file in files), *files_of_run(root)], force)
    target = guard.output(Location.of(labels), "labels") if labels else None
    sheets = read_sheets(Study(run), files, reviewer)
    if apply:
        _tell(apply_sheets(root, sheets))
        run, sheets = run.with_reviews(ReviewStore(root).reviews()), []
    given = [row.review for sheet in sheets for row in sheet.rows]
    corrections = run.with_reviews(given).corrections if sheets else run.corrections
    if not corrections:
        raise MinerError(f"No sheet has been applied to {root}: give one, as in `review DIR checked.csv --apply`.")
    has_rejected = any(one.verdict and not is_hit(one.phrase) for one in corrections.by_id.values())
    recall = None
    if has_rejected:
        recall = recall_of(Study(run.with_reviews([*run.corrections.reviews, *given]) if given else run))
    blank_rows = {sheet.name: sheet.blank_rows for sheet in sheets} if sheets else None
    summary = summarize_review(corrections, run.originals, len(run.hits), recall, blank_rows)
    if target:
        _write_labels(target, corrections, sheets)
    click.echo(json.dumps(summary, indent=2) if form == "json" else "\n".join(summary_lines(summary, len(run.hits))))
    if sheets and form == "table":
        _tell(["Note: The run is unchanged. With --apply, it keeps the verdicts, the edits and your own columns."])


def _tell(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line, err=True)


def _write_labels(target: Output, corrections: Corrections, sheets: Sequence[Sheet]) -> None:
    places = {id(row.review): row.place for sheet in sheets for row in sheet.rows}
    records = [json.dumps(record) + "\n" for record in labelled_records(corrections, places)]
    target.write("".join(records).encode())
    _tell([f"Wrote {len(records):,} labelled records to {target.location}"])
