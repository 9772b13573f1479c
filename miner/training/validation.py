"""Cross-validation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from miner.evaluation.metrics import Outcome, predict
from miner.labels.examples import Example
from miner.labels.folds import assign_folds
from miner.labels.records import Record
from miner.models.base import Model
from miner.training.recipe import Recipe, train


def fold_models(recipe: Recipe, training: Sequence[Example], folds: int) -> Iterator[tuple[Model, set[Record]]]:
    """For each fold, a model and the records that it has not seen. The recipe's checkpoint is a folder."""
    fold = assign_folds([example.record for example in training], folds, recipe.seed)
    for n in range(folds):
        held_out = {record for record in fold if fold[record] == n}
        own = replace(recipe, checkpoint=recipe.checkpoint / f"{folds}-{n}") if recipe.checkpoint else recipe
        yield train(own, [example for example in training if example.record not in held_out]), held_out


def cross_validate(recipe: Recipe, training: Sequence[Example], tests: Sequence[Example], folds: int) -> list[Outcome]:
    """An outcome for each test example, in order. Its record must be among the training examples'."""
    outcomes = {
        example: predict(model, example)
        for model, held_out in fold_models(recipe, training, folds)
        for example in tests
        if example.record in held_out
    }
    return [outcomes[example] for example in tests]
