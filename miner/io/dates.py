"""Dates as corpora write them."""

import datetime
import re
from functools import lru_cache

from dateutil import parser
from dateutil.relativedelta import relativedelta

ORDERS = ("day-first", "month-first")
_EPOCH = re.compile(r"(1[0-8]\d{8}|\d{9})(\d{3}|\d{6}|\d{9})?(\.\d+)?")  # to 2030, or 1998122510 would be one
_YEAR_FIRST = re.compile(r"\d{4}")
_YEAR_AND_MONTH = re.compile(r"((?:1[5-9]|20)\d\d)(\d\d)")
_NUMBER = re.compile(r"\d{0,7}|\d+\.\d+")  # such as the seconds into a recording
_FIRST_THREE_PARTS = re.compile(r"\w+\W+\w+\W+\w+")  # of "Dec 25, 1998 Friday, Late Edition"
_LONGEST = 80  # characters
_DEFAULTS = datetime.datetime(4, 1, 1), datetime.datetime(8, 3, 1)  # what is missing differs between them


class AmbiguousDateError(ValueError):
    """01/02/2024 could be either of two days."""


def iso_date(text: str | None) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(text) if text else None
    except ValueError:
        return None


@lru_cache(maxsize=4096)
def written_date(text: str, order: str | None = None) -> datetime.date | None:
    """None unless it gives a year and a month. A month alone stands for its first day. `order` is one of ORDERS."""
    text = text.strip()
    if epoch := _EPOCH.fullmatch(text):
        return datetime.datetime.fromtimestamp(int(epoch[1]), datetime.UTC).date()
    if month := _YEAR_AND_MONTH.fullmatch(text):
        return iso_date(f"{month[1]}-{month[2]}-01")
    if _NUMBER.fullmatch(text):
        return None
    if date := iso_date(text[:8] if text.isdigit() else text[:10]):
        return date
    orders = ("month-first",) if _YEAR_FIRST.match(text) else (order,) if order else ORDERS
    start = "".join(_FIRST_THREE_PARTS.findall(text[:_LONGEST])[:1])
    readings = {_read(text, each) or _read(start, each) for each in orders}
    if len(readings) > 1:
        raise AmbiguousDateError(text)
    return readings.pop()


def _read(text: str, order: str) -> datetime.date | None:
    if len(text) > _LONGEST:
        return None
    try:
        one, other = (parser.parse(text, default=d, dayfirst=order == "day-first", ignoretz=True) for d in _DEFAULTS)
    except (ValueError, ArithmeticError):
        return None
    if one != other:
        return None
    is_future = one.year > datetime.date.today().year and str(one.year) not in text  # 25/12/65
    return one.date() - relativedelta(years=100 if is_future else 0)
