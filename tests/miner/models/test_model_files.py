import json
import sys

import pytest

from miner.antecedents.window import Span, Window
from miner.errors import MinerError
from miner.models import model_files
from miner.models.kinds import KINDS
from tests import sample
from tests.helpers import tree


@pytest.mark.parametrize("name", model_files.BUNDLED)
def test_models_survive_storing(name):
    stored = model_files.dumps(model_files.load(name))
    assert model_files.dumps(model_files.loads(stored, name)) == stored


def test_unusable_model_files_are_explained():
    stored = json.loads(model_files.dumps(model_files.load("hillclimb")))
    for change, message in [
        ({"format_version": 99}, "upgrade"),
        ({"features": ["new"]}, "'new'"),
        ({"kind": "oracle"}, "unknown kind 'oracle'"),
        ({"pmi": 1}, "not a"),
    ]:
        with pytest.raises(MinerError, match=message):
            model_files.loads(json.dumps(stored | change).encode(), "mine.json")


@pytest.mark.parametrize("name", ["hillclimb", "fast"])
def test_features_are_matched_by_name(name):
    """So it does not matter in what order a file lists them, or which have been added since."""
    stored = json.loads(model_files.dumps(model_files.load(name)))
    window = Window.of(list(map(tree, sample.stories()[0][2][:3])), Span(1, 12, 15))
    reversed_file = json.dumps(stored | {"features": stored["features"][::-1]}).encode()
    models = model_files.load(name), model_files.loads(reversed_file, name)
    usual, other = (model.resolve(window).ranking for model in models)
    assert other.names == usual.names[::-1] and other.features.tolist() == usual.features[:, ::-1].tolist()
    assert other.scores == pytest.approx(usual.scores)


def test_a_missing_library_is_named_with_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "miner.taggers.tagger", raising=False)
    with pytest.raises(MinerError, match=r"This needs torch .* pip install '.\[neural\]'"):
        KINDS["lstm"].imported(KINDS["lstm"].ranker)
