"""Define the command `sluice-miner evaluate`."""

import json
from dataclasses import replace

import click

from jobs.options.command import Command, force_option
from jobs.options.training import LabelledData, TrainingOptions, data_options, training_options
from miner.antecedents.window import RADIUS, Span
from miner.errors import MinerError
from miner.formats.inputs import find_inputs
from miner.io.locations import Location
from miner.io.outputs import Guard
from miner.models import model_files
from miner.models.kinds import KINDS
from miner.parsing import parsers
from miner.pipeline.score import Scorer
from miner.training import measures
from miner.training.evaluation import Prediction, accuracy, cross_validate, paired_p, predict, summary
from miner.training.labels.examples import Example, WindowOptions, make_examples, training_examples
from miner.training.labels.running_labels import SUFFIX
from miner.training.recipe import Recipe

_TYPED = click.core.ParameterSource.COMMANDLINE


@click.command(cls=Command)
@data_options
@click.option("--running-text", metavar="FILE", help="Instead of records, score on these labels on documents.")
@click.option(
    "--model",
    default=model_files.DEFAULT,
    show_default=True,
    help="A model file or bundled name; with --folds, a kind to train.",
)
@click.option(
    "--candidates",
    default="parsed",
    type=click.Choice(["given", "parsed"]),
    help="Rank each record's own candidates, or ours (the default).",
)
@click.option("--radius", default=RADIUS, type=click.IntRange(0, 20), show_default=True, help="Sentences on each side.")
@click.option("--pad", is_flag=True, help="Fill each window to the radius with other records' sentences.")
@click.option("--detect", is_flag=True, help="Find the sluices too. A missed one scores 0.")
@click.option("--folds", type=click.IntRange(2), help="Cross-validate, in this many folds.")
@training_options
@click.option(
    "--predictions", "predictions_file", metavar="FILE", help="Write each record's chosen span here, as JSON Lines."
)
@force_option
def evaluate(
    data: LabelledData,
    running_text: str | None,
    model: str,
    candidates: str,
    radius: int,
    pad: bool,
    detect: bool,
    folds: int | None,
    training: TrainingOptions,
    predictions_file: str | None,
    force: bool,
) -> None:
    """Score a model on labelled records or running text, or cross-validate a kind of model.

    \b
    $ sluice-miner evaluate labels.jsonl --model hillclimb --candidates given --folds 10
    $ sluice-miner evaluate --running-text miner/bundled/constructions/dev.labels.jsonl
    """
    if running_text:
        click.echo(_on_running_text(running_text, model, data))
        return
    windows = WindowOptions(given=candidates == "given", radius=radius, pad=pad, detect=detect, seed=training.seed + 1)
    if windows.given and pad:
        raise MinerError("--pad adds sentences, which given candidates do not cover: use `--candidates parsed`.")
    if folds and model not in KINDS:
        raise MinerError(f"--folds trains a model of a kind: give --model one of {', '.join(KINDS)}.")
    if not folds and (training.without or training.per_type):
        raise MinerError("--without and --per-type affect training: add --folds, or give them to `train`.")
    guard = Guard([*data.files, *training.files, *model_files.files_of(model)], force)
    target = guard.output(Location.of(predictions_file), "predictions") if predictions_file else None
    recipe = training.recipe(model)
    trained = None if folds else model_files.load(model)
    records = data.records()
    analyses = data.from_corpus(records) if data.corpus else data.from_parser(records)
    tests = make_examples(analyses, windows)
    examples: list[Example] = []
    if trained:
        trained = trained.with_pmi(recipe.pmi) if training.pmi else trained
        predictions = [predict(trained, example) for example in tests]
    else:
        examples = training_examples([analyses], candidates, training.seed)
        predictions = cross_validate(recipe, examples, tests, folds or 0)
    if target:
        target.write("".join(map(_json_line, predictions)).encode())
    scored = [prediction for prediction in predictions if prediction.example.gold]
    click.echo(summary(scored, detect))
    if folds and (training.without or training.per_type):
        full_recipe = replace(recipe, groups=Recipe.groups, per_type=False)
        full = [p for p in cross_validate(full_recipe, examples, tests, folds) if p.example.gold]
        click.echo(f"The full model scores {accuracy(full):.1%}; paired t-test, p = {paired_p(scored, full):.3f}.")
    if not folds and model in model_files.TRAINED:
        click.echo("The bundled models have seen the public sluice data: on that, use --folds.", err=True)


def _on_running_text(labels: str, model: str, data: LabelledData) -> str:
    context = click.get_current_context()
    typed = [option for option in context.command.params if context.get_parameter_source(option.name or "") == _TYPED]
    unusable = [
        option.opts[0] for option in typed if option.name not in ("labelled", "running_text", "model", "parser")
    ]
    if unusable or data.labelled:
        raise MinerError(f"--running-text takes only --model and --parser: leave out {[*unusable, *data.labelled][0]}.")
    files = find_inputs([labels])
    if len(files) != 1:
        raise MinerError(f"{labels} is not one file: give --running-text a NAME{SUFFIX}.")
    scorer = Scorer(model_files.load(model))
    click.echo(f"Parser: {parsers.choose(data.parser)}", err=True)
    return measures.summary(measures.measure(files[0], data.parser, scorer))


def _json_line(prediction: Prediction) -> str:
    example, span = prediction.example, prediction.span
    fields: dict[str, int | None] = dict.fromkeys(Span._fields)
    if span and example.is_record_sentence(span.sentence):
        fields |= span._replace(sentence=span.sentence - example.shift)._asdict()
    return json.dumps({"id": example.record.id, **fields, "confidence": round(prediction.confidence, 4)}) + "\n"
