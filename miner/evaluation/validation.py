"""Cross-validation."""

import random
from collections.abc import Iterator, Sequence

from miner.errors import MinerError
from miner.evaluation.examples import Example
from miner.evaluation.metrics import Outcome, predict
from miner.evaluation.records import Record
from miner.models.base import Model
from miner.models.recipe import Recipe
from miner.models.training import train


def assign_folds(records: Sequence[Record], folds: int, seed: int) -> dict[Record, int]:
    """Records whose sluice has the same context share a fold, so that a re-sent story is not tested on itself."""
    texts = {record: repr(record.sentences) for record in records}
    distinct = sorted(set(texts.values()))
    if len(distinct) < folds:
        raise MinerError(f"{len(distinct)} distinct records are too few for {folds} folds: give more, or fewer folds.")
    random.Random(seed).shuffle(distinct)
    fold = {text: n % folds for n, text in enumerate(distinct)}
    return {record: fold[text] for record, text in texts.items()}


def fold_models(recipe: Recipe, training: Sequence[Example], folds: int) -> Iterator[tuple[Model, set[Record]]]:
    """For each fold, a model and the records that it has not seen."""
    fold = assign_folds([example.record for example in training], folds, recipe.seed)
    for n in range(folds):
        held_out = {record for record in fold if fold[record] == n}
        yield train(recipe, [example for example in training if example.record not in held_out]), held_out


def cross_validate(recipe: Recipe, training: Sequence[Example], tests: Sequence[Example], folds: int) -> list[Outcome]:
    """An outcome for each test example, in order. Its record must be among the training examples'."""
    outcomes = {
        example: predict(model, example)
        for model, held_out in fold_models(recipe, training, folds)
        for example in tests
        if example.record in held_out
    }
    return [outcomes[example] for example in tests]
