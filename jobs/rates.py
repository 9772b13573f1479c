"""Define the command `sluice-miner rates`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import click

from jobs.options.command import Command, bundle, force_option, names_in
from jobs.options.selecting import as_mined_option, files_of_run, filter_options, open_study, warn_if_no_word_counts
from miner.errors import MinerError
from miner.io.locations import Location
from miner.io.outputs import Guard
from miner.io.spreadsheets import normalize_name
from miner.study import printing
from miner.study.fields import RUN
from miner.study.figure import as_svg
from miner.study.paper import PaperTable, overt_table, rates_table
from miner.study.selection import Filters, Selection

_FORMATTERS: dict[str, Callable[[PaperTable], str]] = {
    "table": lambda table: printing.as_text(table.header, table.rows),
    "csv": lambda table: printing.as_csv(table.header, table.rows),
    "latex": lambda table: printing.as_latex(table.header, table.rows),
    "svg": lambda table: as_svg(table.names, table.groups, table.figures, table.title, "ratio" in table.columns),
}


@dataclass(frozen=True)
class _Comparison:
    against_overt: bool
    corrected: bool
    baseline: str | None
    as_mined: bool


_comparison_options = bundle(
    "comparison",
    _Comparison,
    click.option("--against-overt", is_flag=True, help="Instead, the share of embedded questions that are sluiced."),
    click.option("--corrected", is_flag=True, help="Add an estimate of the true rate, from the run's reviews."),
    click.option("--baseline", metavar="VALUE", help="Add each row's ratio to the row with this value in --by."),
    as_mined_option,
)


@click.command(cls=Command)
@click.argument("folder", metavar="DIR")
@click.argument("more", nargs=-1, metavar="[--by FIELD...]")
@click.option("--by", multiple=True, metavar="FIELD...", help="Columns or metadata, such as genre, year or wh_type.")
@click.option("--to", "form", default="table", type=click.Choice(list(_FORMATTERS), False))
@click.option("--output", "-o", metavar="FILE", help="Write to this file instead of printing.")
@_comparison_options
@filter_options
@force_option
def rates(
    folder: str,
    more: tuple[str, ...],
    by: tuple[str, ...],
    form: str,
    output: str | None,
    comparison: _Comparison,
    filters: Filters,
    force: bool,
) -> None:
    """Print the sluices per million words in DIR, with 95% intervals that allow for clustering in documents.

    Several folders are counted as one corpus, or each by itself with `--by run`.

    \b
    $ sluice-miner rates out --by genre --preposition swiped
    genre  sluices  words  per_million      low      high  tokens   share
    news         0    265          0.0      0.0  13,841.6     317  (none)
    talk         4    252     15,873.0  3,938.7  42,241.2     252    1.00
    """
    if comparison.corrected and (comparison.as_mined or comparison.against_overt):
        raise MinerError("--corrected goes with neither --as-mined nor --against-overt: leave one out.")
    folders, names = _folders_and_fields(folder, more, by)
    study = open_study(folders, comparison.as_mined, apart=RUN in map(normalize_name, names))
    selection = Selection(study, filters)
    if comparison.against_overt:
        table = overt_table(selection, names, comparison.baseline)
    else:
        warn_if_no_word_counts(selection)
        table = rates_table(selection, names, comparison.baseline, comparison.corrected)
    if output:
        guard = Guard([file for run in study.runs for file in files_of_run(run.root)], force)
        guard.output(Location.of(output), f"rates {form}").write(f"{_FORMATTERS[form](table)}\n".encode())
    click.echo(f"Wrote {Location.of(output)}" if output else _FORMATTERS[form](table))
    if form == "table" and table.caveat:
        click.echo(f"Note: {table.caveat}", err=True)


def _folders_and_fields(folder: str, more: Sequence[str], by: Sequence[str]) -> tuple[list[str], list[str]]:
    """Tell further folders from further fields, since click gives `--by` only the first word after it."""
    folders = [word for word in more if (Location.of(word) / "sluices").exists()]
    fields = [word for word in more if word not in folders]
    if fields and not by:
        raise MinerError(f"{fields[0]} is no run's folder. If you mean fields, write: --by {' '.join(fields)}")
    return [folder, *folders], names_in([*by, *fields])
