"""From the files, folders, globs and URIs that a user names to a list of sources."""

import glob
import re
from collections import Counter
from collections.abc import Iterable

from pyarrow import fs

from miner.errors import MinerError
from miner.files import Location
from miner.reading.streams import Source


def find_sources(inputs: Iterable[str]) -> list[Source]:
    """Each file once, by path. In folders, files and folders whose names start with a dot are passed over."""
    found: dict[Location, fs.FileInfo] = {}
    for name in inputs:
        try:
            matched = _expand(Location.of(name))
        except OSError as error:
            raise MinerError(f"Cannot list {Location.of(name)}: {error}") from error
        if not matched:
            raise MinerError(f"No file matches {Location.of(name)}: give a file, a folder with files in it, or a glob.")
        found.update(matched)
    locations = sorted(found, key=str)
    names = _unique_names([str(location) for location in locations])
    return [
        Source(at, name, found[at].size, found[at].mtime_ns or 0) for at, name in zip(locations, names, strict=True)
    ]


def _expand(location: Location) -> list[tuple[Location, fs.FileInfo]]:
    info = location.info()
    if info.is_file:
        return [(location, info)]
    if info.type == fs.FileType.Directory:
        return [pair for pair in location.files(recursive=True) if "/." not in pair[0].path[len(location.path) :]]
    if not glob.has_magic(location.path):
        return []
    if not location.root:
        return [pair for path in glob.glob(location.path, recursive=True) for pair in _expand(Location(path))]
    folder = Location(re.split(r"[*?\[]", location.path)[0].rpartition("/")[0], location.root)
    wildcards = {r"\*\*/": "(.*/)?", r"\*": "[^/]*", r"\?": "[^/]", r"\[!": "[^", r"\[": "[", r"\]": "]", r"\-": "-"}
    pattern = re.sub("|".join(map(re.escape, wildcards)), lambda match: wildcards[match[0]], re.escape(location.path))
    return [pair for pair in _expand(folder) if re.fullmatch(f"{pattern}(/.*)?", pair[0].path)]


def _unique_names(paths: list[str]) -> list[str]:
    names = [path.rpartition("/")[2] for path in paths]
    depth = 1
    while shared := {name for name, count in Counter(names).items() if count > 1}:
        depth += 1
        names = [
            "/".join(path.split("/")[-depth:]) if name in shared else name
            for path, name in zip(paths, names, strict=True)
        ]
        if depth > max(path.count("/") for path in paths) + 1:
            raise MinerError(f"{min(shared)} is given twice, with different options: give it once.")
    return names
