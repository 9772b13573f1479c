"""Ctrl-C ends a job at once. A job is safe to crash, while compiling and Spark's tasks cannot be asked to stop."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from miner.io.locations import Location


@contextmanager
def ending_on_interrupt(leases: list[Location]) -> Iterator[None]:
    """Without its lease, no task publishes more. The JVM ends when we do, and takes its workers with it."""
    terminal = os.dup(2)  # standard error may be diverted, or in mid-line, when the signal comes

    def end(*_: Any) -> NoReturn:
        with suppress(OSError):
            for lease in leases:
                lease.remove()
            os.write(terminal, b"\nStopped. Finished shards are kept, and the same command resumes.\n")
        os._exit(1)

    try:
        with handling_interrupt(end):
            yield
    finally:
        os.close(terminal)


@contextmanager
def handling_interrupt(handler: Any) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():  # Python gives signals to no other
        yield
        return
    before = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
