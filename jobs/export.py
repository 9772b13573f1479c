"""Define the command `sluice-miner export`."""

import click

from jobs.options.command import Command, bundle, force_option, names_option
from jobs.options.selecting import as_mined_option, files_of_run, filter_options, open_study
from miner.errors import MinerError
from miner.io.locations import Location
from miner.io.outputs import Guard
from miner.study.brat import write_brat
from miner.study.export import write_csv, write_jsonl
from miner.study.latex import write_latex
from miner.study.sampling import Sampling
from miner.study.selection import Filters, Selection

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
@click.option("--output", "-o", required=True, metavar="PATH", help="A file; for brat, a folder.")
@click.option("--rejected", is_flag=True, help="Instead, the WH-phrases that were not taken for sluices.")
@as_mined_option
@filter_options
@_sampling_options
@click.option("--brief", is_flag=True, help="In a CSV, only the columns that a reviewer needs.")
@click.option("--delimiter", default=",", type=click.Choice([",", ";"]), help="Excel wants ; in some countries.")
@force_option
def export(
    folder: str,
    form: str,
    output: str,
    rejected: bool,
    as_mined: bool,
    filters: Filters,
    sampling: Sampling,
    brief: bool,
    delimiter: str,
    force: bool,
) -> None:
    """Write the sluices in DIR for a spreadsheet, a script, a paper or brat. A filter may be given several times.

    \b
    $ sluice-miner export out --to csv --output why.csv --wh-type why --sample 100 --stratify year
    Wrote 100 sluices to why.csv
    """
    if brief and form != "csv":
        raise MinerError("--brief is for --to csv: leave it out.")
    if rejected and form not in ("csv", "jsonl"):
        raise MinerError("--rejected is for review: give --to csv or --to jsonl.")
    study = open_study([folder], as_mined, with_copies=not sampling.sample)
    (run,) = study.runs
    sluices = run.with_text(sampling.draw(Selection(study, filters, rejected)))
    target, guard = Location.of(output), Guard(files_of_run(Location.of(folder)), force)
    if form == "brat":
        write_brat(sluices, target, guard)
    elif form == "csv":
        write_csv(sluices, guard.output(target, form), delimiter, brief, sorted(study.own_columns))
    else:
        write = write_jsonl if form == "jsonl" else write_latex
        write(sluices, guard.output(target, form))
    click.echo(f"Wrote {len(sluices):,} {'rejected phrases' if rejected else 'sluices'} to {target}")
    reviewed = run.corrections.by_id
    if sampling.sample and (judged := sum(sluice_id in reviewed for sluice_id in sluices["sluice_id"].to_pylist())):
        click.echo(f"Note: {judged:,} of them are reviewed already. A larger --sample adds others.", err=True)
