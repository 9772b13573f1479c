"""Each file's name in the tables. It is part of every id, so adding another file must not change it."""

import hashlib
from collections.abc import Mapping, Sequence

from miner.errors import MinerError
from miner.io.decoding import decode
from miner.io.locations import Location


def digest(*parts: object) -> str:
    return hashlib.blake2b("\0".join(map(str, parts)).encode(errors="replace"), digest_size=10).hexdigest()


def unique_names(files: Sequence[Location], earlier: Mapping[str, str]) -> dict[Location, str]:
    """A name stays with the file that had it, or else goes to the first that wants it. Later ones add folders.

    `earlier` has the path for which each name once stood. If the corpus has moved, the likest path inherits it.
    """
    ends = {file: _ends(str(file)) for file in files}

    def strength(file: Location, name: str) -> tuple[int, int]:
        shared_ends = set(ends[file]) & set(_ends(earlier[name]))
        return len(shared_ends), len(name)

    claims = [(file, name) for file in files for name in ends[file] if name in earlier]
    claims.sort(key=lambda claim: strength(*claim), reverse=True)
    claims += [(file, name) for file in files for name in ends[file]]
    names: dict[Location, str] = {}
    taken = set()
    for file, name in claims:
        if file not in names and name not in taken:
            names[file] = name
            taken.add(name)
    if nameless := [file for file in files if file not in names]:
        raise MinerError(f"{nameless[0]} is given twice: give it once.")
    return names


def _ends(path: str) -> list[str]:
    """Its name, then with one folder, and so on. A path is bytes, which need not be UTF-8."""
    steps = decode(path.encode(errors="surrogateescape")).split("/")
    return ["/".join(steps[-depth:]) for depth in range(1, len(steps) + 1)]
