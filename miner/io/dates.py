"""Dates as corpora write them."""

import datetime
import re
from contextlib import suppress
from functools import lru_cache


def iso_date(text: str | None) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(text) if text else None
    except ValueError:
        return None


@lru_cache(maxsize=4096)
def written_date(text: str) -> datetime.date | None:
    """Only where the order is certain: 01/02/2024 could be either of two days."""
    if date := iso_date(text.strip()[:10]):
        return date
    parts = " ".join(re.findall(r"\d+|[A-Za-z]+", text[:40])[:3])
    for form in ("%Y %m %d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"):
        with suppress(ValueError):
            return datetime.datetime.strptime(parts, form).date()
    return None
