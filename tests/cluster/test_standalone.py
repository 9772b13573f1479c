import psutil
import pytest

from tests.cluster.processes import JOBS, ROOT, SHARDS, contents
from tests.helpers import counts, rows


@pytest.fixture
def both(corpus, out):
    return [[job, corpus, "-o", out] for job in JOBS]


def attempts(gate):
    """For each job in turn, the processes that have come to the gate, by attempt."""
    stages = sorted(gate.glob("*"), key=lambda stage: int(stage.name))
    return [dict(map(int, file.name.split("-")) for file in files) for s in stages if (files := list(s.iterdir()))]


def drafts(out):
    return list(out.glob("_state/*/drafts/*"))


def test_spark_submit_ships_the_code(expected, cluster, corpus, out, tmp_path):
    with cluster.submit(tmp_path, ROOT / "jobs" / "resolve.py", corpus, "--output", out) as driver:
        assert "Traceback" not in driver.finish()
    assert any("for resolve.py" in worker.output() for worker in cluster.workers)
    assert rows(out / "candidates") == expected["candidates"]


def test_a_killed_executor_in_the_scan_and_in_the_scoring(expected_of_mine, cluster, corpus, out, tmp_path):
    gate = tmp_path / "gate"
    with cluster.submit_calls(tmp_path, [["mine", corpus, "-o", out]], {"spark.executorEnv.GATE": gate}) as driver:
        for turn in range(len(JOBS)):
            held = psutil.Process(driver.until(lambda turn=turn: attempts(gate)[turn:])[0][0])
            assert held.cmdline()[0] == str(cluster.python) and drafts(out)
            workers = [worker.pid for worker in cluster.workers]
            (executor,) = (parent for parent in held.parents() if parent.ppid() in workers)
            executor.kill()
        driver.finish()
    assert [sorted(tried) for tried in attempts(gate)] == [[0, 1], [0, 1]]
    assert contents(out) == expected_of_mine and not drafts(out)


def test_a_killed_driver_and_a_rerun(expected, cluster, cli, both, out, tmp_path):
    def finished():
        files = [*out.glob("_state/*/markers/*.json"), *out.glob(f"*/*-{'?' * 20}.parquet")]
        return {file: (file.stat().st_ino, file.stat().st_mtime_ns) for file in files}

    for job, *arguments in both:
        gate = tmp_path / f"gate-{job}"
        script = ROOT / "jobs" / f"{job}.py"
        with cluster.submit(tmp_path, script, *arguments, conf={"spark.executorEnv.GATE": gate}) as driver:
            driver.until(lambda gate=gate: attempts(gate) and "1 left; running" in cli("status", out))
            driver.end()
        assert f"{job}: {SHARDS - 1} done, 0 failed, 1 left; stopped" in cli("status", out)
    before = finished()
    assert before and drafts(out)
    with cluster.submit_calls(tmp_path, both) as driver:
        driver.finish()
    assert [counts(out, job)["resumed"] for job in JOBS] == [SHARDS - 1] * 2
    assert before.items() < finished().items()
    assert contents(out) == expected and not drafts(out)


def test_speculative_duplicates(expected, cluster, both, out, tmp_path):
    gate = tmp_path / "gate"
    conf = {
        "spark.executorEnv.GATE": gate,
        "spark.speculation": "true",
        "spark.speculation.quantile": 0.5,
        "spark.speculation.multiplier": 1,
        "spark.speculation.efficiency.enabled": "false",
        "spark.task.maxFailures": 1,  # so a second attempt cannot be a retry
    }
    with cluster.submit_calls(tmp_path, both, conf) as driver:
        driver.finish()
    assert [len(set(tried.values())) for tried in attempts(gate)] == [2, 2]
    assert contents(out) == expected and not drafts(out)
