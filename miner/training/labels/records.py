"""This module defines a labelled record, and reads one from the JSON form that docs/training.md describes."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from miner.antecedents.window import Span
from miner.io.dates import AmbiguousDateError, parse_date

CharacterSpan = tuple[int, int]


class UnplacedError(ValueError):
    """A record marks text that is not in its context."""


@dataclass(frozen=True, eq=False)
class LabelledRecord:
    """A record is one WH-phrase in its tokenized context, with the antecedents that annotators marked."""

    id: str
    sentences: list[list[str]]
    remnant: Span
    antecedents: list[tuple[Span, ...]]  # one for each annotator, the first being gold; in pieces if discontinuous
    candidates: list[Span] | None = None
    month: str | None = None
    free_spans: bool = False  # annotators marked any words they liked, not a clause
    is_sluice: bool | None = None  # a reviewer's verdict on a hit

    @property
    def gold(self) -> tuple[Span, ...]:
        return self.antecedents[0] if self.antecedents else ()


def native_record(fields: dict[str, Any]) -> LabelledRecord:
    sentences = fields["sentences"]
    if not all(isinstance(words, list) and all(isinstance(word, str) for word in words) for words in sentences):
        raise ValueError("`sentences` must be lists of tokens")

    def span(value: dict[str, int]) -> Span:
        n, start, end = value["sentence"], value["start"], value["end"]
        are_integers = all(type(number) is int for number in (n, start, end))
        if not (are_integers and 0 <= n < len(sentences) and 0 <= start < end <= len(sentences[n])):
            raise ValueError(f"the span {value} is empty or lies outside its sentences")
        return Span(n, start, end)

    def pieces(value: Any) -> tuple[Span, ...]:
        return tuple(map(span, value if isinstance(value, list) else [value] if value else []))

    is_sluice = _optional_bool(fields, "is_sluice")
    antecedents = [pieces(antecedent) for antecedent in fields["antecedents"] or [] if is_sluice is not False]
    return LabelledRecord(
        str(fields["id"]),
        sentences,
        span(fields["remnant"]),
        antecedents,
        [span(candidate) for candidate in fields["candidates"]] if fields.get("candidates") is not None else None,
        _month(str(fields["month"])) if fields.get("month") else None,
        free_spans=bool(_optional_bool(fields, "free_spans") or (antecedents and len(antecedents[0]) > 1)),
        is_sluice=is_sluice,
    )


def _optional_bool(fields: dict[str, Any], name: str) -> bool | None:
    if not isinstance(fields.get(name), bool | None):
        raise ValueError(f"`{name}` must be true or false")
    return fields.get(name)


def _month(written: str) -> str:
    """Return a date's month, such as 199812. A year alone is kept as it is, since it is enough for the splits."""
    if re.fullmatch(r"\d{4}", written):
        return written
    with suppress(AmbiguousDateError):
        if date := parse_date(written):
            return f"{date:%Y%m}"
    raise ValueError(f"its month, {written!r}, is unclear; write it as 1998-12")
