"""Named fields, whatever their spelling, and their values as text."""

import json
from collections.abc import Collection, Mapping
from typing import Any

from miner.io.decoding import COLOUR, decode
from miner.io.spreadsheets import spelled_alike

_DATES = (
    "date",
    "created_utc",
    "created_at",
    "timestamp",
    "datetime",
    "published",
    "publication_date",
    "rec_date",
    "month",
)
_NESTED = ("meta", "metadata")  # the fields inside these count as the record's own


def name_among(names: Collection[str], name: str) -> str | None:
    """As it is spelled there."""
    if name in names:
        return name
    return next((own for own in names if spelled_alike(own) == spelled_alike(name)), None)


def storable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which neither parsers nor Parquet take."""
    return text if text.isascii() else text.encode("utf-32-le", "surrogatepass").decode("utf-32-le", "replace")


def label(value: Any) -> str | None:
    if value is None:
        return None
    text = decode(value) if isinstance(value, bytes) else storable(str(value))
    return COLOUR.sub("", text) if "\x1b" in text else text


def as_strings(values: Mapping[str, Any]) -> dict[str, str]:
    """Without the empty ones. Lists, objects and truth values are written as JSON."""
    strings: dict[str, str] = {}
    for name, value in values.items():
        if name in _NESTED and isinstance(value, Mapping):
            strings = as_strings(value) | strings
        elif value not in (None, "", [], {}):
            is_json = isinstance(value, list | dict | bool)
            strings[storable(name)] = (
                label(json.dumps(value, ensure_ascii=False, default=str) if is_json else value) or ""
            )
    return strings


def dates_among(fields: Mapping[str, str]) -> dict[str, str]:
    """The fields that may date a document, the likeliest first."""
    names = {spelled_alike(name): name for name in fields}
    return {names[name]: fields[names[name]] for name in _DATES if name in names}
