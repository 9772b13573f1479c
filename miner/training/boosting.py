"""Training the trees with LightGBM, on the likelihood of the right candidate among its rivals."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from miner.antecedents.features.matrix import FEATURES, feature_matrix
from miner.extras import require
from miner.jit import Array
from miner.models.boosted import Boosted, log_odds
from miner.syntax.categories import is_categorical
from miner.training.labels.examples import Example
from miner.training.labels.folds import assign_folds
from miner.training.matrix import Matrix, solvable
from miner.training.recipe import Recipe

# These and the records' weights were chosen on 1994-95 and a third of the dialogue.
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
_FEWEST_TO_CALIBRATE = 200  # records


def train_boosted(recipe: Recipe, examples: Sequence[Example]) -> Boosted:
    """A first model, which has not seen a fifth of the records, shows how far its scores can be trusted."""
    rows = {
        example: feature_matrix(example.window, recipe.pmi, FEATURES) for example in examples if len(example.correct)
    }

    def fit(some: Sequence[Example]) -> list[Any]:
        some = solvable(some)
        return dumped(fit_booster(Matrix.of(some, [rows[e] for e in some]), record_weights(some), recipe.seed))

    calibration = 1.0, 0.0
    if len({repr(example.record.sentences) for example in rows}) >= _FEWEST_TO_CALIBRATE:
        fold = assign_folds([example.record for example in rows], 5, recipe.seed)
        trial = Boosted(recipe.kind, recipe.pmi, FEATURES, fit([e for e in rows if fold[e.record]]), calibration)
        held_out = [(e, trial.score(e.window, rows[e])) for e in rows if not fold[e.record]]
        odds = [[log_odds(np.sort(scores)[::-1])] for _, scores in held_out]
        right = [example.correct[scores.argmax()] for example, scores in held_out]
        if len(set(right)) == 2:
            platt = require("sklearn.linear_model", "train").LogisticRegression().fit(odds, right)
            calibration = float(platt.coef_[0, 0]), float(platt.intercept_[0])
    return Boosted(recipe.kind, recipe.pmi, FEATURES, fit(list(rows)), calibration)


def record_weights(examples: Sequence[Example]) -> Array:
    """A record's analyses are much alike, so each counts for less. Given candidates are the least noisy."""
    views = Counter(example.record for example in examples)
    weights = np.array([(3 / views[example.record]) ** 0.5 for example in examples])
    return np.where([example.window.given for example in examples], 2 * weights, weights)


def fit_booster(
    matrix: Matrix, weights: Array, seed: int, names: tuple[str, ...] = FEATURES, rounds: int = ROUNDS, **changes: Any
) -> Any:
    correct = np.where(matrix.correct, 1.0, 0.0)
    wanted, weights = correct / matrix.spread(matrix.totals(correct)), matrix.spread(weights)

    def objective(scores: Array, data: Any) -> tuple[Array, Array]:
        chances = matrix.softmax(scores)
        return weights * (chances - wanted), weights * chances * (1 - chances) + 1e-6

    return boosted(matrix.features, wanted, names, rounds, objective=objective, seed=seed, **changes)


def boosted(features: Array, wanted: Array, names: tuple[str, ...], rounds: int, **changes: Any) -> Any:
    """An `init_score` has the sums of earlier trees, to which these are to be added."""
    so_far = changes.pop("init_score", None)
    lightgbm = require("lightgbm", "train")
    categorical = [column for column, name in enumerate(names) if is_categorical(name)]
    data = lightgbm.Dataset(
        features, wanted, init_score=so_far, feature_name=list(names), categorical_feature=categorical
    )
    return lightgbm.train(PARAMETERS | {"feature_pre_filter": False} | changes, data, rounds)


def dumped(booster: Any) -> list[Any]:
    names = booster.feature_name()

    def plain(node: dict[str, Any]) -> Any:
        if "leaf_value" in node:
            return round(node["leaf_value"], 5)
        test = node["threshold"]  # just under 0 it is -1e-35, so significant digits are kept, not decimal places
        test = list(map(int, str(test).split("||"))) if node["decision_type"] == "==" else float(f"{test:.7g}")
        return [names[node["split_feature"]], test, plain(node["left_child"]), plain(node["right_child"])]

    return [plain(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
