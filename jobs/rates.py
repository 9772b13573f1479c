"""sluice-miner rates"""

import click

from jobs.options.command import Command
from jobs.options.selecting import field_names, filter_options, selection_in
from miner.errors import MinerError
from miner.reports import printing
from miner.reports.overt import sluiced_shares
from miner.reports.rates import FEW_DOCUMENTS
from miner.reports.rates import rates as rates_of
from miner.reports.selection import Filters

_FORMS = {"table": printing.as_text, "csv": printing.as_csv, "latex": printing.as_latex}


@click.command(cls=Command)
@click.argument("folder", metavar="DIR")
@click.argument("more", nargs=-1, metavar="[--by FIELD...]")
@click.option("--by", multiple=True, metavar="FIELD...", help="Columns or metadata, such as genre, year or wh_type.")
@click.option("--to", "form", default="table", type=click.Choice(list(_FORMS), False))
@click.option("--against-overt", is_flag=True, help="Instead, the share of embedded questions that are sluiced.")
@filter_options
def rates(
    folder: str, more: tuple[str, ...], by: tuple[str, ...], form: str, against_overt: bool, filters: Filters
) -> None:
    """Print the sluices per million tokens in DIR, with 95% intervals that allow for clustering in documents.

    \b
    $ sluice-miner rates out --by genre --preposition swiped
    genre  sluices     tokens  per_million    low  high
    news         0  3,000,000        0.000  0.000   1.2
    talk        12    200,000         60.0   28.9   110.6
    """
    if more and not by:
        raise MinerError(f"Give one folder, and then the fields: --by {' '.join(more)}")
    selection, names = selection_in(folder, filters), field_names([*by, *more])
    fields = list(map(selection.fields.named, names))
    if against_overt:
        shares = [(*group, *figures) for group, *figures in sluiced_shares(selection, fields)]
        click.echo(_FORMS[form]([*names, "sluices", "overt", "share", "low", "high"], shares))
        return
    found = rates_of(selection, fields)
    rows = [(*group, *figures) for group, _, *figures in found]
    click.echo(_FORMS[form]([*names, "sluices", "tokens", "per_million", "low", "high"], rows))
    if form == "table" and (few := sum(rate.documents < FEW_DOCUMENTS for rate in found)):
        click.echo(
            f"Note: {few:,} of {len(found):,} rows rest on under {FEW_DOCUMENTS} documents. "
            "Their intervals may be too narrow for other documents of the kind.",
            err=True,
        )
