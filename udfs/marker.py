"""What a finished shard leaves to say how its parts were made."""

import msgspec

from miner import errors


class Marker(msgspec.Struct, kw_only=True, rename={"unreadable": errors.UNREADABLE, "not_corpus": errors.NOT_CORPUS}):
    shard: str  # its label
    input: str  # its identity
    settings: str  # their digest, which covers the code
    parser: str = "auto"  # "auto" if the run needed none
    parser_versions: dict[str, str] = {}  # of its library and its model
    counts: dict[str, int]
    unreadable: list[str]  # why it has to be done again
    not_corpus: list[str]
    doubts: list[str] = []
    met: dict[str, list[str]] = {}  # its documents' `sources` and `types`, if the run filters by them
    tables: list[str]  # those of which it has a part
    sizes: dict[str, int] = {}  # of those parts
    seconds: float
