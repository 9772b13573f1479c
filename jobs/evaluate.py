"""sluice-miner evaluate"""

import json
from dataclasses import replace

import click

from jobs.labelled import Material, Tuning, material_options, tuning_options
from jobs.options import Command, bundle, radius_option
from miner.errors import MinerError
from miner.evaluation.metrics import Outcome, paired_p, predict
from miner.evaluation.summary import summary
from miner.files import Location
from miner.labels.examples import Example, Framing, make_examples, training_examples
from miner.models import store
from miner.sluices.window import Span
from miner.training import kinds
from miner.training.recipe import Recipe
from miner.training.validation import cross_validate

_framing_options = bundle(
    "framing",
    Framing,
    click.option(
        "--candidates",
        "given",
        default="parsed",
        type=click.Choice(["given", "parsed"]),
        callback=lambda context, option, value: value == "given",
        help="Rank each record's own candidates, or ours (the default).",
    ),
    radius_option,
    click.option("--pad", is_flag=True, help="Fill each window to the radius with other records' sentences."),
    click.option("--detect", is_flag=True, help="Find the sluices too. A missed one scores 0."),
)


@click.command(cls=Command)
@material_options
@click.option("--model", required=True, help="A model file or bundled name; with --folds, a kind to train.")
@_framing_options
@click.option("--folds", type=click.IntRange(2), help="Cross-validate, in this many folds.")
@tuning_options
@click.option("--predictions", metavar="FILE", help="Write each record's chosen span here, as JSON Lines.")
def evaluate(
    material: Material, model: str, framing: Framing, folds: int | None, tuning: Tuning, predictions: str | None
) -> None:
    """Score a model on labelled records, or cross-validate a kind of model.

    \b
    $ sluice-miner evaluate labels.jsonl --model hillclimb --candidates given --folds 10
    """
    if framing.given and framing.pad:
        raise MinerError("--pad adds sentences, which given candidates do not cover: use `--candidates parsed`.")
    if folds and model not in kinds.KINDS:
        raise MinerError(f"--folds trains a model of a kind: give --model one of {', '.join(kinds.KINDS)}.")
    if not folds and (tuning.without or tuning.per_type):
        raise MinerError("--without and --per-type affect training: add --folds, or give them to `train`.")
    if predictions:
        Location.of(predictions).check_writable()
    recipe = tuning.recipe(model)
    trained = None if folds else store.load(model)
    records = material.records()
    parsed = material.joined(records) if material.shards else material.parsed(records)
    tests = make_examples(parsed, replace(framing, seed=tuning.seed + 1))
    examples: list[Example] = []
    if trained:
        trained = replace(trained, pmi=recipe.pmi) if tuning.pmi else trained
        outcomes = [predict(trained, example) for example in tests]
    else:
        examples = training_examples([parsed], "given" if framing.given else "parsed", tuning.seed)
        outcomes = cross_validate(recipe, examples, tests, folds or 0)
    if predictions:
        Location.of(predictions).write("".join(map(_prediction, outcomes)).encode())
    scored = [outcome for outcome in outcomes if outcome.example.gold]
    click.echo(summary(scored, framing.detect))
    if folds and (tuning.without or tuning.per_type):
        full = replace(recipe, groups=Recipe.groups, per_type=False)
        rivals = [outcome for outcome in cross_validate(full, examples, tests, folds) if outcome.example.gold]
        accuracy = sum(outcome.exact for outcome in rivals) / len(rivals)
        click.echo(f"The full model scores {accuracy:.1%}; paired t-test, p = {paired_p(scored, rivals):.3f}.")
    if not folds and model in store.TRAINED:
        click.echo("The bundled models have seen the public sluice data: on that, use --folds.", err=True)


def _prediction(outcome: Outcome) -> str:
    example, span = outcome.example, outcome.span
    place: dict[str, int | None] = dict.fromkeys(Span._fields)
    if span and 0 <= span.sentence - example.shift < len(example.record.sentences):  # padding is no part of the record
        place |= span._replace(sentence=span.sentence - example.shift)._asdict()
    return json.dumps({"id": example.record.id, **place, "confidence": round(outcome.confidence, 4)}) + "\n"
