"""Small side files, line by line: labels, vectors, auxiliary data."""

from collections.abc import Iterator
from typing import TypeVar

import msgspec

from miner.errors import MinerError
from miner.io.decoding import decode
from miner.io.streams import InputFile, opened

Form = TypeVar("Form")


def lines(file: InputFile) -> Iterator[str]:
    """Without their line ends."""
    with opened(file) as stream:
        rest = b""
        while content := stream.read(1 << 20):
            *whole, rest = (rest + content).splitlines(keepends=True)
            yield from (decode(line).rstrip("\r\n") for line in whole)
        yield from map(decode, rest.splitlines())


def json_lines(file: InputFile, form: type[Form]) -> Iterator[Form]:
    """Blank lines are passed over."""
    for number, line in enumerate(lines(file), 1):
        try:
            if text := line.lstrip("\ufeff").strip():
                yield msgspec.json.decode(text, type=form)
        except msgspec.DecodeError as error:
            raise MinerError(f"{file.location}, line {number}: {error}. docs/training.md gives the form.") from error
