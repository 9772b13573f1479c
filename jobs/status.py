"""sluice-miner status"""

import time

import click

from jobs.lease import holders
from jobs.options import Command
from jobs.resume import read_plan
from miner import tables
from miner.errors import MinerError
from miner.files import Location
from udfs.layout import Folder

_LISTED = 20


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
        if not plan:
            continue
        sizes = folder.part_sizes()
        markers = {key: marker for key, marker in folder.read_markers().items() if folder.is_whole(key, marker, sizes)}
        failed = [marker.unreadable for marker in markers.values() if marker.unreadable]
        left = [label for key, label in plan.shards.items() if key not in markers]
        runner = next(filter(None, holders(folder, time.time()).values()), None)
        state = "finished" if folder.record.exists() and not left else "stopped, and the same command resumes it"
        state = "only a trial has been run" if "trial" in folder.parts().values() else state
        state = f"running as {runner}" if runner else state
        click.echo(
            f"{folder.job}: {len(markers) - len(failed):,} done, {len(failed):,} failed, {len(left):,} left; {state}"
        )
        for kind, lines in (("failed", [fault for faults in failed for fault in faults]), ("left", left)):
            more = [f"{len(lines) - _LISTED:,} more"] * (len(lines) > _LISTED)
            for line in [*lines[:_LISTED], *more]:
                click.echo(f"  {kind}: {line}")
        if aside := sum(info.size for _, info in folder.displaced.files(recursive=True)):
            click.echo(f"  set aside: {aside / 1e6:,.1f} MB of earlier rows, in {folder.displaced}")
