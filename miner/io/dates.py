"""Parse dates in the forms in which corpora write them."""

import datetime
import re
from functools import lru_cache

from dateutil import parser
from dateutil.relativedelta import relativedelta

ORDERS = ("day-first", "month-first")
_EPOCH = re.compile(r"(1[0-8]\d{8}|\d{9})(\d{3}|\d{6}|\d{9})?(\.\d+)?")  # up to 2030, to exclude 1998122510
_YEAR_FIRST = re.compile(r"\d{4}")
_YEAR_AND_MONTH = re.compile(r"((?:1[5-9]|20)\d\d)(\d\d)")
_NUMBER = re.compile(r"\d{0,7}|\d+\.\d+")  # such as the seconds into a recording
_FIRST_THREE_PARTS = re.compile(r"\w+\W+\w+\W+\w+")  # of "Dec 25, 1998 Friday, Late Edition"
_MAX_LENGTH = 80  # characters
_DEFAULTS = datetime.datetime(4, 1, 1), datetime.datetime(8, 3, 1)  # a missing year or month parses differently


class AmbiguousDateError(ValueError):
    """A date such as 01/02/2024 could be either of two days."""


def iso_date(text: str | None) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(text) if text else None
    except ValueError:
        return None


@lru_cache(maxsize=4096)
def parse_date(text: str, order: str | None = None) -> datetime.date | None:
    """Return the date, or None if the year or month is missing. A missing day is the 1st. `order` is one of ORDERS."""
    text = text.strip()
    if epoch := _EPOCH.fullmatch(text):
        return datetime.datetime.fromtimestamp(int(epoch[1]), datetime.UTC).date()
    if month := _YEAR_AND_MONTH.fullmatch(text):
        return iso_date(f"{month[1]}-{month[2]}-01")
    if _NUMBER.fullmatch(text):
        return None
    if date := iso_date(text[:8] if text.isdigit() else text[:10]):
        return date
    if _YEAR_FIRST.match(text):
        order = "month-first"
    prefix = "".join(_FIRST_THREE_PARTS.findall(text[:_MAX_LENGTH])[:1])
    readings = {_parse(text, option) or _parse(prefix, option) for option in ([order] if order else ORDERS)}
    if len(readings) > 1:
        raise AmbiguousDateError(text)
    return readings.pop()


def _parse(text: str, order: str) -> datetime.date | None:
    if len(text) > _MAX_LENGTH:
        return None
    try:
        date, other = (parser.parse(text, default=d, dayfirst=order == "day-first", ignoretz=True) for d in _DEFAULTS)
    except (ValueError, ArithmeticError):
        return None
    if date != other:  # the year or the month came from the default
        return None
    is_future = date.year > datetime.date.today().year and str(date.year) not in text  # as 25/12/65 may be read
    return date.date() - relativedelta(years=100 if is_future else 0)
