"""This module makes Ctrl-C exit at once. A job resumes safely, and compiling and tasks cannot be asked to stop."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from miner.io.locations import Location


@contextmanager
def ending_on_interrupt(leases: list[Location]) -> Iterator[None]:
    """On Ctrl-C, remove the leases, so that no task publishes more, and exit. The JVM and its workers then exit too."""
    terminal = os.dup(2)  # standard error may be redirected, or in mid-line, when the signal comes

    def stop(*_: Any) -> NoReturn:
        with suppress(OSError):
            for lease in leases:
                lease.remove()
            os.write(terminal, b"\nStopped. Finished shards are kept, and the same command resumes.\n")
        os._exit(1)

    try:
        with handling_interrupt(stop):
            yield
    finally:
        os.close(terminal)


@contextmanager
def handling_interrupt(handler: Any) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():  # only the main thread handles signals
        yield
        return
    previous_handler = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous_handler)
