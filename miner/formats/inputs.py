"""Expand the files, folders, globs and URIs that a user names into a list of input files."""

import re
from collections.abc import Iterable, Mapping

from miner.errors import MinerError
from miner.io.listing import ListedFile, listing
from miner.io.locations import Location
from miner.io.names import unique_names
from miner.io.streams import InputFile
from miner.runs import tables
from miner.runs.record import check_ended, is_record
from miner.runs.reviews import REVIEW_FILE

# Spark, Hadoop, Databricks and our jobs leave these beside their data. Other names with an underscore may be texts.
_BOOKKEEPING = re.compile(
    r"/(_SUCCESS|_(common_)?metadata|_(committed|started)_[\w-]+|[^/]*_\$folder\$)$|/(_temporary|_spark_metadata)/"
    rf"|/{tables.STATE}/({'|'.join(tables.JOBS)})/"
)
_RUN_RECORD_NAMES = {f"{command}.json" for command in (*tables.JOBS, tables.MINE)}


def find_inputs(inputs: Iterable[str], earlier_names: Mapping[str, str] | None = None) -> list[InputFile]:
    """Return each real file once, in path order, without job output or bookkeeping. Files keep `earlier_names`."""
    locations = [Location.of(name) for name in inputs]
    entries = [file for location in locations for file in _files_of(location)]
    if locations and not entries:
        raise MinerError(f"{locations[0]} holds only the output of jobs: give a corpus.")
    for run in {file.location.parent.parent for file in entries if tables.PART_NAME.fullmatch(file.location.name)}:
        if (run / tables.STATE / "parse").exists():
            check_ended(run, "parse")
    files: dict[str, ListedFile] = {}
    # A file goes by its own path rather than a link's, so that adding a link changes no id.
    for file in sorted(entries, key=lambda file: file.links):
        files.setdefault(file.real, file)
    names = unique_names([file.location for file in files.values()], earlier_names or {})
    named = set(locations)
    return [
        InputFile(file.location, names[file.location], file.size, file.modified, file.location in named, file.dangling)
        for file in sorted(files.values(), key=lambda file: str(file.location))
    ]


def _files_of(location: Location) -> list[ListedFile]:
    """List the corpus files at a location. The shallowest come first, so that they get the shortest names."""
    try:
        folder, files = listing(location)
    except OSError as error:
        raise MinerError(f"Cannot list {location}: {error}") from error
    if not files:
        raise MinerError(f"No file matches {location}: give a file, a folder with files in it, or a glob.")
    corpus = [
        file
        for file, matched in files.items()
        if not _BOOKKEEPING.search(file.location.path.removeprefix(folder.parent.path.rstrip("/")))
        and not _is_our_output(file.location, matched)
    ]
    return sorted(corpus, key=lambda file: (file.location.path.count("/"), file.location.path))


def _is_our_output(file: Location, matched: str) -> bool:
    """Return whether we wrote the file. A parsed corpus counts only if it lies below the path that `matched`."""
    if file.name in _RUN_RECORD_NAMES:
        return is_record(file)
    if REVIEW_FILE.fullmatch(file.name):
        return True
    if not (tables.PART_NAME.fullmatch(file.name) and file.parent.name in tables.SCHEMAS):
        return False
    root = file.parent.parent
    return file.parent.name != "parsed" or (root.path.startswith(f"{matched}/") and (root / tables.STATE).exists())
