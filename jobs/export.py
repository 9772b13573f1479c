"""sluice-miner export"""

import click

from jobs.options.command import Command, bundle, names_option
from jobs.options.selecting import filter_options, selection_in
from miner.errors import MinerError
from miner.io.locations import Location
from miner.reports.brat import write_brat
from miner.reports.export import write_csv, write_jsonl
from miner.reports.latex import write_latex
from miner.reports.sampling import Sampling
from miner.reports.selection import Filters
from miner.reports.sheets import protect_verdicts

_sampling_options = bundle(
    "sampling",
    Sampling,
    click.option("--sample", type=click.IntRange(1), metavar="N", help="A random N of those that pass."),
    names_option("--stratify", "stratify", str, "Sample each value of these fields equally."),
    click.option("--seed", default=0, show_default=True),
)


@click.command(cls=Command)
@click.argument("folder", metavar="DIR")
@click.option("--to", "form", required=True, type=click.Choice(["csv", "jsonl", "latex", "brat"], False))
@click.option("--output", "-o", required=True, metavar="PATH", help="A file; for brat, a new folder.")
@filter_options
@_sampling_options
@click.option("--brief", is_flag=True, help="In a CSV, only the columns that a reviewer needs.")
@click.option("--delimiter", default=",", type=click.Choice([",", ";"]), help="Excel wants ; in some countries.")
def export(
    folder: str, form: str, output: str, filters: Filters, sampling: Sampling, brief: bool, delimiter: str
) -> None:
    """Write the sluices in DIR for a spreadsheet, a script, a paper or brat. A filter may be given several times.

    \b
    $ sluice-miner export out --to csv --output why.csv --wh-type why --sample 100 --stratify year
    Wrote 100 sluices to why.csv
    """
    if brief and form != "csv":
        raise MinerError("--brief is for --to csv: leave it out.")
    sluices, target = sampling.of(selection_in(folder, filters)), Location.of(output)
    (target / "annotation.conf" if form == "brat" else target).check_writable()
    protect_verdicts(target)
    if form == "csv":
        write_csv(sluices, target, delimiter, brief)
    else:
        {"jsonl": write_jsonl, "latex": write_latex, "brat": write_brat}[form](sluices, target)
    click.echo(f"Wrote {len(sluices):,} sluices to {target}")
