"""Every command is built from these classes and helpers."""

import functools
import math
import warnings
from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any

import click

from jobs.runtime import command_line
from miner.errors import MinerError, StoppedError

Function = Callable[..., None]

force_option = click.option("--force", is_flag=True, help="Replace a file that is not our own untouched output.")


class Probability(click.FloatRange):
    """Accept a number from 0 to 1. click's own range lets `nan` through."""

    def __init__(self) -> None:
        super().__init__(0, 1)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return self.fail(f"{value} is not a number from 0 to 1.", param, ctx) if math.isnan(number) else number


class Command(click.Command):
    """A Command shows errors and warnings without a stack trace. It exits with 2 if nothing was started, else 1."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        command_line.remember(ctx, args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *place: click.echo(f"Warning: {message}", err=True)
                return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (MinerError, OSError) as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(1 if isinstance(error, StoppedError | OSError) else 2)


def bundle(name: str, kind: type, *options: Callable[[Function], Function]) -> Callable[[Function], Function]:
    """Add options to a command, which receives them as one dataclass with a field for each."""

    def decorate(function: Function) -> Function:
        @functools.wraps(function)
        def command(**given: Any) -> None:
            values = {field.name: given.pop(field.name) for field in fields(kind)}
            function(**given, **{name: kind(**values)})

        for option in reversed(options):
            command = option(command)  # type: ignore[assignment]
        return command

    return decorate


def names_in(typed: Iterable[str]) -> list[str]:
    """Return the distinct names in the order given, whether or not commas separate them."""
    return list(dict.fromkeys(name.strip() for text in typed for name in text.split(",") if name.strip()))


def names_option(flag: str, name: str, spell: Callable[[str], str], help: str) -> Callable[[Function], Function]:
    """Return an option that takes several names, with commas or by repeating it."""

    def split(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted(set(map(spell, names_in(values)))))

    return click.option(flag, name, multiple=True, metavar="NAME", callback=split, help=help)
