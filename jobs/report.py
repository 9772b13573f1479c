"""sluice-miner report"""

import click

from jobs.options.command import Command
from jobs.options.selecting import filter_options, selection_in
from miner.io.locations import Location
from miner.reports.page import MOST_HITS, page
from miner.reports.selection import Filters
from miner.reports.sheets import protect_verdicts


@click.command(cls=Command)
@click.argument("folder", metavar="DIR")
@click.option("--output", "-o", required=True, metavar="FILE.html")
@click.option("--max-hits", default=MOST_HITS, type=click.IntRange(1), show_default=True, help="Beyond this, sample.")
@filter_options
def report(folder: str, output: str, max_hits: int, filters: Filters) -> None:
    """Write a concordance of the sluices in DIR, with their rates, as one page that works offline.

    \b
    $ sluice-miner report out --output sluices.html
    Wrote sluices.html
    """
    content = page(selection_in(folder, filters), max_hits)
    Location.of(output).check_writable()
    protect_verdicts(Location.of(output))
    Location.of(output).write(content.encode())
    click.echo(f"Wrote {Location.of(output)}")
