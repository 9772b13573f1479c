"""Local runs as users start them: retries, Ctrl-C, and the JVM's options."""

import signal
import sys
from pathlib import Path

import psutil
import pytest

from tests.cluster.processes import MINER, ROOT, gated_python, run, started
from tests.helpers import rows

LAUNCHERS = {
    "command": (*MINER, "pmi"),
    "command with a master and its own collector": (
        "env",
        "JAVA_TOOL_OPTIONS=-XX:+UseParallelGC",
        *MINER,
        "pmi",
        "--master",
        "local[2]",
    ),
    "spark-submit": (Path(sys.executable).parent / "spark-submit", ROOT / "jobs" / "pmi.py"),
}


@pytest.fixture
def gated(tmp_path):
    """Variables under which one task waits for a second attempt."""
    python = gated_python(tmp_path / "python")
    return {"GATE": str(tmp_path / "gate"), "PYSPARK_PYTHON": str(python), "PYSPARK_DRIVER_PYTHON": sys.executable}


def held_worker(driver, gated):
    (file,) = driver.until(lambda: list(Path(gated["GATE"]).glob("*/0-*")))
    return psutil.Process(int(file.name.removeprefix("0-")))


def interrupt(driver):
    """As a terminal does: every process in the driver's group gets the signal. Returns the whole family."""
    family = driver.family()
    for process in family:
        if process.pid == driver.pid or process.ppid() == driver.pid:
            process.send_signal(signal.SIGINT)
    return family


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_a_killed_worker_is_replaced(expected, corpus, tmp_path, gated, launcher):
    with started([*LAUNCHERS[launcher], corpus, "-o", "relative"], tmp_path / "driver.log", **gated) as driver:
        held_worker(driver, gated).kill()
        assert " INFO " not in driver.finish()
    assert rows(tmp_path / "relative" / "pmi") == expected["pmi"]


def test_ctrl_c_waits_for_no_task_and_leaves_no_process(expected, job, corpus, out, tmp_path, gated):
    with started([*MINER, "pmi", corpus, "-o", out], tmp_path / "driver.log", **gated) as driver:
        held_worker(driver, gated)  # for longer than `finish` waits
        family = interrupt(driver)
        assert driver.finish(status=1).endswith("Stopped. Finished shards are kept, and the same command resumes.\n")
    _, left = psutil.wait_procs(family, timeout=120)
    assert [process for process in left if process.status() != psutil.STATUS_ZOMBIE] == []
    assert list(out.glob("_state/pmi/leases/*")) == []
    job("pmi", corpus, "-o", out)
    assert rows(out / "pmi") == expected["pmi"]


def test_ctrl_c_does_not_wait_for_the_compiler(corpus, out, tmp_path):
    endless = (
        "import jobs.runtime.compiling as c, threading; c._compile = lambda *_: threading.Event().wait(); from jobs.cli"
    )
    command = [sys.executable, "-c", MINER[2].replace("from jobs.cli", endless), "pmi", corpus, "-o", out]
    with started(command, tmp_path / "driver.log", NUMBA_CACHE_DIR=str(tmp_path)) as driver:
        driver.until(lambda: "Compiling" in driver.output())
        interrupt(driver)
        assert "Traceback" not in driver.finish(status=1)


def test_a_jvm_that_cannot_have_its_memory(expected, corpus, out, tmp_path):
    options = "--driver-memory 900000g pyspark-shell"
    printed = run(*MINER, "pmi", corpus, "-o", out, cwd=tmp_path, status=1, PYSPARK_SUBMIT_ARGS=options)
    assert "Error: Spark would not start. Java ran out of memory" in printed and "Traceback" not in printed


def test_a_temporary_folder_may_be_too_deep_for_sockets(expected, corpus, tmp_path, out):
    deep = tmp_path / ("scratch" * 15)
    deep.mkdir()
    run(*MINER, "pmi", corpus, "-o", out, cwd=tmp_path, TMPDIR=str(deep))
    assert rows(out / "pmi") == expected["pmi"]
