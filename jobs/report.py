"""sluice-miner report"""

import click

from jobs.options.command import Command, stored_probability_option
from miner.io.locations import Location
from miner.reports.page import MOST_HITS, page


@click.command(cls=Command)
@click.argument("folder", metavar="DIR")
@click.option("--output", "-o", required=True, metavar="FILE.html")
@click.option("--max-hits", default=MOST_HITS, type=click.IntRange(1), show_default=True, help="Beyond this, sample.")
@stored_probability_option
def report(folder: str, output: str, max_hits: int, min_probability: float | None) -> None:
    """Write a concordance and charts of the sluices in DIR, as one page that works offline.

    \b
    $ sluice-miner report out --output sluices.html
    Wrote sluices.html
    """
    content = page(Location.of(folder), max_hits, min_probability)
    Location.of(output).check_writable()
    Location.of(output).write(content.encode())
    click.echo(f"Wrote {Location.of(output)}")
