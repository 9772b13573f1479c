import random

import pytest

from miner.io.decoding import decode


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ("“Café” 日本 😀".encode(), "“Café” 日本 😀"),
        ("“Café” – don’t…".encode("cp1252"), "“Café” – don’t…"),
        ("don’t know ".encode() + "café".encode("latin-1") + " ñ".encode(), "don’t know café ñ"),
        (b"\xef\xbb\xbfa \xef\xbb\xbf", "\ufeffa \ufeff"),
        (b"\x81 \xff\xfe\xe9\xe9", "\x81 ÿþéé"),
    ],
)
def test_each_part_is_read_in_its_own_encoding(data, text):
    assert decode(data) == text


@pytest.mark.parametrize("seed", range(5))
def test_any_bytes_are_read_and_utf_8_exactly(seed):
    chance = random.Random(seed)
    text = "".join(chr(chance.choice([chance.randrange(128), chance.randrange(0xD800), 0xFEFF])) for _ in range(2000))
    assert decode(text.encode()) == text
    data = chance.randbytes(2000)
    assert decode(data).encode("ascii", "ignore") == data.decode("ascii", "ignore").encode()
