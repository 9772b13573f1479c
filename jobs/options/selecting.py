"""Define the filter options of `rates`, `report` and `export`, and open the run that they study."""

import click

from jobs.options.command import Probability, bundle, names_option
from jobs.runtime.plan import read_plan
from miner.io.locations import Location
from miner.runs import tables
from miner.study.fields import Study
from miner.study.selection import Filters, Selection
from miner.syntax.documents import source_name
from udfs.layout import Folder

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
    click.option("--min-probability", type=Probability(), metavar="P", help="Only the hits this likely to be sluices."),
    click.option("--min-confidence", type=Probability(), metavar="P", help="Of the antecedent."),
    click.option("--max-confidence", type=Probability(), metavar="P"),
    click.option("--search", metavar="TEXT", help="In the sentence or its context, whatever the case and spacing."),
)


def load_selection(folder: str, filters: Filters, with_copies: bool = False) -> Selection:
    """Return the sluices that pass the filters, and say how many copies of documents are left out."""
    study = Study(Location.of(folder), with_copies)
    if study.copies:
        click.echo(f"Note: {study.copies}", err=True)
    return Selection(study, filters)


def warn_if_no_word_counts(selection: Selection) -> None:
    if not selection.study.has_word_counts:
        click.echo(
            "Warning: This run is too old to have counted words or told copies apart. Its tokens stand in for words, "
            "and in parsed input they include punctuation. Mine again before you compare its rates with others.",
            err=True,
        )


def files_of_run(root: Location) -> list[Location]:
    """Return the files that no output may replace: a run's tables, records and state, and its inputs."""
    folders = [Folder(root, job) for job in tables.JOBS]
    plans = filter(None, map(read_plan, folders))
    records = [root / f"{tables.MINE}.json", *(folder.record for folder in folders)]
    return [
        *records,
        *(part for name in tables.SCHEMAS for part in tables.parts(root / name)),
        *(file for file, _ in (root / tables.STATE).files(recursive=True)),
        *(Location(path) for plan in plans for path in [*plan.names.values(), *plan.other_inputs]),
    ]
