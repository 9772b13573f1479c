"""Compiling the kernels once, on several cores, so that the workers on this machine find them ready."""

import gc
import pickle
import subprocess
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import click

from jobs.runtime import shipping
from miner import jit
from miner.formats.base import Format, ReadOptions
from miner.io.streams import InputFile
from udfs import kernels

_OF_JOBS = {"parse": [], "pmi": ["detection"], "resolve": ["detection", "features"]}


def start_compiling(jobs: list[str], formats: Mapping[InputFile, Format], reading: ReadOptions) -> list[Future[None]]:
    """What has not been compiled yet for this code. If that fails, the workers compile, or say what is wrong."""
    parts: dict[str, Callable[[], None]] = {
        "text" if format.needs_parser else format.name: partial(kernels.compile_reader, file, reading)
        for file, format in formats.items()
    }
    parts |= {name: getattr(kernels, f"compile_{name}") for job in jobs for name in _OF_JOBS[job]}
    code = shipping.fingerprint()
    stamps = {name: jit.cache_place(f"{name}-{code}") for name in parts}
    missing = {stamp: parts[name] for name, stamp in stamps.items() if stamp and not stamp.exists()}
    if missing:
        click.echo("Compiling the kernels. This happens once, and takes up to a minute.", err=True)
    threads = ThreadPoolExecutor(len(missing) or 1)
    return [threads.submit(_compile, part, stamp) for stamp, part in missing.items()]


def _compile(part: Callable[[], None], stamp: Path) -> None:
    """In a process of its own, since numba compiles one kernel at a time."""
    done = subprocess.run(
        [sys.executable, "-m", __name__], input=pickle.dumps(part), cwd=shipping.ROOT, capture_output=True
    )
    if done.returncode == 0:
        stamp.touch()


if __name__ == "__main__":
    gc.disable()  # numba would spend a fifth of its time there
    pickle.load(sys.stdin.buffer)()
