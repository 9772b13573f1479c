import json
from pathlib import Path

import pytest

from miner.errors import MinerError
from miner.io.locations import Location
from miner.runs.record import RunRecord, is_complete, read_versioned

RECORD = json.loads((Path(__file__).parents[2] / "release" / "cd614bf" / "run" / "pmi.json").read_text())


def record_file(tmp_path, **changes):
    (tmp_path / "pmi.json").write_text(json.dumps(RECORD | changes))
    return Location.of(tmp_path / "pmi.json")


def test_the_first_releases_record_is_read(tmp_path):
    record = read_versioned(record_file(tmp_path), RunRecord)
    assert (record.complete, record.counts["documents"], record.counts["tokens"]) == (True, 9, 317)


@pytest.mark.parametrize("change", [{"complete": "yes"}, {"counts": {"tokens": "many"}}, {"timings": None}])
def test_a_record_of_another_shape_is_not_complete(tmp_path, change):
    assert not is_complete(record_file(tmp_path, **change))


def test_a_later_version_is_refused(tmp_path):
    with pytest.raises(MinerError, match="pmi.json was written by a later sluice-miner"):
        is_complete(record_file(tmp_path, format_version=2, counts=[]))
