"""sluice-miner train"""

import click

from jobs.options import Command
from miner.evaluation.examples import Framing, join_shards, make_examples
from miner.evaluation.records import read_records
from miner.files import Location
from miner.models import store, training


@click.command(cls=Command)
@click.argument("labelled", nargs=-1, required=True, metavar="LABELLED...")
@click.option("--model", "kind", required=True, type=click.Choice(training.KINDS))
@click.option("--output", "-o", required=True, metavar="PATH", help="The model file to write.")
@click.option("--shards", multiple=True, required=True, help="A parsed corpus with a document for each record's id.")
def train(labelled: tuple[str, ...], kind: str, output: str, shards: tuple[str, ...]) -> None:
    """Train a model on labelled records.

    \b
    $ sluice-miner train labels.jsonl --shards parsed/ --model hillclimb --output my.json
    """
    examples = make_examples(join_shards(read_records(labelled), shards), Framing(pad=True, vary=True))
    Location.of(output).write(store.dumps(training.train(training.Recipe(kind), examples)))
    click.echo(f"Trained {kind} on {len(examples):,} examples: {output}")
