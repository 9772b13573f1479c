"""Give each input file a short, unique name. Ids are built on it, so adding another file must not change it."""

import hashlib
from collections.abc import Mapping, Sequence

from miner.errors import MinerError
from miner.io.decoding import decode
from miner.io.locations import Location


def digest(*parts: object) -> str:
    return hashlib.blake2b("\0".join(map(str, parts)).encode(errors="replace"), digest_size=10).hexdigest()


def unique_names(files: Sequence[Location], earlier: Mapping[str, str]) -> dict[Location, str]:
    """Name each file by a suffix of its path: the one that it had before, or else the shortest that is still free.

    `earlier` maps each earlier name to its path. If the files have moved, the most similar path inherits the name.
    """
    suffixes = {file: _suffixes(str(file)) for file in files}

    def similarity(file: Location, name: str) -> tuple[int, int]:
        shared = set(suffixes[file]) & set(_suffixes(earlier[name]))
        return len(shared), len(name)

    claims = [(file, name) for file in files for name in suffixes[file] if name in earlier]
    claims.sort(key=lambda claim: similarity(*claim), reverse=True)
    claims += [(file, name) for file in files for name in suffixes[file]]
    names: dict[Location, str] = {}
    taken = set()
    for file, name in claims:
        if file not in names and name not in taken:
            names[file] = name
            taken.add(name)
    if nameless := [file for file in files if file not in names]:
        raise MinerError(f"{nameless[0]} is given twice: give it once.")
    return names


def _suffixes(path: str) -> list[str]:
    """Return `c`, `b/c` and `a/b/c` for the path `a/b/c`, which need not be in UTF-8."""
    parts = decode(path.encode(errors="surrogateescape")).split("/")
    return ["/".join(parts[-depth:]) for depth in range(1, len(parts) + 1)]
