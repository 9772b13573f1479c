"""Define the command `sluice-miner train`."""

from dataclasses import replace

import click

from jobs.options.command import Command, force_option
from jobs.options.training import LabelledData, TrainingOptions, data_options, training_options
from miner.errors import MinerError
from miner.io.locations import Location
from miner.io.outputs import Guard, files_in
from miner.models import model_files
from miner.models.kinds import KINDS
from miner.training.labels.examples import training_examples
from miner.training.labels.running_labels import files_of
from miner.training.model import train as train_model
from miner.training.recipe import is_checkpoint


@click.command(cls=Command)
@data_options
@click.option("--model", "kind", required=True, type=click.Choice(list(KINDS)))
@click.option("--output", "-o", required=True, metavar="PATH", help="The model file to write.")
@click.option("--candidates", type=click.Choice(["given", "parsed"]), help="Default: both, where records have both.")
@click.option(
    "--running-text",
    multiple=True,
    metavar="FILE",
    help="For fast and best: labels on documents, for all but the clause ranker. Repeat it for more files.",
)
@click.option("--questions", metavar="FILE", help="With those, for best: more sluices, each with its full questions.")
@training_options
@force_option
def train(
    data: LabelledData,
    kind: str,
    output: str,
    candidates: str | None,
    running_text: tuple[str, ...],
    questions: str | None,
    training: TrainingOptions,
    force: bool,
) -> None:
    """Train a model on labelled records.

    It learns from the parser's analysis of each record and, with --shards, from the corpus's too, so it serves both.

    \b
    $ sluice-miner train labels.jsonl --model hillclimb --output model.json
    Trained hillclimb on 1,736 records: model.json
    """
    if (running_text and kind not in ("fast", "best")) or (questions and not (running_text and kind == "best")):
        raise MinerError("--running-text is for fast and best, and --questions for best with --running-text.")
    guard = Guard([*data.files, *training.files, *files_of(running_text), *files_in([questions])], force)
    target = guard.output(Location.of(output), "model")
    checkpoint = target.location.parent / f"{target.location.name}.checkpoint"
    guard.check(checkpoint, is_checkpoint)
    recipe = replace(training.recipe(kind), checkpoint=checkpoint)
    records = data.records()
    if running_text:
        recipe = replace(recipe, running=data.running_text(running_text, questions))
    analyses = [data.from_parser(records)]
    if data.corpus:
        analyses.append(data.from_corpus(records))
    recipe = replace(recipe, reviewed=[analysis for analysis in analyses[0] if analysis.record.is_sluice is not None])
    examples = training_examples(analyses, candidates, recipe.seed)
    target.write(model_files.dumps(train_model(recipe, examples)))
    checkpoint.remove()
    with_antecedent = [record for record in records if record.gold]
    click.echo(f"Trained {kind} on {len(with_antecedent):,} records: {output}")
