"""Define the filter options of `rates`, `report` and `export`, and open the run that they study."""

from collections.abc import Sequence

import click

from jobs.options.command import Probability, bundle, names_option
from jobs.runtime.plan import read_plan
from miner.errors import MinerError
from miner.io.locations import Location
from miner.runs import tables
from miner.study.selection import Filters, Selection
from miner.study.study import Study
from miner.study.view import RunView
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
    click.option("--where", multiple=True, metavar="FIELD=VALUE", help="As in genre=talk,news. Or FIELD~REGEX."),
    click.option("--min-probability", type=Probability(), metavar="P", help="Only the hits this likely to be sluices."),
    click.option("--min-confidence", type=Probability(), metavar="P", help="Of the antecedent."),
    click.option("--max-confidence", type=Probability(), metavar="P"),
    click.option("--search", metavar="TEXT", help="Whole words in the sentence or its context; * is any letters."),
)


as_mined_option = click.option("--as-mined", is_flag=True, help="Without the reviews that were applied to the run.")


def open_study(folders: Sequence[str], as_mined: bool, with_copies: bool = False, apart: bool = False) -> Study:
    """Open runs, and say what they leave out and how much is reviewed. Unless `apart`, a text counts in one only."""
    runs: list[RunView] = []
    for folder in map(Location.of, folders):
        if folder in [run.root for run in runs]:
            raise MinerError(f"{folder} is given twice: give it once.")
        if len(folders) > 1 and not tables.all_have_column(tables.parts(folder / "documents"), "words"):
            raise MinerError(f"The run in {folder} is too old to be counted with others: mine it again.")
        runs.append(run := RunView(folder, with_copies, as_mined, () if apart else runs))
        label = f"Note on {folder}:" if len(folders) > 1 else "Note:"
        if run.copies:
            click.echo(f"{label} {run.copies}", err=True)
        if run.corrections:
            click.echo(f"{label} {run.corrections.describe(len(run.hits))} --as-mined leaves them out.", err=True)
    return Study(*runs)


def warn_if_no_word_counts(selection: Selection) -> None:
    if not selection.study.has_word_counts:
        click.echo(
            "Warning: This run is too old to have counted words or told copies apart. Its tokens stand in for words, "
            "and in parsed input they include punctuation. Mine again before you compare its rates with others.",
            err=True,
        )


def files_of_run(root: Location) -> list[Location]:
    """Return the files that no output may replace: a run's tables, records, reviews and state, and its inputs."""
    folders = [Folder(root, job) for job in tables.JOBS]
    plans = filter(None, map(read_plan, folders))
    records = [root / f"{tables.MINE}.json", *(folder.record for folder in folders)]
    return [
        *records,
        *(part for name in tables.SCHEMAS for part in tables.parts(root / name)),
        *(file for name in (tables.STATE, "reviews") for file, _ in (root / name).files(recursive=True)),
        *(Location(path) for plan in plans for path in [*plan.names.values(), *plan.other_inputs]),
    ]
