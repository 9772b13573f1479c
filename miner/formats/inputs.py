"""From the files, folders, globs and URIs that a user names to a list of files."""

import re
from collections.abc import Iterable, Mapping

from miner.errors import MinerError
from miner.io.listing import Entry, listing
from miner.io.locations import Location
from miner.io.names import unique_names
from miner.io.streams import InputFile
from miner.runs import tables
from miner.runs.record import check_ended, is_record

# What Spark, Hadoop and Databricks leave beside their data. Other names with an underscore may be the user's texts.
_BOOKKEEPING = re.compile(
    r"/(_SUCCESS|_(common_)?metadata|_(committed|started)_[\w-]+|[^/]*_\$folder\$)$|/(_temporary|_spark_metadata)/"
)
_STATE = re.compile(rf"/{tables.STATE}/({'|'.join(tables.JOBS)})/")
_RECORDS = {f"{command}.json" for command in (*tables.JOBS, tables.MINE)}


def find_inputs(inputs: Iterable[str], earlier_names: Mapping[str, str] | None = None) -> list[InputFile]:
    """Each real file once, by path. Our own output and Spark's bookkeeping are passed over."""
    locations = [Location.of(name) for name in inputs]
    found = [file for location in locations for file in _files_of(location)]
    if locations and not found:
        raise MinerError(f"{locations[0]} holds only the output of jobs: give a corpus.")
    for store in {file.location.parent.parent for file in found if tables.PART_NAME.fullmatch(file.location.name)}:
        if (store / tables.STATE / "parse").exists():
            check_ended(store, "parse")
    files: dict[str, Entry] = {}
    # A file goes by its own path rather than a link's, so that adding a link changes no id.
    for file in sorted(found, key=lambda file: file.links):
        files.setdefault(file.real, file)
    names = unique_names([file.location for file in files.values()], earlier_names or {})
    named = set(locations)
    return [
        InputFile(file.location, names[file.location], file.size, file.modified, file.location in named, file.dangling)
        for file in sorted(files.values(), key=lambda file: str(file.location))
    ]


def _files_of(location: Location) -> list[Entry]:
    """The shallowest first, since the first to want a name gets it."""
    try:
        folder, files = listing(location)
    except OSError as error:
        raise MinerError(f"Cannot list {location}: {error}") from error
    if not files:
        raise MinerError(f"No file matches {location}: give a file, a folder with files in it, or a glob.")
    corpus = [
        file
        for file, matched in files.items()
        if not _is_bookkeeping(file.location.path.removeprefix(folder.parent.path.rstrip("/")))
        and not _is_our_output(file.location, matched)
    ]
    return sorted(corpus, key=lambda file: (file.location.path.count("/"), file.location.path))


def _is_bookkeeping(path: str) -> bool:
    return bool(_BOOKKEEPING.search(path) or _STATE.search(path))


def _is_our_output(file: Location, matched: str) -> bool:
    """A parsed store is input where it was asked for, but not where it lies among the texts that it came from."""
    if file.name in _RECORDS:
        return is_record(file)
    if not (tables.PART_NAME.fullmatch(file.name) and file.parent.name in tables.SCHEMAS):
        return False
    root = file.parent.parent
    return file.parent.name != "parsed" or (root.path.startswith(f"{matched}/") and (root / tables.STATE).exists())
