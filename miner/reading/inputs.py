"""From the files, folders, globs and URIs that a user names to a list of sources."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from miner import tables
from miner.encoding import decode
from miner.errors import MinerError
from miner.files import Location
from miner.reading.listing import File, listing
from miner.reading.streams import Source

# What Spark, Hadoop and Databricks leave beside their data. Other names with an underscore may be the user's texts.
_BOOKKEEPING = re.compile(
    r"/(_SUCCESS|_(common_)?metadata|_(committed|started)_[\w-]+|[^/]*_\$folder\$)$|/(_temporary|_spark_metadata)/"
)
_STATE = re.compile(rf"/{tables.STATE}/({'|'.join(tables.JOBS)})/")


class _Found(NamedTuple):
    file: File
    name: str  # its path within the input, which no other file can change
    through_link: bool


def find_sources(inputs: Iterable[str]) -> list[Source]:
    """Each real file once, by path. Our own output and Spark's bookkeeping are passed over."""
    locations = [Location.of(name) for name in inputs]
    named, found = set(locations), [each for location in locations for each in _found(location)]
    sources: dict[str, Source] = {}
    # A file goes by its own path rather than a link's, so that adding a link changes no id.
    for file, name, _ in sorted(found, key=lambda each: each.through_link):
        source = Source(file.location, name, file.size, file.modified, file.location in named, file.dangling)
        sources.setdefault(file.real, source)
    if not sources:
        raise MinerError(f"{locations[0]} holds only the output of jobs: give a corpus.")
    return sorted(uniquely_named(list(sources.values()), {}), key=lambda source: str(source.location))


def _found(location: Location) -> list[_Found]:
    try:
        folder, files = listing(location)
    except OSError as error:
        raise MinerError(f"Cannot list {location}: {error}") from error
    if not files:
        raise MinerError(f"No file matches {location}: give a file, a folder with files in it, or a glob.")
    found, real_folder = [], os.path.realpath(folder.path)
    for file, matched in files.items():
        path = file.location.path.removeprefix(folder.path).lstrip("/")
        if not (_is_bookkeeping(f"/{folder.name}/{path}") or _is_our_output(file.location, matched)):
            found.append(_Found(file, _as_text(path), file.real != os.path.join(real_folder, path)))
    return found


def _is_bookkeeping(path: str) -> bool:
    return bool(_BOOKKEEPING.search(path) or _STATE.search(path))


def _is_our_output(file: Location, matched: str) -> bool:
    """A parsed store is input where it was asked for, but not where it lies among the texts that it came from."""
    job = file.name.removesuffix(".json")
    if job in tables.JOBS and file.name != job:
        return (file.parent / tables.STATE / job).exists()
    if not (tables.PART_NAME.fullmatch(file.name) and file.parent.name in tables.SCHEMAS):
        return False
    root = file.parent.parent
    return file.parent.name != "parsed" or (root.path.startswith(f"{matched}/") and (root / tables.STATE).exists())


def _as_text(path: str) -> str:
    """A file's name is bytes, which need not be UTF-8."""
    return decode(os.fsencode(path))


def uniquely_named(sources: Sequence[Source], earlier: Mapping[Source, str]) -> list[Source]:
    """A name stays with the file that had it earlier, or else with the first to want it. Later ones add folders."""
    owners: dict[str, Source] = {}
    for source in sorted(sources, key=lambda source: source not in earlier):
        wanted = [earlier[source]] if source in earlier else []
        free = next((name for name in (*wanted, *_names(source)) if name not in owners), None)
        if free is None:
            raise MinerError(f"{source.location} is given twice: give it once.")
        owners[free] = source
    names = {source: name for name, source in owners.items()}
    return [replace(source, name=names[source]) for source in sources]


def _names(source: Source) -> Iterator[str]:
    """Its name, and then ever longer ends of its path."""
    steps = _as_text(str(source.location)).split("/")
    return ("/".join(steps[-depth:]) for depth in range(source.name.count("/") + 1, len(steps) + 1))
