"""Cut a stream into chunks that end between records, at offsets that do not depend on which range of it is read."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from miner import errors, limits
from miner.errors import Problem
from miner.io.decoding import decode_lines
from miner.io.streams import InputFile, Stream, opened

CHUNK_BYTES = 4 << 20  # a file's ranges start at multiples of this
_SEARCH_BYTES = 1 << 16  # how far to look for a boundary before settling for a worse kind
_LOOK_AHEAD = 64  # bytes that a boundary's pattern may read past the span that is searched
T = TypeVar("T")


class Chunk(NamedTuple):
    file_name: str
    offset: int
    content: bytes


class DecodedChunk(NamedTuple):
    offset: int  # in bytes
    char_offset: int  # the same offset in characters
    text: str
    in_range: bool  # false for a chunk that comes before the file's range


def read_chunks(stream: Stream, read: Callable[[Chunk], Iterable[T]], *boundaries: bytes) -> Iterator[T | Problem]:
    """Yield what `read` yields for each chunk of the file's range. A chunk ends after a match of a boundary."""
    for chunk in _chunks(stream, boundaries, _SEARCH_BYTES):
        yield from [chunk] if isinstance(chunk, Problem) else read(chunk)


def read_decoded(file: InputFile, *boundaries: bytes, far: bool = False) -> Iterator[DecodedChunk | Problem]:
    """Yield decoded chunks to the end of the file's range. They begin at byte 0, so that characters can be counted.

    With `far`, a preferred boundary is searched for through a whole chunk's length.
    """
    extra_bytes, in_range = 0, file.start == 0  # multi-byte characters make byte offsets run ahead by extra_bytes
    with opened(replace(file, start=0, stop=None)) as stream:
        for chunk in _chunks(stream, boundaries, CHUNK_BYTES if far else _SEARCH_BYTES):
            if isinstance(chunk, Problem):
                yield from [chunk] if in_range else []
            elif file.stop is not None and chunk.offset >= file.stop:
                return
            else:
                text, in_range = decode_lines(chunk.content), file.in_range(chunk.offset)
                yield DecodedChunk(chunk.offset, chunk.offset - extra_bytes, text, in_range)
                extra_bytes += len(chunk.content) - len(text)


def _chunks(stream: Stream, boundaries: Sequence[bytes], search_bytes: int) -> Iterator[Chunk | Problem]:
    """Yield chunks, each cut at a boundary after a multiple of CHUNK_BYTES, and a Problem for an oversized record.

    Earlier boundaries are preferred, and the last must match one byte. None may look behind, because the readers of two
    adjacent ranges must choose the same cut.
    """
    patterns = [re.compile(boundary) for boundary in boundaries]
    file, buffer = stream.file, bytearray()
    in_range = file.start == 0  # otherwise the first bytes belong to the previous range's last chunk
    offset, target = file.start, file.start or CHUNK_BYTES  # where the buffer starts, and where to look for a cut

    def find_cut(preferred: Sequence[re.Pattern[bytes]], length: int) -> int | None:
        buffer.extend(stream.read(max(target + length + _LOOK_AHEAD - stream.position, 0)))
        start = target - offset
        matches = (pattern.search(buffer, start, start + length + _LOOK_AHEAD) for pattern in preferred)
        return next((match.end() for match in matches if match and match.start() < start + length), None)

    while True:
        cut = find_cut(patterns, search_bytes)
        if stream.position <= target:
            break
        cut = cut or find_cut(patterns[-1:], CHUNK_BYTES)
        if cut:
            if in_range:
                yield Chunk(file.name, offset, bytes(buffer[:cut]))
            del buffer[:cut]
            offset, in_range = offset + cut, True
        elif in_range and len(buffer) > limits.RECORD_BYTES:
            ends = (match.end() for match in patterns[-1].finditer(buffer) if match.start() < target - offset)
            last_end = max(ends, default=0)
            if len(buffer) - last_end > limits.RECORD_BYTES:
                if last_end:
                    yield Chunk(file.name, offset, bytes(buffer[:last_end]))
                yield _oversized_record(file.name, offset + last_end)
                in_range = False
        if (cut or not in_range) and file.stop is not None and target >= file.stop:
            return
        target += CHUNK_BYTES
        if not in_range:
            del buffer[: target - offset]
            offset = target
    if in_range and buffer:
        yield Chunk(file.name, offset, bytes(buffer))


def _oversized_record(file_name: str, offset: int) -> Problem:
    detail = f"The document at byte {offset} is skipped: it is over {limits.RECORD_BYTES >> 20} MB. Divide it."
    return Problem(file_name, None, errors.OVER_LIMIT, detail)


def chunk_doc_id(name: str, offset: int) -> str:
    """Return the id of the part that starts at `offset`, in a file that is too large to be one document."""
    return f"{name}@{offset}" if offset else name
