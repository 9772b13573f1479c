"""Protect files: an input is never replaced, and replacing anything but our own unchanged output takes --force.

A CSV file or a model has no field for a checksum. So each output's kind and hash are kept in a hidden folder beside it.
"""

import hashlib
import os
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
from pyarrow.fs import FileType

from miner.errors import MinerError
from miner.io.listing import listing
from miner.io.locations import Location
from miner.io.names import digest

_CHECKSUMS = ".sluice-miner"


@dataclass(frozen=True)
class Guard:
    """A Guard knows which files one command must not replace."""

    inputs: list[Location]
    force: bool

    def check(self, file: Location, is_ours: Callable[[Location], bool]) -> None:
        """Raise MinerError unless the file may be written."""
        info = file.info()
        if info.type == FileType.NotFound:
            return
        if not info.is_file:
            kind = "a folder" if info.type == FileType.Directory else "a device or a pipe"
            raise MinerError(f"Cannot write {file} (it is {kind}): choose another place.")
        if _identity(file) in self._identities:
            raise MinerError(f"{file} is an input, and inputs are never replaced: write to another place.")
        if not (self.force or is_ours(file)):
            raise MinerError(
                f"{file} is there already, and is not this command's own untouched output: "
                "write to another place, move that file, or replace it with --force."
            )

    def output(self, file: Location, kind: str) -> "Output":
        """Return an Output for the file, having checked it now so that no long work is done in vain."""
        output = Output(file, kind, self)
        output.check()
        file.check_writable()
        return output

    @cached_property
    def _identities(self) -> set[Hashable]:
        return set(map(_identity, self.inputs))


@dataclass(frozen=True)
class Output:
    location: Location
    kind: str  # such as "csv" or "model"
    guard: Guard

    def check(self) -> None:
        self.guard.check(self.location, self._is_untouched)

    @contextmanager
    def writing(self) -> Iterator[pa.NativeFile]:
        """Yield a stream whose content replaces the file, or the one that a link leads to."""
        self.check()
        with _resolve_links(self.location).writing() as stream:
            yield stream
        self._checksum_file.parent.make_folder()
        self._checksum_file.write(self._checksum_line())

    def write(self, content: bytes) -> None:
        with self.writing() as stream:
            stream.write(content)

    def remove(self) -> None:
        self.check()
        self.location.remove()
        self._checksum_file.remove()

    @property
    def _checksum_file(self) -> Location:
        file = _resolve_links(self.location)
        return file.parent / _CHECKSUMS / digest(file.name)

    def _is_untouched(self, file: Location) -> bool:
        """Return whether the checksum matches or, if none is kept, whether the file is empty, as from `mktemp`."""
        if not self._checksum_file.exists():
            return not file.info().size
        return self._checksum_file.read() == self._checksum_line()

    def _checksum_line(self) -> bytes:
        with self.location.open() as content:
            return f"{self.kind} {hashlib.file_digest(content, 'sha256').hexdigest()}\n".encode()


def files_in(names: Iterable[str | None]) -> list[Location]:
    """Return every file that some paths and globs name. None, for an option that was not given, is skipped."""
    return [file.location for name in names if name for file in listing(Location.of(name)).files]


@contextmanager
def preserving_permissions(files: Iterable[Location]) -> Iterator[None]:
    """Restore the files' permissions after a block that deletes and rewrites them."""
    modes = {file.path: os.stat(file.path).st_mode for file in files if not file.root and file.exists()}
    try:
        yield
    finally:
        for path, mode in modes.items():
            with suppress(FileNotFoundError, PermissionError):  # it is gone, or is another user's
                os.chmod(path, mode)


def _resolve_links(file: Location) -> Location:
    return file if file.root else Location(os.path.realpath(file.path))


def _identity(file: Location) -> Hashable:
    """Return a key that is the same for every path to a file, whether through links or in another letter case."""
    if file.root or not os.path.exists(file.path):
        return str(file)
    status = os.stat(file.path)
    return status.st_dev, status.st_ino
