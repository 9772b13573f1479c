import gzip
import os

import pytest

from tests import sample
from tests.cluster.processes import JOBS, SHARDS, contents
from tests.cluster.standalone import standalone

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"  # before any S3 client is made, here or in a child


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """Each shard has every story, so that there are repeats, and a damaged one, so that there are problems."""
    folder = tmp_path_factory.mktemp("corpus")
    for n in range(1, SHARDS + 1):
        documents = [
            sample.document_xml(f"AFP_ENG_20010{n}01.{i:04}", trees, kind)
            for i, (_, kind, trees) in enumerate([*sample.stories(), *sample.stories()[:n]])
        ]
        documents[-2] = documents[-2].replace("</DOC>\n", "")
        (folder / f"afp_eng_20010{n}.xml.gz").write_bytes(gzip.compress(sample.file_xml(documents).encode()))
    return folder


@pytest.fixture(scope="session")
def expected(job, corpus, tmp_path_factory):
    """What a local, undisturbed run gives."""
    out = tmp_path_factory.mktemp("expected")
    for name in JOBS:
        job(name, corpus, "-o", out)
    found = contents(out)
    assert all(found.values()), [name for name in found if not found[name]]
    return found


@pytest.fixture(scope="session")
def expected_of_mine(job, corpus, tmp_path_factory):
    out = tmp_path_factory.mktemp("expected of mine")
    job("mine", corpus, "-o", out)
    return contents(out)


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with standalone(tmp_path_factory.mktemp("cluster")) as running:
        yield running


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"
