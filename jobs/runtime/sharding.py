"""This module divides the input into shards, grouping small files and splitting large ones."""

import math
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from miner.errors import MinerError
from miner.formats.base import Format, ReadOptions, Split
from miner.formats.registry import ARCHIVES, format_of
from miner.io.chunks import CHUNK_BYTES
from miner.io.compression import is_compressed
from miner.io.parquet import parquet_footer, row_group_starts
from miner.io.streams import InputFile
from udfs.layout import Shard

FEW_FILES = 100  # up to here, no files are grouped
SMALL_FILE = 1 << 20
GROUP_BYTES = 4 << 20  # on average
_FILE_OVERHEAD = 4 << 10  # the cost of opening a file, in bytes read
RANGE_BYTES = 32 << 20  # the least that a task gets of a large file
_MAX_RANGES = 512
_MAX_SEQUENTIAL_RANGES = 32  # if each task has to read all that comes before its range
_COMPRESSION_RATIO = 3  # a guess; the last range is open-ended, so a wrong guess loses nothing


def divide(
    files: Sequence[InputFile], reading: ReadOptions, known: Mapping[str, list[int]] | None = None
) -> list[Shard]:
    """Return the shards, largest first so that none runs long alone. `known` has an earlier plan's range starts."""
    shards: list[Shard] = []
    groups: list[list[InputFile]] = []
    for file in files:
        if len(files) <= FEW_FILES or file.size >= SMALL_FILE:
            starts = _range_starts(file, reading) if known is None else [0, *sorted(known.get(file.name, []))]
            ranges = [replace(file, start=a, stop=b) for a, b in zip(starts, [*starts[1:], None], strict=True)]
            shards += [Shard((piece,), file.size // len(ranges)) for piece in ranges]
            continue
        # A group starts at a name, not at a count, so that adding a file changes one group only.
        if not groups or zlib.crc32(file.name.encode(errors="replace")) % GROUP_BYTES < file.size + _FILE_OVERHEAD:
            groups.append([])
        groups[-1].append(file)
    shards += [Shard(tuple(group), sum(file.size for file in group)) for group in groups]
    return sorted(shards, key=lambda shard: -shard.size)


def _range_starts(file: InputFile, reading: ReadOptions) -> Sequence[int]:
    if file.size * _COMPRESSION_RATIO < 2 * RANGE_BYTES:
        return [0]
    try:
        format = format_of(file, reading)
        if reading.group_field and format.field_names:  # a conversation must not be divided
            return [0]
        return _parquet_starts(file) if format.split == Split.ROW_GROUPS else _byte_starts(file, format)
    except (MinerError, OSError):
        return [0]  # its task will say what is wrong


def _byte_starts(file: InputFile, format: Format) -> Sequence[int]:
    """Return the ranges' starts. A task decompresses all before its range, which pays only for text or archives."""
    compressed = is_compressed(file.location)
    is_sequential = compressed or format.split == Split.FROM_THE_START
    if format.split == Split.NEVER or (compressed and not (format.needs_parser or format in ARCHIVES)):
        return [0]
    size = file.size * (_COMPRESSION_RATIO if compressed else 1)
    step = max(RANGE_BYTES * format.range_factor, size // (_MAX_SEQUENTIAL_RANGES if is_sequential else _MAX_RANGES))
    last_start = max(size - step // 2, 1)  # a short remainder joins the range before
    return range(0, last_start, math.ceil(step / CHUNK_BYTES) * CHUNK_BYTES)


def _parquet_starts(file: InputFile) -> list[int]:
    _, metadata = parquet_footer(file)
    *groups, size = row_group_starts(metadata)
    starts = [0]
    for start in groups:
        if start - starts[-1] >= max(RANGE_BYTES, size // _MAX_RANGES):
            starts.append(start)
    return starts
