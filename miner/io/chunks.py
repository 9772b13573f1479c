"""A stream in pieces that end between records, at places that do not depend on how the file is divided among tasks."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from miner import errors, limits
from miner.errors import Problem
from miner.io.decoding import decode_lines
from miner.io.streams import InputFile, Stream, opened

CHUNK_BYTES = 4 << 20  # tasks' ranges start at multiples of this
_REACH = 1 << 16  # how far to look for a boundary before settling for a worse kind
_LOOK_AHEAD = 64


Found = TypeVar("Found")


class Chunk(NamedTuple):
    file_name: str
    offset: int
    content: bytes


class Decoded(NamedTuple):
    offset: int  # in bytes
    place: int  # in characters
    text: str
    is_ours: bool  # else it comes before the file's range


def read_chunks(
    stream: Stream, read: Callable[[Chunk], Iterable[Found]], *boundaries: bytes, far: bool = False
) -> Iterator[Found | Problem]:
    """All that `read` finds in the chunks of the file's range. `boundaries` are patterns after which one may end.

    If `far`, a better kind of boundary is looked for through a whole chunk's length.
    """
    for chunk in _chunks(stream, boundaries, CHUNK_BYTES if far else _REACH):
        yield from [chunk] if isinstance(chunk, Problem) else read(chunk)


def read_texts(file: InputFile, *boundaries: bytes, far: bool = False) -> Iterator[Decoded | Problem]:
    """Yield the chunks as text, to the end of the file's range. Characters can be counted only from its start."""
    surplus, is_ours = 0, file.start == 0  # so far, of bytes over characters
    with opened(replace(file, start=0, stop=None)) as whole:
        for chunk in read_chunks(whole, lambda chunk: [chunk], *boundaries, far=far):
            if isinstance(chunk, Problem):
                yield from [chunk] if is_ours else []
            elif file.stop is not None and chunk.offset >= file.stop:
                return
            else:
                text, is_ours = decode_lines(chunk.content), file.has(chunk.offset)
                yield Decoded(chunk.offset, chunk.offset - surplus, text, is_ours)
                surplus += len(chunk.content) - len(text)


def _chunks(stream: Stream, boundaries: Sequence[bytes], first_reach: int) -> Iterator[Chunk | Problem]:
    """A chunk ends at a boundary after a multiple of CHUNK_BYTES.

    The earlier boundaries are the better ones, and the last matches one byte. None may look behind: the tasks on both
    sides of a multiple must choose alike. A chunk that outgrows the limit loses the record after its last boundary.
    """
    patterns = [re.compile(boundary) for boundary in boundaries]
    file, buffer = stream.file, bytearray()
    ours = file.start == 0  # else the first chunk ends the task before
    offset, target = file.start, file.start or CHUNK_BYTES

    def find(wanted: Sequence[re.Pattern[bytes]], reach: int) -> int | None:
        buffer.extend(stream.read(max(target + reach + _LOOK_AHEAD - stream.position, 0)))
        start = target - offset
        matches = (pattern.search(buffer, start, start + reach + _LOOK_AHEAD) for pattern in wanted)
        return next((match.end() for match in matches if match and match.start() < start + reach), None)

    while True:
        cut = find(patterns, first_reach)
        if stream.position <= target:
            break
        cut = cut or find(patterns[-1:], CHUNK_BYTES)
        if cut:
            if ours:
                yield Chunk(file.name, offset, bytes(buffer[:cut]))
            del buffer[:cut]
            offset, ours = offset + cut, True
        elif ours and len(buffer) > limits.RECORD_BYTES:
            earlier = (match.end() for match in patterns[-1].finditer(buffer) if match.start() < target - offset)
            last = max(earlier, default=0)
            if len(buffer) - last > limits.RECORD_BYTES:
                if last:
                    yield Chunk(file.name, offset, bytes(buffer[:last]))
                yield _refusal(file.name, offset + last)
                ours = False
        if (cut or not ours) and file.stop is not None and target >= file.stop:
            return
        target += CHUNK_BYTES
        if not ours:
            del buffer[: target - offset]
            offset = target
    if ours and buffer:
        yield Chunk(file.name, offset, bytes(buffer))


def _refusal(file_name: str, place: int) -> Problem:
    detail = f"The document at byte {place} is skipped: it is over {limits.RECORD_BYTES >> 20} MB. Divide it."
    return Problem(file_name, None, errors.OVER_LIMIT, detail)


def part_name(name: str, offset: int) -> str:
    """The id of a piece of a file that is too large to be one document."""
    return f"{name}@{offset}" if offset else name
