"""Choosing some of a run's sluices, and the part of the corpus in which they were looked for."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import MinerError
from miner.study.conditions import Condition
from miner.study.fields import TEXT_COLUMNS, Fields

_NAMED = ("wh_type", "governor", "kind", "construction", "preposition", "source", "year")


@dataclass(frozen=True)
class Filters:
    """As the user typed them. An empty one lets all through."""

    wh_type: tuple[str, ...] = ()
    governor: tuple[str, ...] = ()
    kind: tuple[str, ...] = ()
    construction: tuple[str, ...] = ()
    preposition: tuple[str, ...] = ()
    source: tuple[str, ...] = ()
    year: tuple[str, ...] = ()
    where: tuple[str, ...] = ()  # each FIELD=VALUE
    min_probability: float | None = None
    min_confidence: float | None = None
    max_confidence: float | None = None
    search: str | None = None

    def __str__(self) -> str:
        given = {name: value for name, value in vars(self).items() if value not in ((), None)}
        values = (", ".join(value) if isinstance(value, tuple) else value for value in given.values())
        return "; ".join(f"{name} {value}" for name, value in zip(given, values, strict=True))

    def pairs(self) -> Iterator[tuple[str, str]]:
        yield from ((name, value) for name in _NAMED for value in getattr(self, name))
        for text in self.where:
            name, _, value = map(str.strip, text.partition("="))
            if not (name and value.strip(", ")) or name[-1] in "<>!":
                raise MinerError(f"--where {text!r}: write it as genre=talk,news or year=1990..1999 or speaker=none.")
            yield name, value


class Selection:
    def __init__(self, fields: Fields, filters: Filters) -> None:
        self.fields, self.filters = fields, filters
        typed = defaultdict(list)
        for name, value in filters.pairs():
            typed[fields.named(name)].append(value)
        self.conditions = [Condition.checked(fields, field, values) for field, values in typed.items()]
        self.sluices = self._searched(self._sure(_meeting(self.conditions, fields.sluices)))

    def shares(self) -> Iterator[pa.Table]:
        """To ask for talk alone leaves out the words of the news too; to ask for "why" leaves out no words."""
        conditions = [condition for condition in self.conditions if condition.field.is_of_corpus]
        return (_meeting(conditions, shares) for shares in self.fields.shares())

    def _sure(self, sluices: pa.Table) -> pa.Table:
        filters, confidence = self.filters, pc.coalesce(pc.field("confidence"), 0.0)
        if filters.min_probability is not None:
            sluices = sluices.filter(pc.field(self.fields.named("probability").name) >= filters.min_probability)
            record = self.fields.run.record("resolve")
            if record and filters.min_probability < (kept := record.settings.get("min_probability", 0)):
                advice = "to go lower, give `mine` that --min-probability"
                warnings.warn(f"The run kept only hits with a probability from {kept}: {advice}.", stacklevel=1)
        if filters.min_confidence is not None:
            sluices = sluices.filter(confidence >= filters.min_confidence)
        if filters.max_confidence is not None:
            sluices = sluices.filter(confidence <= filters.max_confidence)
        return sluices

    def _searched(self, sluices: pa.Table) -> pa.Table:
        """In the tokens, and in the source's spelling."""
        if not self.filters.search:
            return sluices
        forms = [names for names in TEXT_COLUMNS if names[0] in sluices.column_names]
        texts = (pc.binary_join_element_wise(*(sluices[name] for name in names), " ") for names in forms)
        text = pc.binary_join_element_wise(*texts, "\0")
        return sluices.filter(pc.match_substring_regex(text, _pattern(self.filters.search), ignore_case=True))


def _meeting(conditions: Iterable[Condition], table: pa.Table) -> pa.Table:
    for condition in conditions:
        table = condition.of(table)
    return table


def _pattern(search: str) -> str:
    """As on the page, spaces and the shape of an apostrophe do not matter."""
    characters = ("['’]" if c in "'’" else f"\\x{{{ord(c):x}}}" for c in search if not c.isspace())
    return r"[\s\xa0]*".join(characters)
