"""Read and write files through pyarrow's filesystems, so that a path may be local or a URI."""

import io
import json
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

import msgspec
import pyarrow as pa
from pyarrow import fs

from miner.errors import MinerError

READ_AHEAD = 16 << 20  # an object store gets a request for each read, however small
SMALL_READ_AHEAD = 1 << 20  # enough for a file's first lines, or for a Parquet footer
JsonType = TypeVar("JsonType")
_OPTIONS = re.compile(r"\?[^?]*=[^?]*$")  # any other question mark is a wildcard
_SURROGATE = re.compile(r"[\udc80-\udcff]")  # how Python represents the bytes of a name that are not UTF-8
_filesystem_and_base = cache(fs.FileSystem.from_uri)


@dataclass(frozen=True)
class Location:
    """A Location names a file or a folder. It contains only strings, so that it can be sent to another process."""

    path: str
    # A URI's scheme, bucket and options, or empty for a local path. It may contain keys, so is never shown or stored.
    root: str = field(default="", repr=False)

    @classmethod
    def of(cls, name: "str | os.PathLike[str]") -> "Location":
        name = os.fspath(name)
        scheme, separator, rest = name.partition("://")
        if not separator:
            return cls(os.path.abspath(os.path.expanduser(name)))
        if scheme == "file":
            return cls(os.path.abspath(fs.FileSystem.from_uri(name)[1]))
        options = "".join(_OPTIONS.findall(rest))
        authority, _, path = rest.removesuffix(options).partition("/")
        root = f"{scheme.replace('s3a', 's3')}://{authority}/{options}"
        try:
            _, base = _filesystem_and_base(root)
        except (OSError, pa.ArrowException) as error:
            raise MinerError(f"Cannot open this {scheme}:// address: check its scheme, bucket and options.") from error
        return cls(f"{base.rstrip('/')}/{path}".rstrip("/"), root)

    def __str__(self) -> str:
        return f"{self.root.partition('://')[0]}://{self.path}" if self.root else self.path

    def __truediv__(self, name: str) -> "Location":
        return Location(f"{self.path.rstrip('/')}/{name}", self.root)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> "Location":
        return Location(self.path.rpartition("/")[0] or "/", self.root)

    @property
    def filesystem(self) -> fs.FileSystem:
        if _SURROGATE.search(self.path):
            raise MinerError(f"{self.path!a} is not named in UTF-8, which only corpus files need not be: rename it.")
        return _filesystem_and_base(self.root)[0] if self.root else fs.LocalFileSystem()

    def info(self) -> fs.FileInfo:
        return self.filesystem.get_file_info(self.path)

    def exists(self) -> bool:
        return self.info().type != fs.FileType.NotFound

    def sibling(self, name: str) -> "Location | None":
        """Return the file of that name in the same folder, or None if there is none."""
        file = self.parent / name
        return file if (file.exists() if self.root else os.path.isfile(file.path)) else None

    def files(self, recursive: bool = False) -> list[tuple["Location", fs.FileInfo]]:
        """Return the files in this folder, sorted by path. A missing folder has none."""
        infos = self.filesystem.get_file_info(fs.FileSelector(self.path, allow_not_found=True, recursive=recursive))
        files = {}
        for info in infos:
            with suppress(UnicodeDecodeError):  # a name that is not UTF-8 is not one that we wrote
                files[info.path] = info
        return [(Location(path, self.root), info) for path, info in sorted(files.items()) if info.is_file]

    def open(self, read_ahead: int = READ_AHEAD) -> Any:
        """Open the file for reading, as a seekable binary file."""
        if not self.root:
            return pa.OSFile(os.fsencode(self.path))
        return io.BufferedReader(self.filesystem.open_input_file(self.path), read_ahead)

    def read(self) -> bytes:
        with self.open(SMALL_READ_AHEAD) as file:
            return file.read()

    def read_json(self, schema: type[JsonType]) -> JsonType | None:
        """Return the content as `schema`, or None if the file is missing or does not fit, as after a power cut."""
        try:
            return msgspec.convert(json.loads(self.read()), schema)
        except (FileNotFoundError, ValueError):
            return None

    def make_folder(self) -> None:
        if not self.root or not self.exists():
            self.filesystem.create_dir(self.path)

    def check_writable(self) -> None:
        """Create the file's folder, and raise MinerError if nothing can be written there."""
        try:
            self.parent.make_folder()
            probe = self.parent / f".{uuid.uuid4().hex}.tmp"
            probe.write(b"")
            probe.remove()
        except OSError as error:
            raise MinerError(f"Cannot write {self} ({error}): choose another place.") from error

    def remove(self) -> None:
        with suppress(FileNotFoundError):
            self.filesystem.delete_file(self.path)

    def remove_folder(self) -> None:
        with suppress(FileNotFoundError):
            self.filesystem.delete_dir(self.path)

    def move(self, target: "Location") -> None:
        """Move this file to the target, replacing it. The target's folder must exist."""
        try:
            self.filesystem.move(self.path, target.path)
        except NotImplementedError as error:
            raise OSError("this store cannot move files; on Azure, that takes a hierarchical namespace") from error

    @contextmanager
    def writing(self, drafts: "Location | None" = None) -> Iterator[pa.NativeFile]:
        """Yield a stream to a temporary file in `drafts`, which on success replaces this one, with its permissions."""
        draft = (drafts or self.parent) / f".{uuid.uuid4().hex}.tmp"
        try:
            with self.filesystem.open_output_stream(draft.path, compression=None) as stream:
                if not self.root:
                    with suppress(FileNotFoundError, PermissionError):  # the file is new, or the disk has no modes
                        shutil.copymode(self.path, draft.path)
                yield stream
            draft.move(self)
        except BaseException:
            with suppress(OSError):
                draft.remove()
            raise

    def write(self, content: bytes) -> None:
        with self.writing() as stream:
            stream.write(content)

    def write_json(self, content: Any) -> None:
        self.write(json.dumps(msgspec.to_builtins(content), indent=1).encode() + b"\n")


def without_keys(argument: str) -> str:
    """Return a command's argument without a URI's user, password and options, any of which may hold a key."""
    return _OPTIONS.sub("", re.sub(r"://[^/]*@", "://", argument)) if "://" in argument else argument
