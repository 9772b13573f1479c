"""This module compiles the kernels once, on several cores, so that the workers on this machine find them ready."""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import click

from jobs.runtime.corpus import Corpus
from miner import jit
from miner.spark import shipping
from udfs import kernels

_PARTS = {"detection": kernels.compile_detection, "features": kernels.compile_features}
_NEEDS = {"parse": [], "pmi": ["detection"], "resolve": ["detection", "features"]}  # besides the readers


def start_compiling(jobs: Collection[str], corpus: Corpus) -> dict[str, list[Future[None]]]:
    """Compile the uncached kernels in the background, and return the futures that each stage must wait for.

    A failure is ignored here, since the workers then try again and report its cause.
    """
    readers = {
        "text" if format.needs_parser else format.name: partial(kernels.compile_reader, file, corpus.reading)
        for file, format in corpus.formats.items()
    }
    parts = readers | {name: _PARTS[name] for job in jobs for name in _NEEDS[job]}
    threads = ThreadPoolExecutor(os.cpu_count())
    stamps = {name: jit.cache_path(f"{name}-{shipping.fingerprint()}") for name in parts}
    started = {
        name: threads.submit(_compile, parts[name], stamp)
        for name, stamp in stamps.items()
        if stamp and not stamp.exists()
    }
    if started:
        click.echo("Compiling the kernels. This happens once, and takes up to a minute.", err=True)
    return {job: [started[name] for name in (*readers, *_NEEDS[job]) if name in started] for job in jobs}


def _compile(part: Callable[[], None], stamp: Path) -> None:
    """Compile one part in a subprocess, since numba compiles only one kernel at a time in a process."""
    command = [sys.executable, "-m", __name__]
    if subprocess.run(command, input=pickle.dumps(part), cwd=shipping.ROOT, capture_output=True).returncode == 0:
        stamp.touch()


if __name__ == "__main__":
    gc.disable()  # numba would spend a fifth of its time there
    pickle.load(sys.stdin.buffer)()
