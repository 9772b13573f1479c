"""Small side files, line by line: labels, vectors, auxiliary data."""

from collections.abc import Iterator

from miner.io.decoding import decode
from miner.io.streams import InputFile, opened


def lines(file: InputFile) -> Iterator[str]:
    """Without their line ends."""
    with opened(file) as stream:
        rest = b""
        while content := stream.read(1 << 20):
            *whole, rest = (rest + content).splitlines(keepends=True)
            yield from (decode(line).rstrip("\r\n") for line in whole)
        yield from map(decode, rest.splitlines())
