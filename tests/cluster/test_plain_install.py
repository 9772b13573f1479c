"""An install without extras, so with the newest tokenizers, and with Spark 3.5. `make test-plain` sets it up."""

import json
import os
from pathlib import Path

import pytest

from miner.models import model_files
from tests.cluster.processes import JOBS, ROOT, contents, run
from tests.helpers import rows
from tests.sample import SAMPLE


@pytest.fixture(scope="module")
def commands():
    if "PLAIN_VENV" not in os.environ:
        pytest.skip("`make test-plain` runs this")
    return Path(os.environ["PLAIN_VENV"]).absolute() / "bin"


def test_both_jobs_on_spark_3_5(commands, expected, corpus, out, tmp_path):
    submit = [commands / "spark-submit", ROOT / "jobs" / "pmi.py"]
    run(*submit, corpus, "-o", out, cwd=tmp_path, PYSPARK_PYTHON=str(commands / "python"))
    run(commands / "sluice-miner", "resolve", corpus, "-o", out, cwd=tmp_path)
    assert {json.loads((out / f"{job}.json").read_text())["versions"]["spark"][:4] for job in JOBS} == {"3.5."}
    assert contents(out) == expected


def test_mine_on_spark_3_5(commands, expected_of_mine, corpus, out, tmp_path):
    submit = [commands / "spark-submit", ROOT / "jobs" / "mine.py"]
    run(*submit, corpus, "-o", out, cwd=tmp_path, PYSPARK_PYTHON=str(commands / "python"))
    assert contents(out) == expected_of_mine


def test_every_bundled_model_chooses_as_in_the_full_install(commands, job, tmp_path):
    probe = "import importlib.util as u, tokenizers as t; print(u.find_spec('torch'), t.__version__[0])"
    assert run(commands / "python", "-c", probe, cwd=tmp_path).split() == ["None", "1"]
    calls = [["resolve", str(SAMPLE), "-o", name, "--model", name] for name in model_files.BUNDLED]
    run(commands / "python", ROOT / "tests" / "cluster" / "driver.py", json.dumps(calls), cwd=tmp_path)
    for name in model_files.BUNDLED:
        job("resolve", SAMPLE, "-o", tmp_path / "full" / name, "--model", name)
        plain, full = (rows(at / name / "sluices", "antecedent", "confidence") for at in (tmp_path, tmp_path / "full"))
        assert plain == [(text, pytest.approx(p, abs=0.01)) for text, p in full] and len(plain) == 17


def test_text_is_counted_without_a_parser(commands, out, tmp_path):
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_text("Prices rose, but nobody knows why. Buyers asked how much the pumps would cost.")
    pmi = ["pmi", "a.txt", "b.txt", "-o"]
    calls = [[*pmi, "all"], [*pmi, "once", "--count-repeats-once"]]
    run(commands / "python", ROOT / "tests" / "cluster" / "driver.py", json.dumps(calls), cwd=tmp_path)
    for name, count in (("all", 2), ("once", 1)):
        assert rows(tmp_path / name / "pmi", "wh_type", "governor", "count") == [("how much", "cost", count)]
        assert rows(tmp_path / name / "overt_questions", "governor", "count") == [("ask", count)]
    assert "No parser's" in run(commands / "sluice-miner", *pmi, out, "--no-prefilter", cwd=tmp_path, status=2)
