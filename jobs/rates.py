"""Define the command `sluice-miner rates`."""

from collections.abc import Sequence

import click

from jobs.options.command import Command, names_in
from jobs.options.selecting import filter_options, load_selection, warn_if_no_word_counts
from miner.errors import MinerError
from miner.study import printing
from miner.study.overt import SluicedShare, sluiced_shares
from miner.study.rates import FEW_DOCUMENTS, Rate, compute_rates
from miner.study.selection import Filters

_FORMATTERS = {"table": printing.as_text, "csv": printing.as_csv, "latex": printing.as_latex}


@click.command(cls=Command)
@click.argument("folder", metavar="DIR")
@click.argument("more", nargs=-1, metavar="[--by FIELD...]")
@click.option("--by", multiple=True, metavar="FIELD...", help="Columns or metadata, such as genre, year or wh_type.")
@click.option("--to", "form", default="table", type=click.Choice(list(_FORMATTERS), False))
@click.option("--against-overt", is_flag=True, help="Instead, the share of embedded questions that are sluiced.")
@filter_options
def rates(
    folder: str, more: tuple[str, ...], by: tuple[str, ...], form: str, against_overt: bool, filters: Filters
) -> None:
    """Print the sluices per million words in DIR, with 95% intervals that allow for clustering in documents.

    \b
    $ sluice-miner rates out --by genre --preposition swiped
    genre  sluices  words  per_million      low      high  tokens
    news         0    265          0.0      0.0  13,841.6     317
    talk         4    252     15,873.0  3,938.7  42,241.2     252
    """
    if more and not by:
        raise MinerError(f"Give one folder, and then the fields: --by {' '.join(more)}")
    selection, names = load_selection(folder, filters), names_in([*by, *more])
    fields = list(map(selection.study.field, names))
    if against_overt:
        _print_table(sluiced_shares(selection, fields), names, ("sluices", "overt", "share", "low", "high"), form)
        return
    warn_if_no_word_counts(selection)
    rows = compute_rates(selection, fields)
    _print_table(rows, names, ("sluices", "words", "per_million", "low", "high", "tokens"), form)
    if form == "table" and (unreliable := sum(rate.documents < FEW_DOCUMENTS for rate in rows)):
        click.echo(
            f"Note: {unreliable:,} of {len(rows):,} rows rest on under {FEW_DOCUMENTS} documents. "
            "Their intervals may be too narrow for other documents of the kind.",
            err=True,
        )


def _print_table(rows: Sequence[Rate | SluicedShare], names: Sequence[str], figures: Sequence[str], form: str) -> None:
    cells = [[*row.group, *(getattr(row, figure) for figure in figures)] for row in rows]
    click.echo(_FORMATTERS[form]([*names, *figures], cells))
