"""Options and error handling that the commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from jobs.run import Run
from miner.errors import MinerError, StoppedError
from miner.models import store
from miner.parsing.catalog import PARSERS
from miner.reading.batch import source_name
from miner.reading.formats import Reading
from miner.reading.sniffing import FORMATS
from miner.sluices.window import RADIUS

Function = Callable[..., None]


class Command(click.Command):
    """Shows our errors without a stack trace. The exit status is 2 if nothing was started, else 1."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (MinerError, OSError) as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(1 if isinstance(error, StoppedError | OSError) else 2)


def bundle(name: str, kind: type, *options: Callable[[Function], Function]) -> Callable[[Function], Function]:
    """Add options to a command, which receives them as one object."""

    def decorate(function: Function) -> Function:
        @functools.wraps(function)
        def command(**given: Any) -> None:
            own = {param.name: given.pop(param.name) for param in params}
            function(**given, **{name: kind(**own)})

        for option in reversed(options):
            command = option(command)  # type: ignore[assignment]
        params = command.__click_params__[-len(options) :]  # type: ignore[attr-defined]
        return command

    return decorate


def names_option(flag: str, name: str, spell: Callable[[str], str], help: str) -> Callable[[Function], Function]:
    """An option that takes several names, with commas or by repeating it."""

    def split(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted({spell(part.strip()) for value in values for part in value.split(",") if part.strip()}))

    return click.option(flag, name, multiple=True, metavar="NAME", callback=split, help=help)


parser_option = click.option(
    "--parser",
    default="auto",
    type=click.Choice(["auto", *PARSERS]),
    help="For text without syntax. auto: stanza if its models are installed, else spaCy.",
)
model_option = click.option(
    "--model", default=store.DEFAULT, show_default=True, help=f"A model file, or {', '.join(store.BUNDLED)}."
)
radius_option = click.option(
    "--radius", default=RADIUS, type=click.IntRange(0, 20), show_default=True, help="Sentences on each side."
)

run_options = bundle(
    "run",
    Run,
    click.argument("inputs", nargs=-1, required=True, metavar="INPUT..."),
    click.option("--output", "-o", required=True, metavar="DIR", help="Folder or URI for the tables."),
    click.option("--master", metavar="URL", help="Spark master. Default: spark-submit's, else all local cores."),
    click.option("--limit", type=click.IntRange(1), metavar="N", help="A trial on the first N documents."),
    click.option("--force", is_flag=True, help="Delete this job's earlier output in DIR and start again."),
    click.option("--strict", is_flag=True, help="Exit with status 1 if anything is skipped."),
    click.option("--verbose", "-v", is_flag=True, help="Show Spark's own logs."),
)

reading_options = bundle(
    "reading",
    Reading,
    click.option("--format", default="auto", type=click.Choice(["auto", *FORMATS]), help="Default: by content."),
    parser_option,
    click.option("--gpu", is_flag=True, help="Parse on a GPU."),
    click.option("--id-field", default="id", show_default=True, help="In JSON Lines and Parquet."),
    click.option("--text-field", default="text", show_default=True, help="In JSON Lines and Parquet."),
    click.option("--no-prefilter", "prefilter", flag_value=False, default=True, help="Parse every sentence."),
    names_option("--include-source", "include_sources", source_name, "Read only these sources, such as afp,apw."),
    names_option("--exclude-source", "exclude_sources", source_name, "Leave out these sources, such as nyt."),
    names_option("--include-type", "include_types", str.lower, "Read only these document types, such as story."),
    names_option("--exclude-type", "exclude_types", str.lower, "Leave out these document types, such as advis,other."),
)
