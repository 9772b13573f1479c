"""Small side files, line by line: labels, vectors, auxiliary data."""

from collections.abc import Iterator

from miner.reading.streams import Source, opened


def lines(source: Source) -> Iterator[bytes]:
    """Without their line ends."""
    with opened(source) as stream:
        rest = b""
        while content := stream.read(1 << 20):
            *whole, rest = (rest + content).splitlines(keepends=True)
            yield from (line.rstrip(b"\r\n") for line in whole)
        yield from rest.splitlines()
