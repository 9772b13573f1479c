"""This module is the command `sluice-miner status`."""

import time

import click

from jobs.options.command import Command
from jobs.runtime.lease import lease_holders
from jobs.runtime.plan import Plan, read_plan
from miner.errors import MinerError
from miner.io.locations import Location
from miner.runs import tables
from udfs.layout import Folder, Receipt

_MAX_LISTED = 20


@click.command(cls=Command)
@click.argument("output", metavar="DIR")
def status(output: str) -> None:
    """Show which shards of each job in DIR are done, failed and left.

    \b
    $ sluice-miner status out
    resolve: 2 done, 0 failed, 1 left; stopped, and the same command resumes it
      left: nyt_eng_199407.xml.gz
    """
    root = Location.of(output)
    plans = {folder: read_plan(folder) for folder in (Folder(root, job) for job in tables.JOBS)}
    if not any(plans.values()):
        raise MinerError(f"No job has been run in {root}: give the folder that was a job's --output.")
    for folder, plan in plans.items():
        if plan:
            _show(folder, plan)
    scans, scores = Folder(root, "pmi"), Folder(root, "resolve")
    is_superseded = scores.record.exists() and (later := plans[scores]) and later.command != tables.MINE
    if (plan := plans[scans]) and plan.command == tables.MINE and not is_superseded:
        tally, _, left = _tally(scans, plan)
        click.echo(f"{tables.MINE}: {tally}; {_state(scans, (root / f'{tables.MINE}.json').exists() and not left)}")


def _tally(folder: Folder, plan: Plan) -> tuple[str, list[Receipt], list[str]]:
    """Return the shards' state in words, the receipts of those that failed, and the labels of those that are left."""
    sizes = folder.part_sizes()
    receipts = {key: receipt for key, receipt in folder.read_receipts().items() if folder.is_whole(key, receipt, sizes)}
    failed = [receipt for receipt in receipts.values() if receipt.unreadable]
    left = [label for key, label in plan.shards.items() if key not in receipts]
    return f"{len(receipts) - len(failed):,} done, {len(failed):,} failed, {len(left):,} left", failed, left


def _show(folder: Folder, plan: Plan) -> None:
    tally, failed, left = _tally(folder, plan)
    click.echo(f"{folder.job}: {tally}; {_state(folder, folder.record.exists() and not left)}")
    _list("failed", [fault for receipt in failed for fault in receipt.unreadable])
    _list("left", left)
    if aside := sum(info.size for _, info in folder.displaced.files(recursive=True)):
        click.echo(f"  set aside: {aside / 1e6:,.1f} MB of earlier rows, in {folder.displaced}")


def _state(folder: Folder, has_ended: bool) -> str:
    if runner := next(filter(None, lease_holders(folder, time.time()).values()), None):
        return f"running as {runner}"
    if "trial" in folder.parts().values():
        return "only a trial has been run"
    return "finished" if has_ended else "stopped, and the same command resumes it"


def _list(heading: str, lines: list[str]) -> None:
    for line in lines[:_MAX_LISTED]:
        click.echo(f"  {heading}: {line}")
    if len(lines) > _MAX_LISTED:
        click.echo(f"  {heading}: {len(lines) - _MAX_LISTED:,} more")
