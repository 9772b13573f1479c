"""Training `fast` and `best`."""

from collections.abc import Sequence

from miner.models import model_files
from miner.models.marking import Marking
from miner.training.boosting import train_boosted
from miner.training.corrections import corrected
from miner.training.labels.examples import Example
from miner.training.marker import calibrated, train_marker
from miner.training.recipe import Recipe


def train_marking(recipe: Recipe, examples: Sequence[Example]) -> Marking:
    """The trees that rank clauses learn from the examples. Without running text, the marker is the bundled one."""
    trees = train_boosted(recipe, examples)
    marker = train_marker(recipe, recipe.running) if recipe.running else model_files.bundled_marker(recipe.kind)
    marker = corrected(marker, recipe.reviewed, recipe.seed)
    model = Marking(trees.kind, trees.pmi, trees.feature_names, trees.trees, trees.calibration, marker)
    return calibrated(model, recipe.running) if recipe.running else model
