"""This module trains boosted trees with LightGBM. Ranking trees maximize the likelihood of the right candidate."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from miner.antecedents.features.matrix import FEATURES, feature_matrix
from miner.extras import require
from miner.jit import Array
from miner.models.rankers import BoostedRanker, winner_log_odds
from miner.syntax.categories import is_categorical
from miner.training.labels.examples import Example
from miner.training.labels.folds import assign_folds
from miner.training.matrix import Matrix, solvable
from miner.training.recipe import Recipe

# These and the examples' weights were chosen on 1994-95 and a third of the dialogue.
ROUNDS = 600
PARAMETERS = {
    "learning_rate": 0.05,
    "num_leaves": 24,
    "min_data_in_leaf": 10,
    "min_sum_hessian_in_leaf": 2.0,
    "lambda_l2": 20.0,
    "feature_fraction": 0.2,
    "max_cat_to_onehot": 64,  # a split tests one category; sets of them overfit
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}
_MIN_RECORDS_TO_CALIBRATE = 200


def train_boosted(recipe: Recipe, examples: Sequence[Example]) -> BoostedRanker:
    """Train the clause ranker. Its confidence is calibrated on a fifth of the records, with a trial ranker."""
    examples = [example for example in examples if example.window.candidates]
    rows = {example: feature_matrix(example.window, recipe.pmi, FEATURES) for example in examples}

    def fit(subset: Sequence[Example], calibration: tuple[float, float]) -> BoostedRanker:
        subset = solvable(subset)
        booster = fit_booster(Matrix.of(subset, [rows[e] for e in subset]), _example_weights(subset), recipe.seed)
        return BoostedRanker(recipe.kind, recipe.pmi, FEATURES, dumped(booster), calibration)

    calibration = 1.0, 0.0
    if len({repr(example.record.sentences) for example in examples}) >= _MIN_RECORDS_TO_CALIBRATE:
        fold = assign_folds([example.record for example in examples], 5, recipe.seed)
        trial = fit([e for e in examples if fold[e.record]], calibration)
        held_out = [(e, trial.score(e.window, rows[e])) for e in examples if not fold[e.record]]
        odds = [[winner_log_odds(np.sort(scores)[::-1])] for _, scores in held_out]
        right = [example.correct[scores.argmax()] for example, scores in held_out]
        if len(set(right)) == 2:
            platt = require("sklearn.linear_model", "train").LogisticRegression().fit(odds, right)
            calibration = float(platt.coef_[0, 0]), float(platt.intercept_[0])
    return fit(examples, calibration)


def _example_weights(examples: Sequence[Example]) -> Array:
    """Weight examples less when they share a record, since they are alike, and double if their candidates are given."""
    per_record = Counter(example.record for example in examples)
    weights = np.array([(3 / per_record[example.record]) ** 0.5 for example in examples])
    return np.where([example.window.candidates_given for example in examples], 2 * weights, weights)


def fit_booster(
    matrix: Matrix, weights: Array, seed: int, names: tuple[str, ...] = FEATURES, rounds: int = ROUNDS, **changes: Any
) -> Any:
    """Fit trees whose softmax over each example's candidates favours the right ones. `changes` override PARAMETERS."""
    correct = np.where(matrix.correct, 1.0, 0.0)
    targets, weights = correct / matrix.spread(matrix.totals(correct)), matrix.spread(weights)

    def objective(scores: Array, data: Any) -> tuple[Array, Array]:
        probabilities = matrix.softmax(scores)
        return weights * (probabilities - targets), weights * probabilities * (1 - probabilities) + 1e-6

    return fit_trees(matrix.features, targets, names, rounds, objective=objective, seed=seed, **changes)


def fit_trees(features: Array, targets: Array, names: tuple[str, ...], rounds: int, **changes: Any) -> Any:
    """Run LightGBM. The changes may have a `weight` for each row, and an `init_score` from earlier trees."""
    by_row = {name: changes.pop(name, None) for name in ("weight", "init_score")}
    lightgbm = require("lightgbm", "train")
    categorical = [column for column, name in enumerate(names) if is_categorical(name)]
    data = lightgbm.Dataset(features, targets, feature_name=list(names), categorical_feature=categorical, **by_row)
    return lightgbm.train(PARAMETERS | {"feature_pre_filter": False} | changes, data, rounds)


def dumped(booster: Any) -> list[Any]:
    """Return LightGBM's trees as the nested lists that a Forest takes."""
    names = booster.feature_name()

    def nested(node: dict[str, Any]) -> Any:
        if "leaf_value" in node:
            return round(node["leaf_value"], 5)
        test = node["threshold"]  # just under 0 it is -1e-35, so significant digits are kept, not decimal places
        test = list(map(int, str(test).split("||"))) if node["decision_type"] == "==" else float(f"{test:.7g}")
        return [names[node["split_feature"]], test, nested(node["left_child"]), nested(node["right_child"])]

    return [nested(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
