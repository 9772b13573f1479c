"""Files line by line: tables, labels, vectors, auxiliary data."""

from collections.abc import Iterator
from typing import TypeVar

import msgspec

from miner.errors import MinerError
from miner.io.decoding import decode
from miner.io.streams import InputFile, opened

Form = TypeVar("Form")


def lines(file: InputFile, keep_ends: bool = False) -> Iterator[str]:
    ends = "" if keep_ends else "\r\n"
    with opened(file) as stream:
        rest = b""
        while content := stream.read(max(1 << 20, len(rest))):
            *whole, rest = (rest + content).splitlines(keepends=True)
            yield from (decode(line).rstrip(ends) for line in whole)
        yield from [decode(rest).rstrip(ends)] if rest else []


def json_lines(file: InputFile, form: type[Form]) -> Iterator[Form]:
    """Blank lines are passed over."""
    for number, line in enumerate(lines(file), 1):
        try:
            if text := line.lstrip("\ufeff").strip():
                yield msgspec.json.decode(text, type=form)
        except msgspec.DecodeError as error:
            raise MinerError(f"{file.location}, line {number}: {error}. docs/training.md gives the form.") from error
