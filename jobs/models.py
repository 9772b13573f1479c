"""sluice-miner models"""

import importlib.util

import click

from jobs.options import Command
from miner.parsing import catalog


@click.command(cls=Command)
@click.option("--download", type=click.Choice(["spacy"]))
def models(download: str | None) -> None:
    """List the parsers' models, or download one.

    \b
    $ sluice-miner models --download spacy
    """
    if download and not importlib.util.find_spec(catalog.SPACY_MODEL):
        catalog.download_spacy(catalog.SPACY_MODEL)
    click.echo(f"spacy: {'installed' if importlib.util.find_spec(catalog.SPACY_MODEL) else 'missing'}")
