"""Sessions that the user has started, whose executors have our dependencies but not our code."""

import pickle
import shutil
import sys
from contextlib import contextmanager

import pytest

import miner
from tests.cluster.processes import ROOT, bare_python, free_ports, run, started
from tests.cluster.standalone import QUICK_JVM, SPARK_HOME
from tests.helpers import sample_texts


@contextmanager
def classic(folder, python):
    yield "local[1]"


@contextmanager
def connect(folder, python):
    pytest.importorskip("grpc")
    (port,) = free_ports(1)
    settings = {"connect.grpc.binding.address": "127.0.0.1", "connect.grpc.binding.port": port, "ui.enabled": "false"}
    command = [SPARK_HOME / "bin" / "spark-submit", "--master", "local[1]", "--driver-java-options", QUICK_JVM]
    command += [word for key, value in settings.items() for word in ("--conf", f"spark.{key}={value}")]
    command += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"]
    with started(command, folder / "server.log", SPARK_HOME=str(SPARK_HOME), PYSPARK_PYTHON=str(python)) as server:
        server.until(lambda: "Spark Connect server started" in server.output())
        assert server.addresses() == {"127.0.0.1"}
        yield f"sc://127.0.0.1:{port}"


def comparable(table):
    return sorted(table.drop_columns("sluice_id").to_pylist(), key=lambda row: (row["doc_id"], row["sentence"]))


@pytest.mark.parametrize(("kind", "status_of_job"), [(classic, 0), (connect, 2)])
def test_a_frame_gives_what_its_texts_give(spacy_parser, kind, status_of_job, tmp_path):
    texts = dict(enumerate(sample_texts()))
    (tmp_path / "rows").write_bytes(pickle.dumps([*texts.items(), (-1, None)]))
    (tmp_path / "texts.txt").write_text(texts[0])
    shutil.copy(ROOT / "miner" / "bundled" / "fast.json", tmp_path / "model.json")
    python, _ = bare_python(tmp_path / "python")
    variables = {"PYSPARK_PYTHON": str(python)}
    with kind(tmp_path, python) as address:
        printed = run(sys.executable, ROOT / "tests/cluster/frames.py", address, tmp_path, cwd=tmp_path, **variables)
    results = pickle.loads((tmp_path / "results").read_bytes())
    assert results["job"] == status_of_job and ("use `miner.resolve_spark`" in printed) == bool(status_of_job)
    for name, model in (("best", "best"), ("model", "fast")):
        (sluices, warned), expected = results[name], miner.resolve_many(texts, model=model, progress=False)
        assert sluices.column_names == expected.column_names
        assert len(expected) > 10 and comparable(sluices) == comparable(expected)
        assert warned == ["1 skipped:\n'-1': The text is null."]
