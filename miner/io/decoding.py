"""Bytes to text."""

import re
from functools import lru_cache

COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")  # a terminal's, which pasted and piped text keeps
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
_BEYOND_ASCII = re.compile(rb"[\x80-\xff][\x80-\xff]*")  # `re` searches faster for this than for a +


def decode(data: bytes) -> str:
    """Corpora are joined from files in several encodings, so each run of bytes beyond ASCII is decoded on its own."""
    return (data if data.isascii() else _BEYOND_ASCII.sub(lambda run: _as_utf8(run[0]), data)).decode()


@lru_cache(maxsize=1024)
def _as_utf8(run: bytes) -> bytes:
    from bs4 import UnicodeDammit  # slow to import, and ASCII needs none of it

    # Behind a space, a byte-order mark is kept: offsets count it.
    return str(UnicodeDammit(b" " + run, _ENCODINGS).unicode_markup).removeprefix(" ").encode()
