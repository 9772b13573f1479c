"""sluice-miner export"""

import click

from jobs.options.command import Command, bundle, names_option, stored_probability_option
from miner.detection.phrases import WH_TYPES
from miner.io.locations import Location
from miner.reports.brat import write_brat
from miner.reports.export import write_csv, write_jsonl
from miner.reports.selection import STRATA, Selection, read_sluices
from miner.syntax.documents import source_name

_selection_options = bundle(
    "selection",
    Selection,
    click.option("--wh-type", multiple=True, type=click.Choice(WH_TYPES)),
    names_option("--governor", "governor", str.lower, "Lemmas, such as know,say."),
    click.option("--kind", multiple=True, type=click.Choice(["embedded", "root"])),
    names_option("--source", "source", source_name, "Such as afp,apw."),
    click.option("--year", multiple=True, type=int),
    stored_probability_option,
    click.option("--min-confidence", type=click.FloatRange(0, 1)),
    click.option("--max-confidence", type=click.FloatRange(0, 1)),
    click.option("--search", metavar="TEXT", help="In the sentence or its context, whatever the case and spacing."),
    click.option("--sample", type=click.IntRange(1), metavar="N", help="A random N of those that pass."),
    click.option("--stratify", multiple=True, type=click.Choice(STRATA), help="Sample each value equally."),
    click.option("--seed", default=0, show_default=True),
)


@click.command(cls=Command)
@click.argument("folder", metavar="DIR")
@click.option("--to", "form", required=True, type=click.Choice(["csv", "jsonl", "brat"]))
@click.option("--output", "-o", required=True, metavar="PATH", help="A file; for brat, a new folder.")
@_selection_options
@click.option("--delimiter", default=",", type=click.Choice([",", ";"]), help="Excel wants ; in some countries.")
def export(folder: str, form: str, output: str, selection: Selection, delimiter: str) -> None:
    """Write the sluices in DIR for a spreadsheet, a script or brat. A filter may be given several times.

    \b
    $ sluice-miner export out --to csv --output why.csv --wh-type why --sample 100 --stratify year
    Wrote 100 sluices to why.csv
    """
    sluices, target = selection.of(read_sluices(Location.of(folder))), Location.of(output)
    (target / "annotation.conf" if form == "brat" else target).check_writable()
    if form == "brat":
        write_brat(sluices, target)
    elif form == "csv":
        write_csv(sluices, target, delimiter)
    else:
        write_jsonl(sluices, target)
    click.echo(f"Wrote {len(sluices):,} sluices to {target}")
