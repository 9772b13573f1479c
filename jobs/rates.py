"""sluice-miner rates"""

from collections.abc import Sequence

import click

from jobs.options.command import Command, names_in
from jobs.options.selecting import filter_options, selection_in, warn_without_words
from miner.errors import MinerError
from miner.study import printing
from miner.study.overt import Sluiced, sluiced_shares
from miner.study.rates import FEW_DOCUMENTS, Rate
from miner.study.rates import rates as rates_of
from miner.study.selection import Filters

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
    """Print the sluices per million words in DIR, with 95% intervals that allow for clustering in documents.

    \b
    $ sluice-miner rates out --by genre --preposition swiped
    genre  sluices  words  per_million      low      high  tokens
    news         0    265          0.0      0.0  13,841.6     317
    talk         4    252     15,873.0  3,938.7  42,241.2     252
    """
    if more and not by:
        raise MinerError(f"Give one folder, and then the fields: --by {' '.join(more)}")
    selection, names = selection_in(folder, filters), names_in([*by, *more])
    fields = list(map(selection.fields.named, names))
    if against_overt:
        _print(sluiced_shares(selection, fields), names, ("sluices", "overt", "share", "low", "high"), form)
        return
    warn_without_words(selection)
    found = rates_of(selection, fields)
    _print(found, names, ("sluices", "words", "per_million", "low", "high", "tokens"), form)
    if form == "table" and (few := sum(rate.documents < FEW_DOCUMENTS for rate in found)):
        click.echo(
            f"Note: {few:,} of {len(found):,} rows rest on under {FEW_DOCUMENTS} documents. "
            "Their intervals may be too narrow for other documents of the kind.",
            err=True,
        )


def _print(found: Sequence[Rate | Sluiced], names: Sequence[str], figures: Sequence[str], form: str) -> None:
    rows = [[*own.group, *(getattr(own, figure) for figure in figures)] for own in found]
    click.echo(_FORMS[form]([*names, *figures], rows))
