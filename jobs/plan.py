"""Dividing the input into shards."""

import zlib
from collections.abc import Sequence

from miner.reading.streams import Source
from udfs.layout import Shard

FEW_FILES = 100  # up to here, each file is a shard
SMALL_FILE = 1 << 20
FILES_PER_GROUP = 64  # on average


def plan(sources: Sequence[Source]) -> list[Shard]:
    """Largest first, so that no big shard is left to run alone at the end."""
    groups: list[list[Source]] = []
    small: list[Source] = []
    for source in sources:
        if len(sources) <= FEW_FILES or source.size >= SMALL_FILE:
            groups.append([source])
            continue
        # A group ends at a name, not at a count, so that adding a file changes one group only.
        if not small or zlib.crc32(source.name.encode(errors="replace")) % FILES_PER_GROUP == 0:
            groups.append(small := [])
        small.append(source)
    return sorted((Shard(tuple(group)) for group in groups), key=lambda shard: -shard.size)
