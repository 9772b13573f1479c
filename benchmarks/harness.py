"""Run a job as a user would, and measure its time and memory."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "miner" / "bundled" / "sample"
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
FAST = ("--model", "fast")
SPACY = ("--parser", "spacy")
FAST_WITH_SPACY = (*FAST, *SPACY)


class Measurement(NamedTuple):
    seconds: float
    worker_mb: float  # peak resident memory of the largest Python worker
    driver_mb: float  # of the driver's Python
    jvm_mb: float
    record: dict[str, Any]  # the job's own record, such as mine.json


def read_record(output: Path, job: str) -> dict[str, Any]:
    return json.loads((output / f"{job}.json").read_text())


def run_job(job: str, corpus: Path, output: Path, *options: str, cores: int = CORES) -> Measurement:
    """Run a job in a new process, and measure the whole command, including its start-up."""
    command = [sys.executable, str(ROOT / "jobs" / f"{job}.py"), str(corpus), "--output", str(output), "--force"]
    began = time.perf_counter()
    driver = psutil.Popen(
        [*command, "--master", f"local[{cores}]", *options], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    peaks = {"worker": 0.0, "driver": 0.0, "jvm": 0.0}
    while True:
        with suppress(psutil.Error):
            for process in [driver, *driver.children(recursive=True)]:
                role = "driver" if process is driver else "jvm" if process.name() == "java" else "worker"
                peaks[role] = max(peaks[role], process.memory_info().rss / 1e6)
        with suppress(subprocess.TimeoutExpired):
            errors = driver.communicate(timeout=0.5)[1]
            break
    seconds = time.perf_counter() - began
    if driver.returncode:
        raise SystemExit(f"{job} failed:\n{errors.decode()}")
    return Measurement(seconds, peaks["worker"], peaks["driver"], peaks["jvm"], read_record(output, job))


def repeat_shard(shard: Path, folder: Path, files: int, copies: int = 1) -> Path:
    """Fill a folder with `files` hard links to one file, which holds `copies` copies of the shard."""
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.iterdir():
        old.unlink()
    (folder / ".content").write_bytes(shard.read_bytes() * copies)
    for n in range(files):
        (folder / f"{n:04d}-{shard.name}").hardlink_to(folder / ".content")
    return folder
