import os

# Every kernel runs with bounds checks here, in Spark's workers too.
os.environ["NUMBA_BOUNDSCHECK"] = "1"

from pathlib import Path

import pytest
from click.testing import CliRunner

from jobs.cli import main
from jobs.runtime import spark
from miner.parsing import parsers
from tests.sample import SAMPLE, TUTORIAL


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "cluster":
            item.add_marker(pytest.mark.extended)


@pytest.fixture(scope="session")
def data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.exists():
        pytest.skip("the labelled data is not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def session():
    with spark.session("tests", "local[2]", verbose=False) as running:
        yield running


@pytest.fixture(scope="session")
def cli():
    def call(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return call


@pytest.fixture(scope="session")
def job(cli, session):
    """The command line, on the shared Spark session."""
    return cli


@pytest.fixture(scope="session")
def spacy_parser():
    if not parsers.PARSERS["spacy"].installed():
        pytest.skip("spaCy's model is not installed")
    return parsers.load("spacy")


@pytest.fixture(scope="session")
def mined(job, tmp_path_factory):
    """Both jobs' output for the sample."""
    folder = tmp_path_factory.mktemp("mined") / "out"
    for name in ("pmi", "resolve"):
        job(name, SAMPLE, "--output", folder)
    return folder


@pytest.fixture(scope="session")
def study(job, spacy_parser, tmp_path_factory):
    """The tutorial's run: the sample's news, and talk with speakers."""
    folder = tmp_path_factory.mktemp("study") / "out"
    options = "--group-field", "conversation", "--metadata", TUTORIAL / "genres.csv", "--parser", "spacy"
    job("mine", SAMPLE, TUTORIAL / "talk.csv", "--output", folder, *options)
    return folder
