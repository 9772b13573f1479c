import os
import shlex
import socket
import subprocess
import sys

import pytest

from jobs.runtime.lease import leased
from miner.io.locations import Location
from tests.cluster.processes import JOBS, MINER, ROOT, contents, run
from tests.cluster.standalone import Cluster
from udfs.layout import Folder


def complaint(printed):
    """The error, which must be short and the last thing said."""
    assert "Traceback" not in printed and "\tat " not in printed and "FutureWarning" not in printed, printed
    error = printed[printed.index("Error: ") :]
    assert len(error.splitlines()) <= 2, printed
    return error


def test_an_output_that_is_full_from_the_start(expected, corpus, out, tmp_path):
    # Its messages go through a pipe, which the limit does not touch.
    script = 'set -o pipefail; (ulimit -f 0; exec "$@") 2>&1 | cat'
    call = [*MINER, "pmi", corpus, "-o", out]
    printed = run("bash", "-c", script, "-", *call, cwd=tmp_path, status=2, PYTHONDONTWRITEBYTECODE="1")
    assert f"Cannot write to {out}" in complaint(printed)


def test_an_output_that_fills_up(expected, job, corpus, out, tmp_path):
    python = tmp_path / "python"  # the tasks' alone; -B, or the limit would cut its .pyc files short
    python.write_text(f'#!/bin/sh\nulimit -f 4\nexec {shlex.quote(sys.executable)} -B "$@"\n')
    python.chmod(0o755)
    printed = run(*MINER, "resolve", corpus, "-o", out, cwd=tmp_path, status=1, PYSPARK_PYTHON=str(python))
    assert f"Cannot write to {out}" in complaint(printed) and "File too large" in printed
    for name in JOBS:
        job(name, corpus, "-o", out)
    assert contents(out) == expected


@pytest.fixture
def nobody():
    """A master's address whose port is ours, and refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"spark://127.0.0.1:{reserved.getsockname()[1]}"


def test_an_unreachable_master(nobody, corpus, out, tmp_path):
    printed = run(*MINER, "pmi", corpus, "-o", out, "--master", nobody, cwd=tmp_path, status=2)
    assert f"No Spark master answers at {nobody}" in complaint(printed)
    assert not out.exists()


def test_an_unreachable_master_given_to_spark_submit(nobody, corpus, out, tmp_path):
    with Cluster(nobody, sys.executable, []).submit(tmp_path, ROOT / "jobs" / "pmi.py", corpus, "-o", out) as driver:
        assert f"No Spark master answers at {nobody}" in complaint(driver.finish(status=2))
    assert not out.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux's /proc is consulted")
def test_a_dead_driver_that_nobody_has_reaped_frees_the_folder(out):
    folder = Folder(Location.of(out), "pmi")
    folder.leases.make_folder()
    with subprocess.Popen(["true"]) as dead:
        os.waitid(os.P_PID, dead.pid, os.WEXITED | os.WNOWAIT)
        (folder.leases / "old.json").write_json([socket.gethostname(), dead.pid])
        with leased(folder) as lease:
            assert [file for file, _ in folder.leases.files()] == [lease]
