"""A stream in pieces that end between records, at places that do not depend on how the file is divided among tasks."""

import re
from collections.abc import Iterator, Sequence

from miner import errors, limits
from miner.errors import Problem
from miner.reading.streams import Stream

CHUNK_BYTES = 4 << 20  # tasks' ranges start at multiples of this
_REACH = 1 << 16  # how far to look for a boundary before settling for a worse kind
_LOOK_AHEAD = 64


def chunks(stream: Stream, *boundaries: bytes) -> Iterator[tuple[int, bytes] | Problem]:
    """The source's range as (offset, content). A piece ends at a boundary after a multiple of CHUNK_BYTES.

    The earlier boundaries are the better ones, and the last matches one byte. None may look behind: the tasks on both
    sides of a multiple must choose alike. A piece that outgrows the limit loses the record after its last boundary.
    """
    patterns = [re.compile(boundary) for boundary in boundaries]
    source, buffer = stream.source, bytearray()
    ours = source.start == 0  # else the first piece ends the task before
    offset, target = source.start, source.start or CHUNK_BYTES

    def find(wanted: Sequence[re.Pattern[bytes]], reach: int) -> int | None:
        buffer.extend(stream.read(max(target + reach + _LOOK_AHEAD - stream.position, 0)))
        start = target - offset
        matches = (pattern.search(buffer, start, start + reach + _LOOK_AHEAD) for pattern in wanted)
        return next((match.end() for match in matches if match and match.start() < start + reach), None)

    while True:
        cut = find(patterns, _REACH)
        if stream.position <= target:
            break
        cut = cut or find(patterns[-1:], CHUNK_BYTES)
        if cut:
            if ours:
                yield offset, bytes(buffer[:cut])
            del buffer[:cut]
            offset, ours = offset + cut, True
        elif ours and len(buffer) > limits.RECORD_BYTES:
            last = max((m.end() for m in patterns[-1].finditer(buffer) if m.start() < target - offset), default=0)
            if len(buffer) - last > limits.RECORD_BYTES:
                if last:
                    yield offset, bytes(buffer[:last])
                yield _refusal(source.name, offset + last)
                ours = False
        if (cut or not ours) and source.stop is not None and target >= source.stop:
            return
        target += CHUNK_BYTES
        if not ours:
            del buffer[: target - offset]
            offset = target
    if ours and buffer:
        yield offset, bytes(buffer)


def _refusal(shard: str, place: int) -> Problem:
    detail = f"The document at byte {place} is skipped: it is over {limits.RECORD_BYTES >> 20} MB. Divide it."
    return Problem(shard, None, errors.OVER_LIMIT, detail)


def part_name(name: str, offset: int) -> str:
    """The id of a piece of a file that is too large to be one document."""
    return f"{name}@{offset}" if offset else name
