"""Labelled records, in our own form."""

from dataclasses import dataclass
from typing import Any

from miner.antecedents.window import Span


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

    antecedents = [pieces(antecedent) for antecedent in fields["antecedents"] or []]
    return Record(
        str(fields["id"]),
        sentences,
        span(fields["remnant"]),
        antecedents,
        [span(candidate) for candidate in fields["candidates"]] if fields.get("candidates") is not None else None,
        str(fields["month"]).replace("-", "") if fields.get("month") else None,
        free_spans=bool(antecedents) and len(antecedents[0]) > 1,
    )
