"""How long a new user waits, beside the first release."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.drivers import RELEASE, released_tree, using
from benchmarks.harness import ROOT
from benchmarks.pages import markdown, publish

_SHOW = [sys.executable, "-c", "from jobs.cli import main; main()", "show", "The pump broke. Nobody knows why."]
_SHOWS = 5


def _seconds(command: list[Any], tree: Path, work: Path) -> float:
    began, variables = time.perf_counter(), using(tree, NUMBA_CACHE_DIR=str(work / "kernels" / tree.name))
    subprocess.run(command, cwd=tree, env=variables, check=True, capture_output=True)
    return time.perf_counter() - began


def start(work: Path) -> None:
    trees, first = (released_tree(ROOT, work), ROOT), []
    for tree in trees:
        installed = [f"--assume-old={sys.prefix}/.base", f"VENV={sys.prefix}"]
        first.append(_seconds(["make", "resolve-corpus", f"OUT={work / 'first' / tree.name}", *installed], tree, work))
        _seconds(_SHOW, tree, work)  # compiles the rest
    rounds = [[_seconds(_SHOW, tree, work) for tree in trees] for _ in range(_SHOWS)]
    timed = {
        "The first `make resolve-corpus`": first,
        "`show`, after the first time": map(median, zip(*rounds, strict=True)),
    }
    rows = [[name, f"{now:.1f}", f"{then:.1f}", f"{then / now:.1f}"] for name, (then, now) in timed.items()]
    publish("performance.md", "start", markdown(["work", "seconds", f"with {RELEASE}", "times faster"], rows))
