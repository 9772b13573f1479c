import bz2
import gzip
import lzma
import random
import zlib

import pytest
import zstandard

from miner.errors import UnreadableError
from miner.io import compression
from miner.io.locations import Location
from miner.io.streams import InputFile, Stream

TEXT = "".join(f"Pump {n} broke, and the café’s 😀 owner won't say why.\n" for n in range(300))
COMPRESSORS = [bytes, gzip.compress, bz2.compress, lzma.compress, zstandard.compress]


@pytest.fixture
def stream(tmp_path, monkeypatch):
    monkeypatch.setattr(compression, "_BLOCK_BYTES", 1001)

    def stream(content, start=0):
        (tmp_path / "x").write_bytes(content)
        return Stream(InputFile(Location.of(tmp_path / "x"), "x", start=start))

    return stream


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("compress", COMPRESSORS)
def test_any_range_in_reads_of_any_size(stream, encoding, compress):
    rng, expected = random.Random(encoding), TEXT.encode()
    for start in (0, rng.randrange(len(expected)), len(expected) + 5):
        opened, read = stream(compress(TEXT.encode(encoding)), start), b""
        while piece := opened.read(rng.choice([1, 7, 3000])):
            read += piece
        assert (read, opened.fault) == (expected[start:], None)


@pytest.mark.parametrize("size", [120, 500, 800])
def test_all_that_comes_before_a_fault_is_delivered(stream, size):
    cut = gzip.compress(TEXT.encode())[:size]
    opened, recoverable = stream(cut), zlib.decompressobj(31).decompress(cut)
    assert opened.read(100_000) == recoverable
    with pytest.raises(UnreadableError, match=f"x cannot be read past byte {len(recoverable):,} "):
        opened.check()


def test_half_a_character_of_utf_16_costs_only_itself(stream):
    assert stream("Why?".encode("utf-16")[:-1]).read(99).decode() == "Why\ufffd"


def test_a_mark_may_be_divided_between_two_packed_streams(stream):
    content = "Why?".encode("utf-16")
    assert stream(bz2.compress(content[:1]) + bz2.compress(content[1:])).read(99) == b"Why?"
