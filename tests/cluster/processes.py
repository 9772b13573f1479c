"""Starting, awaiting and ending the tests' own processes, and reading what the jobs leave."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
import venv
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from tests.helpers import counts, rows

ROOT = Path(__file__).parents[2]
MINER = (sys.executable, "-c", f"import sys; sys.path[0] = {str(ROOT)!r}; from jobs.cli import main; main()")
JOBS = ("pmi", "resolve")
TABLES = ("pmi", "sluices", "candidates", "lookalikes", "documents", "repeats", "problems")
SHARDS = 6
PATIENCE = 600  # seconds; only a hang should reach it


def contents(out):
    """Every table's rows, and the jobs' counts."""
    records = {f"{job}.json": counts(out, job) | {"resumed": 0} for job in JOBS}
    return {table: rows(out / table) for table in TABLES} | records


def environment(**more):
    """Ours, without whatever would point a child at other code, another Spark or another store."""
    foreign = ("PYTHON", "PYSPARK", "SPARK", "VIRTUAL_ENV", "AWS_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    return kept | {"SPARK_LOCAL_IP": "127.0.0.1", "AWS_EC2_METADATA_DISABLED": "true"} | more


def run(*command, cwd, status=0, **variables):
    """Returns all that the command printed."""
    with started(command, Path(cwd, "run.log"), **variables) as process:
        return process.finish(status)


class Process(subprocess.Popen):
    def __init__(self, command, log, variables):
        self.log = log
        with open(log, "w") as file:
            streams = {"stdin": subprocess.DEVNULL, "stdout": file, "stderr": file}
            super().__init__(list(map(str, command)), cwd=log.parent, env=environment(**variables), **streams)

    def output(self):
        return self.log.read_text(errors="replace")

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert self.poll() is None and time.monotonic() < deadline, self.output()
            time.sleep(0.1)
        return result

    def finish(self, status=0):
        with suppress(subprocess.TimeoutExpired):
            self.wait(PATIENCE)
        assert self.returncode == status, self.output()
        return self.output()

    def family(self):
        return [psutil.Process(self.pid), *psutil.Process(self.pid).children(recursive=True)]

    def addresses(self):
        """Where it listens."""
        sockets = psutil.Process(self.pid).net_connections()
        return {s.laddr.ip.removeprefix("::ffff:") for s in sockets if s.status == psutil.CONN_LISTEN}

    def end(self):
        """With its descendants, all stopped first so that none can tidy up after another."""
        family = self.family() if self.poll() is None else []
        for action in (psutil.Process.suspend, psutil.Process.kill):
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    action(member)
        self.wait()
        for member in family:  # a large process takes a moment to die
            with suppress(psutil.NoSuchProcess):
                while member.is_running() and member.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(0.02)


@contextmanager
def started(command, log, **variables):
    process = Process(command, log, variables)
    try:
        yield process
    finally:
        process.end()


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def gated_python(folder):
    """A bare Python that loads gate.py."""
    python, packages = bare_python(folder)
    shutil.copy(Path(__file__).with_name("gate.py"), packages)
    (packages / "gate.pth").write_text("import gate")  # sorts after dependencies.pth
    return python


def bare_python(folder):
    """An environment with our dependencies but not us. Returns its Python and its folder of packages."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/python*/site-packages")
    # The .pth files of a folder that is named this way are not read, and so neither is the editable install.
    (packages / "dependencies.pth").write_text("\n".join({sysconfig.get_path(lib) for lib in ("purelib", "platlib")}))
    python = folder / "bin" / "python"
    probe = "from importlib.util import find_spec; print(*filter(find_spec, ['miner', 'udfs', 'jobs', 'numba']))"
    assert run(python, "-c", probe, cwd=folder).split() == ["numba"]
    return python, packages
