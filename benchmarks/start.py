"""Measure how long a new user waits for the first results, for docs/performance.md."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.harness import ROOT
from benchmarks.pages import markdown, publish

_SHOW = [sys.executable, "-c", "from jobs.cli import main; main()", "show", "The pump broke. Nobody knows why."]
_SHOW_REPEATS = 5


def _seconds(command: list[str], work: Path) -> float:
    """Time a command with a cache of compiled kernels that is empty at first."""
    began, environment = time.perf_counter(), os.environ | {"NUMBA_CACHE_DIR": str(work / "kernels")}
    subprocess.run(command, cwd=ROOT, env=environment, check=True, capture_output=True)
    return time.perf_counter() - began


def measure(work: Path) -> None:
    skip_install = [f"--assume-old={sys.prefix}/.base", f"VENV={sys.prefix}"]
    first_run = _seconds(["make", "resolve-corpus", f"OUT={work / 'first'}", *skip_install], work)
    _seconds(_SHOW, work)  # compiles the remaining kernels
    show = median(_seconds(_SHOW, work) for _ in range(_SHOW_REPEATS))
    rows = [["The first `make resolve-corpus`", f"{first_run:.1f}"], ["`show`, after the first time", f"{show:.1f}"]]
    publish("performance.md", "start", markdown(["work", "seconds"], rows))
