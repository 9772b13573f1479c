"""Labelled records, read from JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from miner.encoding import decode
from miner.errors import MinerError
from miner.reading.inputs import find_sources
from miner.reading.streams import Source, opened
from miner.sluices.window import Span


@dataclass(frozen=True, eq=False)
class Record:
    id: str
    sentences: list[list[str]]
    remnant: Span
    antecedents: list[tuple[Span, ...]]  # one for each annotator, the first being gold; in pieces if discontinuous
    candidates: list[Span] | None = None
    month: str | None = None

    @property
    def gold(self) -> tuple[Span, ...]:
        return self.antecedents[0] if self.antecedents else ()


def read_records(inputs: Iterable[str]) -> list[Record]:
    return [record for source in find_sources(inputs) for record in _read_file(source)]


def _read_file(source: Source) -> Iterator[Record]:
    with opened(source) as stream:
        content = b"".join(iter(lambda: stream.read(1 << 20), b""))
    for number, line in enumerate(content.splitlines(), 1):
        if not line.strip():
            continue
        try:
            yield _record(json.loads(decode(line)))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise MinerError(
                f"{source.location}, line {number}, is not a labelled record: {cause}. docs/training.md gives the form."
            ) from error


def _record(fields: dict[str, Any]) -> Record:
    sentences = fields["sentences"]
    if not all(isinstance(words, list) and all(isinstance(word, str) for word in words) for words in sentences):
        raise ValueError("`sentences` must be lists of tokens")

    def span(given: dict[str, int]) -> Span:
        n, start, end = found = Span(given["sentence"], given["start"], given["end"])
        if not (
            all(type(x) is int for x in found) and 0 <= n < len(sentences) and 0 <= start < end <= len(sentences[n])
        ):
            raise ValueError(f"the span {given} is empty or lies outside its sentences")
        return found

    def pieces(given: Any) -> tuple[Span, ...]:
        return tuple(map(span, given if isinstance(given, list) else [given] if given else []))

    return Record(
        str(fields["id"]),
        sentences,
        span(fields["remnant"]),
        [pieces(antecedent) for antecedent in fields["antecedents"] or []],
        [span(candidate) for candidate in fields["candidates"]] if fields.get("candidates") is not None else None,
        str(fields["month"]) if fields.get("month") else None,
    )
