"""The filters that `rates`, `report` and `export` share."""

import click

from jobs.options.command import bundle, names_option
from miner.io.locations import Location
from miner.reports.fields import Fields
from miner.reports.selection import Filters, Selection
from miner.syntax.documents import source_name

_SHARE = click.FloatRange(0, 1)

filter_options = bundle(
    "filters",
    Filters,
    names_option("--wh-type", "wh_type", str.lower, "Such as why,who or 'how many'."),
    names_option("--governor", "governor", str.lower, "Lemmas, such as know,say."),
    names_option("--kind", "kind", str.lower, "embedded or root."),
    names_option("--construction", "construction", str.lower, "merger or sprouting."),
    names_option("--preposition", "preposition", str.lower, "pied-piped, swiped, stranded or none."),
    names_option("--source", "source", source_name, "Such as afp,apw."),
    names_option("--year", "year", str, "Such as 1998 or 1990..1999."),
    click.option("--where", multiple=True, metavar="FIELD=VALUE", help="Any column or field, as in genre=talk,news."),
    click.option("--min-probability", type=_SHARE, metavar="P", help="Only the hits this likely to be sluices."),
    click.option("--min-confidence", type=_SHARE, metavar="P", help="Of the antecedent."),
    click.option("--max-confidence", type=_SHARE, metavar="P"),
    click.option("--search", metavar="TEXT", help="In the sentence or its context, whatever the case and spacing."),
)


def selection_in(folder: str, filters: Filters) -> Selection:
    fields = Fields(Location.of(folder))
    fields.run.warn_if_incomplete("resolve")
    return Selection(fields, filters)
