import random

import pytest

from miner.io.decoding import decode, decode_lines


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ("“Café” 日本 😀".encode(), "“Café” 日本 😀"),
        ("“Café” – don’t…".encode("cp1252"), "“Café” – don’t…"),
        ("“CAFÉ” is naïve".encode("cp1252"), "“CAFÉ” is naïve"),
        (b"\x81 \xff\xfe\xe9\xe9", "\x81 ÿþéé"),
    ],
)
def test_a_record_is_read_in_one_encoding(data, text):
    assert decode(data) == text


def test_joined_files_keep_their_encodings_and_their_marks():
    joined = "don’t\r\n".encode() + "“CAFÉ”\r".encode("cp1252") + "ñ\n".encode("utf-8-sig")
    assert decode_lines(joined) == "don’t\r\n“CAFÉ”\r\ufeffñ\n"


@pytest.mark.parametrize("seed", range(5))
def test_any_bytes_are_read_and_utf_8_exactly(seed):
    rng = random.Random(seed)
    text = "".join(chr(rng.choice([rng.randrange(128), rng.randrange(0xD800), 0xFEFF])) for _ in range(2000))
    assert decode_lines(f"a{text}".encode()) == f"a{text}"
    data = rng.randbytes(2000)
    assert decode_lines(data).encode("ascii", "ignore") == data.decode("ascii", "ignore").encode()


@pytest.mark.parametrize("seed", range(5))
def test_windows_1252_is_read_exactly(seed):
    rng = random.Random(seed)
    text = "".join(f"naïve {''.join(rng.choices('ÉÈÃÂ”’…— a', k=30))}\n" for _ in range(50))
    assert decode_lines(text.encode("cp1252")) == text
