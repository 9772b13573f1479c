"""Read JSON Lines, with a document or a turn on each line."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from miner import errors
from miner.errors import Problem
from miner.formats.base import HEAD_BYTES, Format, Head, Item, ReadOptions, Split
from miner.formats.records.base import RawRecord, read_records
from miner.io.chunks import Chunk, read_chunks
from miner.io.decoding import decode
from miner.io.streams import Stream

_OBJECT = re.compile(rb"""\s*\{\s*("[^"]*"|'[^']*')\s*:""")
_DECODER = json.JSONDecoder(strict=False)


def _recognizes(head: Head) -> bool:
    return bool(_OBJECT.match(head.content)) or head.most_lines_match(_OBJECT)


def _field_names(head: Head) -> list[str] | None:
    lines = head.content.splitlines()
    if not lines or len(lines[-1]) > HEAD_BYTES / 2:  # a long record may be cut off
        return None
    names: dict[str, None] = {}
    for line in lines:
        with suppress(ValueError, AttributeError, RecursionError):
            names |= dict.fromkeys(json.loads(decode(line)).keys())
    return list(names) or None


def _read(stream: Stream, options: ReadOptions) -> Iterator[Item]:
    return read_records(read_chunks(stream, _records, rb"[\r\n]"), options, stream.file.name, "byte")


def _records(chunk: Chunk) -> Iterator[RawRecord | Problem]:
    place = chunk.offset
    for line in chunk.content.splitlines(keepends=True):
        if content := decode(line).strip("\N{BYTE ORDER MARK} \t\r\n"):
            try:
                yield RawRecord(_DECODER.decode(content), place)
            except (ValueError, RecursionError) as error:
                cause = f"{error.msg}: column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
                detail = f"The line at byte {place} is skipped: it is not JSON ({cause}). Mend it."
                yield Problem(chunk.file_name, None, errors.DAMAGED, detail)
        place += len(line)


FORMAT = Format("jsonl", _read, _recognizes, needs_parser=True, split=Split.BYTES, field_names=_field_names)
