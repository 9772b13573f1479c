"""Jobs of this code or of the first release, timed in a Spark session that has already started.

As a script, this file is such a driver: it makes each call that it reads, and answers with the seconds and the counts.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import IO, Any, NamedTuple

RELEASE = "cd614bf"


class Timed(NamedTuple):
    seconds: float
    words: int

    def __sub__(self, other: "Timed") -> "Timed":
        return Timed(self.seconds - other.seconds, self.words - other.words)


class Driver:
    def __init__(self, process: "subprocess.Popen[str]", log: IO[str]) -> None:
        self.process, self.log = process, log

    def time(self, job: str, corpus: Path, output: Path, *options: Any) -> Timed:
        call = list(map(str, (job, corpus, "--output", output, *options)))
        assert self.process.stdin and self.process.stdout
        print(json.dumps(call), file=self.process.stdin, flush=True)
        if not (answer := self.process.stdout.readline()):
            self.log.seek(0)
            raise SystemExit(f"{self.log.read()[-2000:]}\nThis failed: sluice-miner {' '.join(call)}")
        return Timed(float(answer), json.loads((output / f"{job}.json").read_text())["counts"]["tokens"])


@contextmanager
def driver_of(tree: Path, cores: int) -> Iterator[Driver]:
    command, pipe = [sys.executable, "-P", __file__, str(cores)], subprocess.PIPE
    with (
        tempfile.TemporaryFile("a+") as log,
        subprocess.Popen(command, cwd=tree, env=using(tree), text=True, stdin=pipe, stdout=pipe, stderr=log) as process,
    ):
        yield Driver(process, log)


def using(tree: Path, **more: str) -> dict[str, str]:
    """Variables under which Python, and Spark's workers, import our packages from that tree."""
    return os.environ | {"PYTHONPATH": str(tree), "PYSPARK_PYTHON": sys.executable} | more


def released_tree(root: Path, work: Path) -> Path:
    tree = work / RELEASE
    if not tree.exists():
        archive = subprocess.run(["git", "archive", RELEASE], cwd=root, capture_output=True)
        if archive.returncode:
            raise SystemExit(f"The first release, {RELEASE}, is not in this checkout: run `git fetch --unshallow`.")
        tree.mkdir()
        subprocess.run(["tar", "-x", "-C", tree], input=archive.stdout, check=True)
    return tree


def _serve(cores: str) -> None:
    import importlib

    from jobs.cli import main

    is_release = Path(os.environ["PYTHONPATH"]).name == RELEASE
    spark = importlib.import_module("jobs.spark" if is_release else "jobs.runtime.spark")
    with spark.session("benchmarks", f"local[{cores}]", verbose=False):
        for line in sys.stdin:
            began = time.perf_counter()
            try:
                with redirect_stdout(sys.stderr):
                    main(json.loads(line))
            except SystemExit as ending:
                if ending.code:
                    raise
            print(time.perf_counter() - began, flush=True)


if __name__ == "__main__":
    _serve(sys.argv[1])
