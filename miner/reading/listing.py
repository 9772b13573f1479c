"""The files that a file, a folder or a glob stands for."""

import glob
import os
import re
import stat
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from miner.files import Location

_WILDCARDS = {r"\*\*/": "(?:.*/)?", r"\*": "[^/]*", r"\?": "[^/]", r"\[!": "[^", r"\[": "[", r"\]": "]", r"\-": "-"}


class File(NamedTuple):
    location: Location
    real: str  # where links lead
    size: int
    modified: int  # in nanoseconds
    dangling: bool = False  # a link that leads nowhere


class Listing(NamedTuple):
    folder: Location  # the folder that was named; else the one that holds the file, or the glob's first wildcard
    files: dict[File, str]  # each with the path that matched: its own, or that of a folder above it


def listing(location: Location) -> Listing:
    """Names that start with a dot are passed over, unless they are spelled out."""
    if files := dict.fromkeys(_files(location), location.path):
        is_file = next(iter(files)).location == location
        return Listing(location.parent if is_file else location, files)
    if not glob.has_magic(location.path):
        return Listing(location, {})
    folder = Location(re.split(r"[*?\[]", location.path)[0], location.root).parent
    if not location.root and "**" not in location.path:  # Python's ** would go round a loop of links
        paths = sorted(glob.glob(location.path))
        return Listing(folder, {file: path for path in paths for file in _files(Location(path))})
    pattern = re.sub("|".join(map(re.escape, _WILDCARDS)), lambda match: _WILDCARDS[match[0]], re.escape(location.path))
    matches = {file: re.fullmatch(f"({pattern})(/.*)?", file.location.path) for file in _files(folder)}
    return Listing(folder, {file: match[1] for file, match in matches.items() if match})


def _files(location: Location) -> Iterator[File]:
    if location.root:
        return _stored_files(location)
    if os.path.isdir(location.path):
        return _walk(location.path)
    return _local_file(location.path, os.path.realpath(location.path))


def _stored_files(location: Location) -> Iterator[File]:
    own = location.info()
    for file, info in [(location, own)] if own.is_file else location.files(recursive=True):
        if "/." not in file.path.removeprefix(location.path):
            yield File(file, str(file), info.size, info.mtime_ns or 0)


def _walk(top: str) -> Iterator[File]:
    """Each real folder once, and through a link only if there is no other way to it."""
    waiting, seen = deque([top]), set(map(str, Path(top).resolve().parents))
    while waiting:
        folder = waiting.popleft()
        real = os.path.realpath(folder)
        if real in seen:
            continue
        seen.add(real)
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if entry.name.startswith("."):
                continue
            target = os.path.realpath(entry.path) if entry.is_symlink() else os.path.join(real, entry.name)
            if not os.path.isdir(target):
                yield from _local_file(entry.path, target)
            elif not entry.is_symlink():
                waiting.appendleft(entry.path)
            elif not Path(real).is_relative_to(target):  # a link upwards is a loop
                waiting.append(entry.path)


def _local_file(path: str, real: str) -> Iterator[File]:
    """Nothing for what is missing, nor for a pipe or a device."""
    try:
        status = os.stat(path)
    except PermissionError:
        raise
    except OSError:
        if os.path.islink(path):
            yield File(Location(path), path, 0, 0, dangling=True)
        return
    if stat.S_ISREG(status.st_mode):
        yield File(Location(path), real, status.st_size, status.st_mtime_ns)
