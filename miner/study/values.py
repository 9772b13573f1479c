"""A field's values, which are text: which of them are the same, and in what order they stand."""

import re
from fractions import Fraction

Value = str | None
Key = tuple[int, Fraction | list[str | int], str]
_NUMBER = re.compile(r"-?\d{1,30}(\.\d{1,30})?")
_AGE = re.compile(r"(?P<years>\d{1,3});(?P<months>\d{1,2})?(?:\.(?P<days>\d{1,2})?)?")  # CHAT's, such as 2;06.15
_DAY, _PERIOD = re.compile(r"\d{4}-\d\d-\d\d"), re.compile(r"\d{4}(-\d\d){0,2}")
_BETWEEN_WORDS = re.compile(r"(?<=[^\W\d_])[-_](?=[^\W\d_])")
_DIGITS = re.compile(r"(\d{1,30})")


def value_alike(value: str) -> str:
    """Return one spelling for `Short story` and `short_story`, and for `3.0` and `3`. `A-` is not `A`."""
    value = " ".join(_BETWEEN_WORDS.sub(" ", value).lower().split())
    return value.removesuffix(".0") if _NUMBER.fullmatch(value) else value


def sort_key(value: Value) -> Key:
    """Return a key that puts numbers and ages first, then words (`s2` before `s10`), then the lack of a value."""
    if value is None:
        return 2, [], ""
    value = value_alike(value)
    if age := _AGE.fullmatch(value):
        years, months, days = (int(part or 0) for part in age.groups())
        return 0, years + Fraction(months, 12) + Fraction(days, 12 * 32), ""
    if _NUMBER.fullmatch(value):
        return 0, Fraction(value), ""
    return 1, [int(part) if n % 2 else part for n, part in enumerate(_DIGITS.split(value))], value


def side(value: str, bound: str) -> int | None:
    """Return -1 below the bound, 0 at it and 1 above it; or None for a word and a number."""
    key, other = sort_key(_rounded(value, bound)), sort_key(bound)
    if key[0] != other[0]:
        return None
    return -1 if key < other else int(key > other)


def _rounded(value: str, bound: str) -> str:
    """Return the value as coarse as the bound: a day is at its month and its year, and a child of 2;06 is 2."""
    if _DAY.match(value) and _PERIOD.fullmatch(bound):
        return value[: len(bound)]
    age, limit = _AGE.fullmatch(value), _AGE.fullmatch(f"{bound};" if bound.isdecimal() else bound)
    if age and limit and not limit["days"]:
        return f"{age['years']};{limit['months'] and age['months'] or 0}"
    return value
