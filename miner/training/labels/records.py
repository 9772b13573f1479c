"""Labelled records, in our own form."""

import re
from dataclasses import dataclass
from typing import Any

from miner.antecedents.window import Span
from miner.io.dates import AmbiguousDateError, written_date


class UnplacedError(ValueError):
    """A record marks text that is not in its context."""


@dataclass(frozen=True, eq=False)
class Record:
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


def own_form(fields: dict[str, Any]) -> Record:
    sentences = fields["sentences"]
    if not all(isinstance(words, list) and all(isinstance(word, str) for word in words) for words in sentences):
        raise ValueError("`sentences` must be lists of tokens")

    def span(given: dict[str, int]) -> Span:
        n, start, end = found = Span(given["sentence"], given["start"], given["end"])
        whole = all(type(number) is int for number in found)
        if not (whole and 0 <= n < len(sentences) and 0 <= start < end <= len(sentences[n])):
            raise ValueError(f"the span {given} is empty or lies outside its sentences")
        return found

    def pieces(given: Any) -> tuple[Span, ...]:
        return tuple(map(span, given if isinstance(given, list) else [given] if given else []))

    is_sluice = _truth(fields, "is_sluice")
    antecedents = [pieces(antecedent) for antecedent in fields["antecedents"] or [] if is_sluice is not False]
    return Record(
        str(fields["id"]),
        sentences,
        span(fields["remnant"]),
        antecedents,
        [span(candidate) for candidate in fields["candidates"]] if fields.get("candidates") is not None else None,
        _month(str(fields["month"])) if fields.get("month") else None,
        free_spans=bool(_truth(fields, "free_spans") or (antecedents and len(antecedents[0]) > 1)),
        is_sluice=is_sluice,
    )


def _truth(fields: dict[str, Any], name: str) -> bool | None:
    if not isinstance(fields.get(name), bool | None):
        raise ValueError(f"`{name}` must be true or false")
    return fields.get(name)


def _month(written: str) -> str:
    """As 199812. A year alone is enough for the splits."""
    if re.fullmatch(r"\d{4}", written):
        return written
    try:
        date = written_date(written)
    except AmbiguousDateError:
        date = None
    if not date:
        raise ValueError(f"its month, {written!r}, is unclear; write it as 1998-12")
    return f"{date:%Y%m}"
