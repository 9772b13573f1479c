"""One run of a job at a time in a folder. Object stores have no locks, so a run holds a file that it keeps fresh."""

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


class Holder(NamedTuple):
    host: str
    pid: Annotated[int, msgspec.Meta(gt=0, lt=1 << 31)]


def holders(folder: Folder, now: float) -> dict[Location, str | None]:
    """Each lease, with its holder if that still runs. A dead process on this machine is known at once."""
    files = folder.leases.files()
    return {
        lease: _holder(lease, now - info.mtime.timestamp()) for lease, info in files if lease.name.endswith(".json")
    }


def _holder(lease: Location, age: float) -> str | None:
    """A lease appears whole or not at all, so a damaged one is left from a crash."""
    holder = lease.read_json(Holder)
    if holder is None or age > EXPIRY_SECONDS:
        return None
    is_dead = holder.host == socket.gethostname() and not _runs(holder.pid)
    return None if is_dead else f"process {holder.pid} on {holder.host}"


def _runs(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE  # in a container, it may never be reaped
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:
        return True


@contextmanager
def leased(folder: Folder) -> Iterator[Location]:
    """Write first and look second: of two runs that start together, at least one sees the other."""
    lease, holder = folder.leases / f"{uuid.uuid4().hex}.json", Holder(socket.gethostname(), os.getpid())
    folder.leases.make_folder()
    lease.write_json(holder)
    released = threading.Event()

    def renew() -> None:
        while not released.wait(RENEWAL_SECONDS):
            with suppress(OSError):
                if lease.exists():
                    lease.write_json(holder)

    renewing = threading.Thread(target=renew, daemon=True)
    renewing.start()
    try:
        for other, rival in holders(folder, now=lease.info().mtime.timestamp()).items():  # by the store's own clock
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
        renewing.join()
        with suppress(OSError):
            lease.remove()
