import json

import pytest

from miner.errors import MinerError
from miner.models import model_files


@pytest.mark.parametrize("name", model_files.BUNDLED)
def test_models_survive_storing(name):
    stored = model_files.dumps(model_files.load(name))
    assert model_files.dumps(model_files.loads(stored, name)) == stored


def test_unusable_model_files_are_explained():
    stored = json.loads(model_files.dumps(model_files.load("hillclimb")))
    for change, message in [
        ({"format_version": 99}, "upgrade"),
        ({"features": ["new"]}, "'new'"),
        ({"pmi": 1}, "not a"),
    ]:
        with pytest.raises(MinerError, match=message):
            model_files.loads(json.dumps(stored | change).encode(), "mine.json")
