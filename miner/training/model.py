"""This module trains a whole model of any kind, part by part."""

from collections.abc import Sequence
from dataclasses import replace

from miner.models import model_files
from miner.models.kinds import KINDS
from miner.models.model import Model
from miner.training.corrections import corrected
from miner.training.labels.examples import Example
from miner.training.recipe import Recipe
from miner.training.running_text import train_on_running_text


def train(recipe: Recipe, examples: Sequence[Example]) -> Model:
    """Train the clause ranker on the examples that have an antecedent.

    The other parts of `fast` and `best` learn from the recipe's running text. Without any, they are the bundled ones.
    """
    kind = KINDS[recipe.kind]
    ranker = kind.imported(kind.trainer)(recipe, [example for example in examples if example.gold])
    if kind.is_clause_first:
        return model_files.clause_first(ranker)
    if recipe.running:
        model = train_on_running_text(recipe, recipe.running, ranker)
    else:
        model = replace(model_files.bundled(recipe.kind), clauses=ranker)
    return replace(model, detector=corrected(model.detector, recipe.reviewed, recipe.seed))
