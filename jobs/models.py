"""sluice-miner models"""

import click

from jobs.options import Command
from miner.models import store
from miner.parsing import catalog


@click.command(cls=Command)
@click.option("--download", type=click.Choice([*catalog.PARSERS]), help="Get this model, unless it is installed.")
def models(download: str | None) -> None:
    """List the parsers' English models, or download one. Jobs never download: do this on every machine.

    \b
    $ sluice-miner models --download spacy
    stanza: not installed
    spacy: installed
    """
    if download and not catalog.PARSERS[download].installed():
        catalog.PARSERS[download].download()
    for name, parser in catalog.PARSERS.items():
        click.echo(f"{name}: {'installed' if parser.installed() else 'not installed'}")
    click.echo(f"Bundled antecedent models: {', '.join(store.BUNDLED)}. The default is {store.DEFAULT}.")
