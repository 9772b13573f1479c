"""sluice-miner train"""

from dataclasses import replace

import click

from jobs.labelled import Material, Tuning, material_options, tuning_options
from jobs.options import Command
from miner.files import Location
from miner.labels.examples import training_examples
from miner.models import store
from miner.training import kinds


@click.command(cls=Command)
@material_options
@click.option("--model", "kind", required=True, type=click.Choice(kinds.KINDS))
@click.option("--output", "-o", required=True, metavar="PATH", help="The model file to write.")
@click.option("--candidates", type=click.Choice(["given", "parsed"]), help="Default: both, where records have both.")
@tuning_options
def train(material: Material, kind: str, output: str, candidates: str | None, tuning: Tuning) -> None:
    """Train a model on labelled records.

    It learns from the parser's analysis of each record and, with --shards, from the corpus's too, so it serves both.

    \b
    $ sluice-miner train labels.jsonl --model hillclimb --output mine.json
    Trained hillclimb on 1,736 records: mine.json
    """
    target = Location.of(output)
    checkpoint = target.parent / f"{target.name}.checkpoint"
    recipe = replace(tuning.recipe(kind), checkpoint=checkpoint)
    target.check_writable()
    records = material.records()
    analyses = [material.parsed(records), *([material.joined(records)] if material.shards else [])]
    examples = training_examples(analyses, candidates, recipe.seed)
    target.write(store.dumps(kinds.train(recipe, examples)))
    checkpoint.remove()
    click.echo(f"Trained {kind} on {sum(bool(record.gold) for record in records):,} records: {output}")
