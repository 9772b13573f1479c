import subprocess
import sys

import numpy as np
import pytest

from miner.antecedents.features.matrix import FEATURES
from miner.antecedents.window import Span, Window
from miner.models import model_files
from miner.models.rankers import BoostedRanker
from miner.syntax.categories import is_categorical
from miner.training import boosting
from miner.training.matrix import Matrix
from tests import sample
from tests.helpers import resolved, tagged, tree


@pytest.mark.parametrize("seed", range(3))
def test_the_kernel_scores_as_lightgbm_does(seed):
    rng, categorical = np.random.default_rng(seed), np.array(list(map(is_categorical, FEATURES)))
    rows = np.where(
        categorical, rng.integers(0, 63, (4000, len(FEATURES))), rng.integers(-3, 9, (4000, len(FEATURES))) / 2
    )
    winners = (rows[:, 0] + 4 * (rows[:, categorical][:, 0] % 5 == 2)).reshape(-1, 4).argmax(axis=1)
    matrix = Matrix(rows, np.arange(0, 4001, 4), np.eye(4, dtype=bool)[winners].ravel())
    booster = boosting.fit_booster(matrix, np.ones(1000), seed, rounds=30)
    model = BoostedRanker("fast", model_files.default_pmi(), FEATURES, boosting.dumped(booster), (1, 0))
    assert model._forest._arrays[0]["categories"].any()  # some splits are on categories
    assert model.score(None, rows) == pytest.approx(booster.predict(rows), abs=1e-4)


@pytest.mark.parametrize("name", ["hillclimb", "fast", "best"])
@pytest.mark.parametrize("padding", [0, 8])
def test_bundled_models_are_not_misled_by_wide_windows(name, padding):
    story, other = ([tree(brackets) for brackets in sample.stories()[n][2]] for n in (0, 2))
    fillers = [other[0], other[2]] * (padding // 2)
    window = Window.of([*fillers, *story[:3], *fillers], Span(padding + 1, 12, 15))
    sluice = resolved(window, model_files.bundled(name))
    assert sluice.antecedent.text == "Fares will rise in March"
    assert 0.5 < sluice.confidence < 1


def test_the_encoder_copes_with_long_and_odd_words():
    long = tagged(" ".join(["antidisestablishmentarianism \u200b rose"] * 130))
    window = Window.of(
        [long, tagged("It rose , but I do n't know why .")], Span(1, 8, 9), [Span(0, 0, 390), Span(1, 0, 2)]
    )
    scores = model_files.bundled("best").encoder.encode(window).log_probabilities(window.candidates)
    assert np.isnan(scores).tolist() == [False, True, False]  # none; out of view; in view


def test_best_needs_no_pytorch():
    code = (
        "import sys; sys.modules['torch'] = sys.modules['lightgbm'] = None\n"
        "from miner.models import model_files; from miner.antecedents.window import Span, Window\n"
        "from tests.helpers import tagged\n"
        "print(model_files.load('best').resolve(Window.of([tagged('It rose .'), tagged('Why ?')], Span(1, 0, 1))))"
    )
    assert b"start=0, end=2" in subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout


def test_bundled_models_fit_their_budget():
    assert 0 < sum(file.stat().st_size for file in sample.SAMPLE.parent.iterdir()) <= 60e6
