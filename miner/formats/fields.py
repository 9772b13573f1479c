"""Find a record's fields however their names are spelled, and convert their values to strings."""

import json
from collections.abc import Collection, Mapping
from typing import Any

from miner.io.decoding import COLOUR, decode
from miner.io.spreadsheets import normalize_name

_DATE_FIELDS = "date created_utc created_at timestamp datetime published publication_date rec_date month".split()
_NESTED_FIELDS = ("meta", "metadata")  # the fields inside these count as the record's own


def find_field(names: Collection[str], name: str) -> str | None:
    """Return `name` as it is spelled among `names`, such as `Doc ID` for `doc_id`, or None if it is not there."""
    if name in names:
        return name
    return next((spelling for spelling in names if normalize_name(spelling) == normalize_name(name)), None)


def valid_unicode(text: str) -> str:
    """Replace each lone surrogate with U+FFFD. JSON can spell one, but neither the parsers nor Parquet accept it."""
    return text if text.isascii() else text.encode("utf-32-le", "surrogatepass").decode("utf-32-le", "replace")


def as_string(value: Any) -> str | None:
    """Return a value as valid Unicode without terminal colour codes. None stays None."""
    if value is None:
        return None
    text = decode(value) if isinstance(value, bytes) else valid_unicode(str(value))
    return COLOUR.sub("", text) if "\N{ESCAPE}" in text else text


def as_strings(values: Mapping[str, Any]) -> dict[str, str]:
    """Return the fields that are not empty, as strings. Lists, objects and booleans are written as JSON."""
    strings: dict[str, str] = {}
    for name, value in values.items():
        if name in _NESTED_FIELDS and isinstance(value, Mapping):
            strings = as_strings(value) | strings
        elif value not in (None, "", [], {}):
            if isinstance(value, list | dict | bool):
                value = json.dumps(value, ensure_ascii=False, default=str)
            strings[valid_unicode(name)] = as_string(value) or ""
    return strings


def date_fields(fields: Mapping[str, str]) -> dict[str, str]:
    """Return the fields that may hold a document's date, the likeliest first."""
    names = {normalize_name(name): name for name in fields}
    return {names[name]: fields[names[name]] for name in _DATE_FIELDS if name in names}
