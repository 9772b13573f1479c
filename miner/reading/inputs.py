"""From the files, folders, globs and URIs that a user names to a list of sources."""

import glob
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from pyarrow import fs

from miner.errors import MinerError
from miner.files import Location
from miner.reading.streams import Source
from miner.tables import SCHEMAS


def find_sources(inputs: Iterable[str]) -> list[Source]:
    """Each file once, by path. In folders, our own output and names that start with a dot are passed over."""
    found: dict[Location, fs.FileInfo] = {}
    named = set()
    for name in inputs:
        try:
            matched = _expand(Location.of(name))
        except OSError as error:
            raise MinerError(f"Cannot list {Location.of(name)}: {error}") from error
        if not matched:
            raise MinerError(f"No file matches {Location.of(name)}: give a file, a folder with files in it, or a glob.")
        found.update(matched)
        named.add(Location.of(name))
    locations = sorted(found, key=str)
    names = _unique_names([str(location) for location in locations])
    return [
        Source(at, name, found[at].size, found[at].mtime_ns or 0, at in named)
        for at, name in zip(locations, names, strict=True)
    ]


def _expand(location: Location) -> list[tuple[Location, fs.FileInfo]]:
    info = location.info()
    if info.is_file:
        return [(location, info)]
    if info.type == fs.FileType.Directory:
        files = location.files(recursive=True)
        ours = tuple(_outputs(location.path, [file.path for file, _ in files]))
        return [
            (f, info) for f, info in files if "/." not in f.path[len(location.path) :] and not f.path.startswith(ours)
        ]
    if not glob.has_magic(location.path):
        return []
    if not location.root:
        return [pair for path in glob.glob(location.path, recursive=True) for pair in _expand(Location(path))]
    folder = Location(re.split(r"[*?\[]", location.path)[0].rpartition("/")[0], location.root)
    wildcards = {r"\*\*/": "(.*/)?", r"\*": "[^/]*", r"\?": "[^/]", r"\[!": "[^", r"\[": "[", r"\]": "]", r"\-": "-"}
    pattern = re.sub("|".join(map(re.escape, wildcards)), lambda match: wildcards[match[0]], re.escape(location.path))
    return [pair for pair in _expand(folder) if re.fullmatch(f"{pattern}(/.*)?", pair[0].path)]


def _outputs(folder: str, paths: list[str]) -> Iterator[str]:
    """The beginnings of the paths that our jobs wrote. Only the parsed corpus of the folder itself is input."""
    for root in {path.partition("/_state/")[0] for path in paths if "/_state/" in path}:
        yield from (f"{root}/{name}/" for name in (*SCHEMAS, "_state") if (root, name) != (folder, "parsed"))
        yield from (f"{root}/{job}.json" for job in ("pmi", "resolve", "parse"))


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
