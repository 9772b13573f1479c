"""Define the command `sluice-miner report`."""

import click

from jobs.options.command import Command, force_option
from jobs.options.selecting import as_mined_option, files_of_run, filter_options, open_study, warn_if_no_word_counts
from miner.io.locations import Location
from miner.io.outputs import Guard
from miner.study.page.data import MAX_HITS
from miner.study.page.render import render_page
from miner.study.selection import Filters, Selection


@click.command(cls=Command)
@click.argument("folder", metavar="DIR")
@click.option("--output", "-o", required=True, metavar="FILE.html")
@click.option("--max-hits", default=MAX_HITS, type=click.IntRange(1), show_default=True, help="Beyond this, sample.")
@as_mined_option
@filter_options
@force_option
def report(folder: str, output: str, max_hits: int, as_mined: bool, filters: Filters, force: bool) -> None:
    """Write a concordance of the sluices in DIR, with their rates, as one page that works offline.

    In the page you can review hits and rejected phrases, and download the result as a sheet for `review`.

    \b
    $ sluice-miner report out --output sluices.html
    Wrote sluices.html
    """
    selection = Selection(open_study([folder], as_mined), filters)
    target = Guard(files_of_run(Location.of(folder)), force).output(Location.of(output), "report")
    warn_if_no_word_counts(selection)
    target.write(render_page(selection, max_hits).encode())
    click.echo(f"Wrote {target.location}")
