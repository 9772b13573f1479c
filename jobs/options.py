"""Options and error handling that the commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from jobs.run import Run
from miner.errors import MinerError
from miner.reading.batch import source_name
from miner.reading.formats import Reading

Function = Callable[..., None]


class Command(click.Command):
    """Shows our errors as one line, with exit status 2."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MinerError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)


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


def _names(flag: str, spell: Callable[[str], str], help: str) -> Callable[[Function], Function]:
    def split(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted({spell(name.strip()) for value in values for name in value.split(",") if name.strip()}))

    return click.option(
        flag, flag[2:].replace("-", "_") + "s", multiple=True, metavar="NAME", callback=split, help=help
    )


parser_option = click.option("--parser", default="spacy", help="For text without syntax.")

run_options = bundle(
    "run",
    Run,
    click.argument("inputs", nargs=-1, required=True, metavar="INPUT..."),
    click.option("--output", "-o", required=True, metavar="DIR", help="Folder or URI for the tables."),
    click.option("--master", metavar="URL", help="Spark master. Default: spark-submit's, else all local cores."),
    click.option("--force", is_flag=True, help="Delete this job's earlier output in DIR and start again."),
    click.option("--strict", is_flag=True, help="Exit with status 1 if anything is skipped."),
    click.option("--verbose", "-v", is_flag=True, help="Show Spark's own logs."),
)

reading_options = bundle(
    "reading",
    Reading,
    _names("--include-source", source_name, "Read only these sources, such as afp,apw."),
    _names("--exclude-source", source_name, "Leave out these sources, such as nyt."),
    _names("--include-type", str.lower, "Read only these document types, such as story."),
    _names("--exclude-type", str.lower, "Leave out these document types, such as advis,other."),
)
