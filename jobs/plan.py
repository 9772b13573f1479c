"""Dividing the input into shards."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

from miner.errors import MinerError
from miner.reading.chunks import CHUNK_BYTES
from miner.reading.fielded import row_group_starts
from miner.reading.formats import Reading
from miner.reading.sniffing import UNPARSED, parquet_metadata
from miner.reading.streams import Source, is_compressed
from udfs.layout import Shard

FEW_FILES = 100  # up to here, no files are grouped
SMALL_FILE = 1 << 20
FILES_PER_GROUP = 64  # on average
RANGE_BYTES = 32 << 20  # the least that a task gets of a large file
_MOST_RANGES = 512
_EXPANSION = 3  # a guess at compressed text; the last range is open, so a wrong one loses nothing


def plan(sources: Sequence[Source], reading: Reading) -> list[Shard]:
    """Largest first, so that no big shard is left to run alone at the end."""
    shards: list[Shard] = []
    groups: list[list[Source]] = []
    for source in sources:
        if len(sources) <= FEW_FILES or source.size >= SMALL_FILE:
            ranges = _ranges(source, reading)
            shards += [Shard((piece,), source.size // len(ranges)) for piece in ranges]
            continue
        # A group starts at a name, not at a count, so that adding a file changes one group only.
        if not groups or zlib.crc32(source.name.encode(errors="replace")) % FILES_PER_GROUP == 0:
            groups.append([])
        groups[-1].append(source)
    shards += [Shard(tuple(group), sum(source.size for source in group)) for group in groups]
    return sorted(shards, key=lambda shard: -shard.size)


def _ranges(source: Source, reading: Reading) -> list[Source]:
    if source.size * _EXPANSION < 2 * RANGE_BYTES:
        return [source]
    try:
        kind = reading.format_of(source)
        starts = _row_group_ranges(source) if kind == "parquet" else _byte_ranges(source, kind)
    except (MinerError, OSError):
        return [source]  # its task will say what is wrong
    return [replace(source, start=start, stop=stop) for start, stop in zip(starts, [*starts[1:], None], strict=True)]


def _byte_ranges(source: Source, kind: str) -> Sequence[int]:
    """A task must decompress all that comes before its range, which pays only when there is parsing to share."""
    compressed = is_compressed(source)
    if kind == "parsed" or (compressed and kind not in UNPARSED):
        return [0]
    size = source.size * (_EXPANSION if compressed else 1)
    step = max(RANGE_BYTES * (4 if kind == "gigaword" else 1), size // (32 if compressed else _MOST_RANGES))
    return range(0, max(size - step // 2, 1), -(-step // CHUNK_BYTES) * CHUNK_BYTES)


def _row_group_ranges(source: Source) -> list[int]:
    _, metadata = parquet_metadata(source)
    *groups, size = row_group_starts(metadata)
    starts = [0]
    for start in groups:
        if start - starts[-1] >= max(RANGE_BYTES, size // _MOST_RANGES):
            starts.append(start)
    return starts
