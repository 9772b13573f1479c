"""These are the options for reading and mining a corpus."""

import click

from jobs.options.command import bundle, names_option
from jobs.options.resolving import model_option, parser_option, probability_option, radius_option
from jobs.runtime.pipeline import Counting, Scoring
from jobs.runtime.run import RunOptions
from miner.errors import MinerError
from miner.formats.base import ReadOptions
from miner.formats.registry import FORMATS
from miner.formats.side_table import SideTable
from miner.io.dates import ORDERS
from miner.syntax.documents import source_name


def _side_table(context: click.Context, option: click.Parameter, path: str | None) -> SideTable | None:
    try:
        return SideTable.read(path) if path else None
    except MinerError as error:
        raise click.BadParameter(str(error)) from error


run_options = bundle(
    "options",
    RunOptions,
    click.argument("inputs", nargs=-1, required=True, metavar="INPUT..."),
    click.option("--output", "-o", required=True, metavar="DIR", help="Folder or URI for the tables."),
    click.option("--master", metavar="URL", help="Spark master. Default: spark-submit's, else all local cores."),
    click.option("--limit", type=click.IntRange(1), metavar="N", help="A trial on the first N documents."),
    click.option("--force", is_flag=True, help="Start again, replacing this job's tables and JOB.json in DIR."),
    click.option("--strict", is_flag=True, help="Exit with status 1 if anything is skipped."),
    click.option("--verbose", "-v", is_flag=True, help="Show Spark's own logs."),
)

reading_options = bundle(
    "reading",
    ReadOptions,
    click.option(
        "--format", default="auto", type=click.Choice(["auto", *sorted(FORMATS)]), help="Default: by content."
    ),
    parser_option,
    click.option("--gpu", is_flag=True, help="Parse on a GPU."),
    click.option("--id-field", default="id", show_default=True, help="In JSON Lines, Parquet and CSV."),
    click.option("--text-field", default="text", show_default=True, help="In JSON Lines, Parquet and CSV."),
    click.option(
        "--group-field", metavar="NAME", help="Records with the same value are one conversation. Also: file, record."
    ),
    click.option("--speaker-field", default="speaker", show_default=True, metavar="NAME", help="In the same formats."),
    click.option(
        "--metadata",
        metavar="FILE",
        callback=_side_table,
        help="A table with more fields, by doc_id or file name.",
    ),
    click.option("--date-order", type=click.Choice(ORDERS), help="How to read a date such as 01/02/1998."),
    click.option("--no-prefilter", "prefilter", flag_value=False, default=True, help="Parse every sentence."),
    names_option("--include-source", "include_sources", source_name, "Read only these sources, such as afp,apw."),
    names_option("--exclude-source", "exclude_sources", source_name, "Leave out these sources, such as nyt."),
    names_option("--include-type", "include_types", str.lower, "Read only these document types, such as story."),
    names_option("--exclude-type", "exclude_types", str.lower, "Leave out these document types, such as advis,other."),
)


counting_options = bundle(
    "counting",
    Counting,
    click.option("--min-count", default=1, type=click.IntRange(1), show_default=True, help="Drop rarer pairs."),
    click.option("--count-repeats-once", is_flag=True, help="Count a sentence once, however often it was re-sent."),
)

scoring_options = bundle(
    "scoring",
    Scoring,
    model_option,
    click.option("--pmi", metavar="DIR", help="Output of `pmi` or `mine`, whose PMI table to score with."),
    radius_option,
    probability_option,
    click.option("--show", default=0, type=click.IntRange(0), metavar="N", help="Print N of the sluices at the end."),
)
