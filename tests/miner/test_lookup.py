import shutil

import pytest

import miner
from tests.helpers import rows


def test_a_run_opens_as_its_tables(study):
    run = miner.open_run(study)
    assert list(run) == "pmi overt_questions sluices candidates lookalikes documents problems repeats".split()
    assert (len(run["sluices"]), len(run["documents"].to_pandas()), run.get("parsed")) == (29, 16, None)
    with pytest.raises(miner.MinerError, match="Did you mean 'sluices'"):
        run["sluice"]
    with pytest.raises(miner.MinerError, match="has no tables"):
        miner.open_run(study / "sluices")


def test_an_unfinished_run_is_refused(study, tmp_path):
    (shutil.copytree(study, tmp_path / "out") / "resolve.json").unlink()
    with pytest.raises(miner.MinerError, match="is not finished"):
        miner.open_run(tmp_path / "out")


def test_npmi(study):
    for wh_type, governor, npmi in rows(study / "pmi", "wh_type", "governor", "npmi"):
        assert (
            miner.npmi(wh_type, governor, study) == miner.npmi(wh_type, governor.upper(), miner.open_run(study)) == npmi
        )
    assert miner.npmi("how much", "cost") > 0.3 and miner.npmi("whose", "choose", study) is None
    with pytest.raises(miner.MinerError, match="Did you mean 'why'"):
        miner.npmi("wyh", "leave")
    with pytest.warns(UserWarning, match="Did you mean 'leave'"):
        assert miner.npmi("why", "leaves") is None
