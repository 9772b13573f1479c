"""A run on three hosts, whose workers have only Spark, the packed environment and the object store."""

import json
import re
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from miner.jit import cache_folder
from tests.cluster.hosts import network
from tests.cluster.processes import ROOT, SHARDS, contents, run, started
from tests.cluster.seaweed import seaweedfs, uri
from tests.cluster.standalone import QUICK_JVM, SPARK_HOME
from tests.helpers import sample_texts

PACKED = ROOT / "build" / "packed"
SETTINGS = {
    "spark.pyspark.driver.python": PACKED / "env" / "bin" / "python",
    "spark.pyspark.python": "./shipped/bin/python",
    "spark.executor.memory": "512m",
    "spark.executor.extraJavaOptions": QUICK_JVM,
    "spark.scheduler.minRegisteredResourcesRatio": 1,  # so that both workers take part from the start
    "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
    "spark.cores.max": 2,
}


@pytest.fixture
def texts(tmp_path):
    folder = tmp_path / "texts"
    folder.mkdir()
    for n in range(SHARDS):
        records = ({"id": f"{n}-{i}", "text": text} for i, text in enumerate(sample_texts()[n:]))
        (folder / f"{n}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records) + "damaged\n")
    return folder


def start_daemon(stack, folder, host, prefix, kind, *options):
    """Starts Spark's master or a worker. Its home, with Spark and with its caches, is `folder`."""
    command = [folder / "spark" / "bin" / "spark-class", f"org.apache.spark.deploy.{kind.lower()}.{kind}"]
    variables = host.variables | {
        "HOME": str(folder),
        "XDG_CACHE_HOME": str(folder),
        "PATH": f"{Path(shutil.which('java')).parent}:/usr/sbin:/usr/bin:/sbin:/bin",
        "NUMBA_BOUNDSCHECK": "0",
        "SPARK_HOME": str(folder / "spark"),
        "SPARK_LOCAL_DIRS": str(folder),
        "SPARK_DAEMON_JAVA_OPTS": f"{QUICK_JVM} -Dspark.master.rest.enabled=false -Dspark.worker.timeout=20",
    }
    (folder / "spark").mkdir(parents=True)
    return stack.enter_context(started([*prefix, *command, *options], folder / "daemon.log", **variables))


def test_a_run_on_three_hosts_survives_a_cut_link(job, spacy_parser, texts, tmp_path, tmp_path_factory):
    if not (PACKED / "env.tar.gz").exists():
        pytest.skip("there is no packed environment: `make test-cluster` builds one")
    homes, out = tmp_path_factory.mktemp("hosts"), tmp_path / "out"
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, homes)  # the unpacked environments are large
        head, *workers = stack.enter_context(network(3))
        endpoint = stack.enter_context(seaweedfs(tmp_path, head.address, head.prefix))
        url, daemons = f"spark://{head.address}:7077", {}
        for host in (head, *workers):
            home = homes / host.address
            hidden = {ROOT, Path(sys.prefix), tmp_path, cache_folder()}
            prefix = host.isolated({SPARK_HOME: home / "spark"}, hidden)
            role = ["Master"] if host is head else ["Worker", "--cores", 1, "--memory", "1g", "--work-dir", home, url]
            daemons[host] = start_daemon(stack, home, host, prefix, *role)
            daemons[host].until(lambda host=host: re.search("ALIVE|Successfully registered", daemons[host].output()))
            assert not list(Path(f"/proc/{daemons[host].pid}/root{ROOT}").iterdir())

        def copy(source, target):
            command = [sys.executable, "-m", "tests.cluster.seaweed", endpoint, source, target]
            run(*head.prefix, *command, cwd=tmp_path, PYTHONPATH=str(ROOT))

        copy(texts, "bucket/texts")
        command = [
            PACKED / "env" / "bin" / "spark-submit",
            "--master",
            url,
            "--archives",
            f"{PACKED}/env.tar.gz#shipped",
        ]
        command += [word for key, value in SETTINGS.items() for word in ("--conf", f"{key}={value}")]
        command += [ROOT / "jobs" / "mine.py", uri(endpoint, "bucket/texts"), "-o", uri(endpoint, "bucket/out")]
        variables = head.variables | {"PYSPARK_PYTHON": str(SETTINGS["spark.pyspark.driver.python"])}
        with started([*head.prefix, *command, "--verbose"], tmp_path / "driver.log", **variables) as driver:
            lost = workers[1]
            scoring = rf"(?s)resolve: +0%.*Starting task[^\n]*\({re.escape(lost.address)},"
            driver.until(lambda: re.search(scoring, driver.output()))
            lost.ip("link set eth0 down")
            driver.until(lambda: re.search(rf"Lost executor \d+ on {re.escape(lost.address)}", driver.output()))
            daemons[lost].end()  # it would take a core from the other
            printed = driver.finish()
        assert re.search(r"Finished task \d+\.1 ", printed)  # a second attempt
        for host in workers:
            assert re.search(rf"Finished task[^\n]* on {re.escape(host.address)} ", printed)
        out.mkdir()
        copy("bucket/out", out)
    job("mine", texts, "-o", tmp_path / "local")
    expected = contents(tmp_path / "local")
    assert all(expected.values()) and contents(out) == expected
