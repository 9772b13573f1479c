"""This module allows one run of a job at a time in a folder. Object stores lack locks, so a run renews a lease file."""

import os
import socket
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, NamedTuple

import msgspec
import psutil

from miner.errors import MinerError
from miner.io.locations import Location
from udfs.layout import Folder

RENEWAL_SECONDS = 20
EXPIRY_SECONDS = 120


class LeaseHolder(NamedTuple):
    host: str
    pid: Annotated[int, msgspec.Meta(gt=0, lt=1 << 31)]


def lease_holders(folder: Folder, now: float) -> dict[Location, str | None]:
    """Map each lease file to a description of its holder, or to None if it has expired or its local process is dead."""
    ages = {file: now - info.mtime.timestamp() for file, info in folder.leases.files() if file.name.endswith(".json")}
    return {lease: _live_holder(lease, age) for lease, age in ages.items()}


def _live_holder(lease: Location, age: float) -> str | None:
    holder = lease.read_json(LeaseHolder)  # a lease is written atomically, so a damaged one is left from a crash
    if holder is None or age > EXPIRY_SECONDS:
        return None
    is_dead = holder.host == socket.gethostname() and not _is_running(holder.pid)
    return None if is_dead else f"process {holder.pid} on {holder.host}"


def _is_running(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE  # in a container, it may never be reaped
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:
        return True


@contextmanager
def leased(folder: Folder) -> Iterator[Location]:
    """Hold a lease for the block. It is written before others are read, so of two racing runs one sees the other."""
    lease, holder = folder.leases / f"{uuid.uuid4().hex}.json", LeaseHolder(socket.gethostname(), os.getpid())
    folder.leases.make_folder()
    lease.write_json(holder)
    released = threading.Event()

    def renew() -> None:
        while not released.wait(RENEWAL_SECONDS):
            with suppress(OSError):
                if lease.exists():
                    lease.write_json(holder)

    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        for other, rival in lease_holders(folder, now=lease.info().mtime.timestamp()).items():  # by the store's clock
            if other != lease and rival:
                raise MinerError(
                    f"Another {folder.job} ({rival}) is writing to {folder.root}. Wait for it or choose another "
                    f"folder. If it has died, try again in {EXPIRY_SECONDS // 60} minutes."
                )
            if other != lease:
                other.remove()
        yield lease
    finally:
        released.set()
        renewer.join()
        with suppress(OSError):
            lease.remove()
