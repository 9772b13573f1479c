import shutil

import pytest

from tests.sample import SAMPLE


@pytest.fixture
def corpus(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "corpus")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"
