"""Decode bytes whose encoding is not declared."""

import re

COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")  # a terminal's escape code, which pasted and piped text keeps
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
# A line comes with the break before it, so that a byte-order mark in a joined file is kept: offsets count it.
_LINE = re.compile(rb"[\x00-\x7f]+(?![^\r\n])|[\r\n]?[^\r\n]+")  # lines of ASCII come together, which is quicker


def decode(record: bytes) -> str:
    """Return a line or a record as text, in the first of the encodings that fits all of it."""
    if record.isascii():
        return record.decode()
    from bs4 import UnicodeDammit  # slow to import, and ASCII needs none of it

    return str(UnicodeDammit(record, _ENCODINGS).unicode_markup)


def decode_lines(content: bytes) -> str:
    """Return many lines as text. Each is decoded alone, since corpora are joined from files in several encodings."""
    return "".join(map(decode, _LINE.findall(content)))
