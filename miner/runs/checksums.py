"""Define a sheet's column `checksum`, which records what a row held when it was exported.

It is a series of items, each a letter from g to z and four hexadecimal digits. Sheets hold them, so they never change.
"""

import re
import zlib
from collections.abc import Mapping

COLUMN = "checksum"
EMPTY = "none"  # for a rejected phrase, which has no correctable cells
_FIELDS = """antecedent_text correlate question construction correlate_type preposition mismatch speaker_change
    kind governor negated sluice_type reading multiple""".split()
FIELD_LETTERS = dict(zip(_FIELDS, "ghijklmnopqrst", strict=True))
_BROWSER = "w"  # The report adds an item that stands for the browser whose work the row is.
_REVIEWED = "x0000"  # The row showed the result of earlier reviews.
_OWN_NAME, _OWN_VALUE = "yz"  # a pair for each filled cell of the reviewers' own columns


def of_text(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')) & 0xFFFF:04x}"


def of_row(cells: Mapping[str, str], own: Mapping[str, str], is_reviewed: bool) -> str:
    items = [FIELD_LETTERS[field] + of_text(text) for field, text in cells.items()]
    items += [_OWN_NAME + of_text(name) + _OWN_VALUE + of_text(text) for name, text in own.items() if text]
    return "".join(items) + _REVIEWED * is_reviewed or EMPTY


def of_field(checksum: str, field: str) -> str | None:
    """Return the checksum of a correctable cell, or None if the export had no such column."""
    return _item(checksum, FIELD_LETTERS[field])


def of_own_cell(checksum: str, name: str) -> str | None:
    """Return the checksum of a cell of an own column, or None if it was not filled in."""
    return _item(checksum, _OWN_NAME + of_text(name) + _OWN_VALUE)


def browser(checksum: str) -> str | None:
    return _item(checksum, _BROWSER)


def showed_reviews(checksum: str) -> bool:
    return _REVIEWED in checksum


def _item(checksum: str, prefix: str) -> str | None:
    match = re.search(f"{prefix}([0-9a-f]{{4}})", checksum)
    return match[1] if match else None
