"""List the files that a path or a glob names, on a local disk or in an object store."""

import glob
import os
import re
import stat
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from miner.io.locations import Location

_GLOB_TOKEN = re.compile(r"\*\*/|\[(?P<negated>!?+)(?P<members>[^/][^\]/]*)\]|.")
_WILDCARDS = {"**/": "(?:.*/)?", "*": "[^/]*", "?": "[^/]"}


class ListedFile(NamedTuple):
    location: Location
    real: str  # its path with links resolved
    size: int
    modified: int  # in nanoseconds
    links: int = 0  # the number of symbolic links on its path
    dangling: bool = False  # whether it is a link to nothing


class Listing(NamedTuple):
    folder: Location  # the folder that was named, or else the parent of the file or of the glob's first wildcard
    files: dict[ListedFile, str]  # maps a file to the path that matched: its own, or that of a folder above it


def listing(location: Location) -> Listing:
    """List a file, a folder or a glob. Names that start with a dot are skipped, unless they are spelled out."""
    if files := dict.fromkeys(_files(location), location.path):
        is_file = next(iter(files)).location == location
        return Listing(location.parent if is_file else location, files)
    if not glob.has_magic(location.path):
        return Listing(location, {})
    folder = Location(re.split(r"[*?\[]", location.path)[0], location.root).parent
    if location.root:
        return Listing(folder, _remote_matches(folder, location.path))
    paths = [path for path in _local_matches(location.path) if not _links_to_ancestor(path)]
    return Listing(folder, {file: path for path in paths for file in _files(Location(path))})


def _files(location: Location) -> Iterator[ListedFile]:
    if location.root:
        yield from _remote_files(location)
    elif os.path.isdir(location.path):
        for folder, names in _walk(location.path):
            yield from _local_files(folder, names)
    else:
        yield from _local_files(location.parent.path, [location.name])


def _remote_files(location: Location) -> Iterator[ListedFile]:
    top_info = location.info()
    for file, info in [(location, top_info)] if top_info.is_file else location.files(recursive=True):
        if "/." not in file.path.removeprefix(location.path):
            yield ListedFile(file, str(file), info.size, info.mtime_ns or 0)


def _remote_matches(folder: Location, pattern: str) -> dict[ListedFile, str]:
    regex = _GLOB_TOKEN.sub(_as_regex, pattern)
    try:
        matches = {file: re.fullmatch(f"({regex})(/.*)?", file.location.path) for file in _remote_files(folder)}
    except re.error:  # such as the range [z-a]
        return {}
    return {file: match[1] for file, match in matches.items() if match}


def _as_regex(token: re.Match[str]) -> str:
    """Translate a glob's wildcard, bracketed set or plain character. In brackets, * and ? are plain characters."""
    if not token["members"]:
        return _WILDCARDS.get(token[0]) or re.escape(token[0])
    members = "-".join(map(re.escape, token["members"].split("-")))
    return f"(?!/)[{'^' if token['negated'] else ''}{members}]"


def _local_matches(pattern: str) -> list[str]:
    """Return the paths that match, as `glob.glob` does, but without letting ** follow a loop of links."""
    before, stars, after = pattern.partition("/**/")
    if not stars:
        return sorted(glob.glob(pattern))
    folders = (folder for top in glob.glob(f"{before}/") for folder, _ in _walk(os.path.normpath(top)))
    return [path for folder in folders for path in _local_matches(os.path.join(glob.escape(folder), after))]


def _walk(top: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each real folder once, with its files' names. A link is followed only if no other path leads there."""
    queue, seen = deque([top]), set(map(str, Path(top).resolve().parents))
    while queue:
        folder = queue.popleft()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        names = []
        for name in sorted(name for name in os.listdir(folder) if not name.startswith(".")):
            path = os.path.join(folder, name)
            if not os.path.isdir(path):
                names.append(name)
            elif not os.path.islink(path):
                queue.appendleft(path)
            elif not _links_to_ancestor(path):
                queue.append(path)
        yield folder, names


def _links_to_ancestor(path: str) -> bool:
    return os.path.islink(path) and Path(path).parent.resolve().is_relative_to(os.path.realpath(path))


def _local_files(folder: str, names: list[str]) -> Iterator[ListedFile]:
    """Yield the regular files and dangling links among the names, and skip pipes, devices and missing files."""
    real_folder = os.path.realpath(folder)
    links = sum(ancestor.is_symlink() for ancestor in (Path(folder), *Path(folder).parents))
    for name in names:
        path = os.path.join(folder, name)
        is_link = os.path.islink(path)
        try:
            status = os.stat(path)
        except PermissionError:
            raise
        except OSError:
            if is_link:
                yield ListedFile(Location(path), path, 0, 0, dangling=True)
            continue
        if stat.S_ISREG(status.st_mode):
            real = os.path.realpath(path) if is_link else os.path.join(real_folder, name)
            yield ListedFile(Location(path), real, status.st_size, status.st_mtime_ns, links + 1 if is_link else links)
