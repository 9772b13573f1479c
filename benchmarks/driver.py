"""Time jobs in a Spark session that has already started, so that the JVM's start-up is not counted.

The session lives in a subprocess, which runs this module. For each line of arguments that it reads, it runs that
command and prints the seconds that it took.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import IO, Any, NamedTuple

from benchmarks.harness import CORES, ROOT, read_record


class Timing(NamedTuple):
    seconds: float
    words: int

    def __sub__(self, other: "Timing") -> "Timing":
        return Timing(self.seconds - other.seconds, self.words - other.words)


class Driver:
    def __init__(self, process: "subprocess.Popen[str]", log: IO[str]) -> None:
        self.process, self.log = process, log

    def run(self, job: str, corpus: Path, output: Path, *options: Any) -> Timing:
        arguments = list(map(str, (job, corpus, "--output", output, *options)))
        assert self.process.stdin and self.process.stdout
        print(json.dumps(arguments), file=self.process.stdin, flush=True)
        if not (seconds := self.process.stdout.readline()):
            self.log.seek(0)
            raise SystemExit(f"{self.log.read()[-2000:]}\nThis failed: sluice-miner {' '.join(arguments)}")
        return Timing(float(seconds), read_record(output, job)["counts"]["tokens"])


@contextmanager
def start_driver(cores: int = CORES) -> Iterator[Driver]:
    command, pipe = [sys.executable, "-m", "benchmarks.driver", str(cores)], subprocess.PIPE
    with (
        tempfile.TemporaryFile("a+") as log,
        subprocess.Popen(command, cwd=ROOT, text=True, stdin=pipe, stdout=pipe, stderr=log) as process,
    ):
        yield Driver(process, log)


def _serve() -> None:
    from jobs.cli import main
    from jobs.runtime.spark import session

    with session("benchmarks", f"local[{sys.argv[1]}]", verbose=False):
        for line in sys.stdin:
            began = time.perf_counter()
            try:
                with redirect_stdout(sys.stderr):
                    main(json.loads(line))
            except SystemExit as exit_request:
                if exit_request.code:
                    raise
            print(time.perf_counter() - began, flush=True)


if __name__ == "__main__":
    _serve()
