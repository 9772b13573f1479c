"""A stream in pieces that end between records, at places that do not depend on how the file is divided among tasks."""

import re
from collections.abc import Iterator, Sequence

from miner import errors, limits
from miner.errors import Problem
from miner.reading.streams import Stream

CHUNK_BYTES = 4 << 20  # tasks' ranges start at multiples of this
_REACH = 1 << 16  # how far to look for a boundary before settling for a worse kind


def chunks(stream: Stream, *boundaries: bytes) -> Iterator[tuple[int, bytes] | Problem]:
    """The source's range as (offset, content). Each piece ends at the first boundary after a multiple of CHUNK_BYTES.

    A boundary is a pattern for one byte, with look-ahead. If there are several, the earlier are better. A piece that
    outgrows the limit is cut back to its last boundary, and the record after that is refused.
    """
    patterns = [re.compile(boundary) for boundary in boundaries]
    source = stream.source
    offset = target = source.start
    ours = source.start == 0  # else the first piece ends the task before
    buffer = bytearray()
    while True:
        target += CHUNK_BYTES * ours
        buffer += stream.read(max(target + _REACH - stream.position, _REACH))
        cut = _best(patterns, buffer, target - offset)
        while cut is None and (more := stream.read(CHUNK_BYTES)):
            searched = max(len(buffer) - _REACH, 0)
            if len(buffer) > limits.RECORD_BYTES:
                ends = [match.end() for match in patterns[-1].finditer(buffer, 0, max(target - offset, 0) + 16)]
                if ours:
                    last = ends[-1] if ends else 0
                    yield offset, bytes(buffer[:last])
                    yield _refusal(source.name, offset + last)
                del buffer[:searched]
                offset, searched, ours, target = offset + searched, 0, False, offset
            buffer += more
            cut = _best(patterns[-1:], buffer, max(searched, target - offset), len(buffer))
        if ours and buffer:
            yield offset, bytes(buffer[:cut])
        if cut is None or (source.stop is not None and offset + cut > source.stop):
            return
        del buffer[:cut]
        offset, ours = offset + cut, True
        target = (offset - 1) // CHUNK_BYTES * CHUNK_BYTES


def _best(patterns: Sequence[re.Pattern[bytes]], buffer: bytearray, start: int, reach: int = _REACH) -> int | None:
    matches = (pattern.search(buffer, start, start + reach) for pattern in patterns)
    return next((match.end() for match in matches if match), None)


def _refusal(shard: str, place: int) -> Problem:
    detail = f"The document at byte {place} is skipped: it is over {limits.RECORD_BYTES >> 20} MB. Divide it."
    return Problem(shard, None, errors.OVER_LIMIT, detail)


def part_name(name: str, offset: int) -> str:
    """The id of a piece of a file that is too large to be one document."""
    return f"{name}@{offset}" if offset else name
