"""One run of a job at a time in a folder. Object stores have no locks, so a run holds a file that it keeps fresh."""

import os
import socket
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from miner.errors import MinerError
from miner.files import Location
from udfs.layout import Folder

RENEWAL_SECONDS = 20
EXPIRY_SECONDS = 120


def holders(folder: Folder, now: float) -> dict[Location, str | None]:
    """Each lease, with its holder if that still runs. A dead process on this machine is known at once."""
    files = folder.leases.files()
    return {
        lease: _holder(lease, now - info.mtime.timestamp()) for lease, info in files if lease.name.endswith(".json")
    }


def _holder(lease: Location, age: float) -> str | None:
    """A lease appears whole or not at all, so a damaged one is left from a crash."""
    match lease.read_json():
        case [str(host), int(pid)] if 0 < pid < 1 << 31 and age <= EXPIRY_SECONDS:
            return None if host == socket.gethostname() and not _runs(pid) else f"process {pid} on {host}"
    return None


def _runs(pid: int) -> bool:
    try:
        if os.name == "posix":
            os.kill(pid, 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        pass
    with suppress(OSError):  # in a container, a killed process may never be reaped
        return not Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2].startswith(b"Z")
    return True


@contextmanager
def leased(folder: Folder) -> Iterator[Location]:
    """Write first and look second: of two runs that start together, at least one sees the other."""
    lease, holder = folder.leases / f"{uuid.uuid4().hex}.json", [socket.gethostname(), os.getpid()]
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
