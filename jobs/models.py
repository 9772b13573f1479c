"""Define the command `sluice-miner models`."""

from collections.abc import Callable
from functools import partial

import click

from jobs.options.command import Command
from miner.models import model_files
from miner.parsing import parsers, spacy_parser

# Each model has a function that says whether it is installed, and one that downloads it.
_MODELS: dict[str, tuple[Callable[[], bool], Callable[[], None]]] = {
    **{name: (parser.installed, parser.download) for name, parser in parsers.PARSERS.items()},
    "vectors": (
        partial(spacy_parser.installed, spacy_parser.VECTORS),
        partial(spacy_parser.download, spacy_parser.VECTORS),
    ),
}


@click.command(cls=Command)
@click.option("--download", type=click.Choice([*_MODELS]), help="Get this model, unless it is installed.")
def models(download: str | None) -> None:
    """List the parsers' models and the taggers' vectors, or download one. Jobs never download.

    \b
    $ sluice-miner models --download spacy
    stanza: not installed
    spacy: installed
    """
    for name, (is_installed, fetch) in _MODELS.items():
        if name == download and not is_installed():
            fetch()
        click.echo(f"{name}: {'installed' if is_installed() else 'not installed'}")
    click.echo(f"Bundled antecedent models: {', '.join(model_files.BUNDLED)}. The default is {model_files.DEFAULT}.")
