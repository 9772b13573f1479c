"""Normalize, sort and match the values of fields. They are strings, which may spell numbers, dates or ages."""

import re
from fractions import Fraction

Value = str | None
_NUMBER = re.compile(r"-?\d{1,30}(\.\d{1,30})?")
_AGE = re.compile(r"(?P<years>\d{1,3});(?P<months>\d{1,2})?(?:\.(?P<days>\d{1,2})?)?")  # as in CHAT: 2;06.15
_DAY, _PERIOD = re.compile(r"\d{4}-\d\d-\d\d"), re.compile(r"\d{4}(-\d\d){0,2}")
_WORD_JOINER = re.compile(r"(?<=[^\W\d_])[-_](?=[^\W\d_])")
_DIGITS = re.compile(r"(\d{1,30})")
_NUMERIC, _TEXTUAL, _MISSING = range(3)  # the kinds of value, in their sort order


def normalize_value(value: str) -> str:
    """Return one spelling for `Short story` and `short_story`, and for `3.0` and `3`. `A-` is not `A`."""
    value = " ".join(_WORD_JOINER.sub(" ", value).lower().split())
    return value.removesuffix(".0") if _NUMBER.fullmatch(value) else value


def sort_key(value: Value) -> tuple[int, Fraction | list[str | int], str]:
    """Return a key that puts numbers and ages first, then text (`s2` before `s10`), then None."""
    if value is None:
        return _MISSING, [], ""
    value = normalize_value(value)
    if age := _AGE.fullmatch(value):
        years, months, days = (int(part or 0) for part in age.groups())
        return _NUMERIC, years + Fraction(months, 12) + Fraction(days, 12 * 32), ""  # Day 31 stays in its month.
    if _NUMBER.fullmatch(value):
        return _NUMERIC, Fraction(value), ""
    return _TEXTUAL, [int(part) if n % 2 else part for n, part in enumerate(_DIGITS.split(value))], value


def matches(value: Value, pattern: str) -> bool:
    """Return whether the value fits a pattern: a value, `none`, or an inclusive range such as `1990..1999` or `..5`."""
    if value is None:
        return pattern.lower() in ("none", "null", "(none)")
    is_equal = _compare(value, pattern) == 0
    low, dots, high = map(str.strip, pattern.partition(".."))
    if is_equal or not dots:
        return is_equal
    return (not low or _compare(value, low) in (0, 1)) and (not high or _compare(value, high) in (-1, 0))


def _compare(value: str, bound: str) -> int | None:
    """Return -1 below the bound, 0 at it and 1 above it; or None if one is text and the other a number."""
    value_key, bound_key = sort_key(_truncate(value, bound)), sort_key(bound)
    if value_key[0] != bound_key[0]:
        return None
    return -1 if value_key < bound_key else int(value_key > bound_key)


def _truncate(value: str, bound: str) -> str:
    """Return the value at the bound's precision: 1998-06-30 becomes 1998 against a year, and age 2;06 becomes 2."""
    if _DAY.match(value) and _PERIOD.fullmatch(bound):
        return value[: len(bound)]
    age, limit = _AGE.fullmatch(value), _AGE.fullmatch(f"{bound};" if bound.isdecimal() else bound)
    if age and limit and not limit["days"]:
        months = age["months"] if limit["months"] else None
        return f"{age['years']};{months or 0}"
    return value
