"""Apply a user's filters to the sluices of a run, and to the words that their rates are divided by."""

import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import MinerError, did_you_mean, nearest
from miner.study.fields import TEXT_COLUMNS, Field, Study
from miner.study.values import Value, matches
from miner.syntax.inflection import is_lemma

_FIELDS_WITH_OPTIONS = ("wh_type", "governor", "kind", "construction", "preposition", "source", "year")
_GIGAWORD_AGENCIES = ("afp", "apw", "cna", "ltw", "nyt", "wpb", "xin")


@dataclass(frozen=True)
class Filters:
    """These are the filter options as the user typed them. An empty one lets every sluice through."""

    wh_type: tuple[str, ...] = ()
    governor: tuple[str, ...] = ()
    kind: tuple[str, ...] = ()
    construction: tuple[str, ...] = ()
    preposition: tuple[str, ...] = ()
    source: tuple[str, ...] = ()
    year: tuple[str, ...] = ()
    where: tuple[str, ...] = ()  # strings of the form FIELD=VALUE
    min_probability: float | None = None
    min_confidence: float | None = None
    max_confidence: float | None = None
    search: str | None = None

    def __str__(self) -> str:
        given = {name: value for name, value in vars(self).items() if value not in ((), None)}
        values = (", ".join(value) if isinstance(value, tuple) else value for value in given.values())
        return "; ".join(f"{name} {value}" for name, value in zip(given, values, strict=True))

    def field_values(self) -> Iterator[tuple[str, str]]:
        """Yield a field's name and a value for each `--where`, and for each shorthand such as `--year`."""
        yield from ((name, value) for name in _FIELDS_WITH_OPTIONS for value in getattr(self, name))
        for text in self.where:
            name, _, value = map(str.strip, text.partition("="))
            if not (name and value.strip(", ")) or name[-1] in "<>!":
                raise MinerError(f"--where {text!r}: write it as genre=talk,news or year=1990..1999 or speaker=none.")
            yield name, value


@dataclass(frozen=True)
class Condition:
    """A Condition requires a field to match one of some patterns, such as `talk`, `1990..1999` or `none`."""

    field: Field
    patterns: tuple[str, ...]

    def admits(self, value: Value) -> bool:
        return any(matches(value, pattern) for pattern in self.patterns)


class Selection:
    """A Selection holds the sluices of a study that pass the filters."""

    def __init__(self, study: Study, filters: Filters) -> None:
        self.study, self.filters = study, filters
        arguments = defaultdict(list)
        for name, value in filters.field_values():
            arguments[study.field(name)].append(value)
        self.conditions = [_parse_condition(study, field, values) for field, values in arguments.items()]
        self.sluices = self._filter_by_search(self._filter_by_scores(filter_rows(study.sluices, self.conditions)))

    def shares(self) -> Iterator[pa.Table]:
        """Yield the selected rows of `Study.shares`. `genre=talk` leaves words out, but `wh_type=why` does not."""
        conditions = [condition for condition in self.conditions if condition.field.divides_corpus]
        return (filter_rows(shares, conditions) for shares in self.study.shares())

    def _filter_by_scores(self, sluices: pa.Table) -> pa.Table:
        filters, confidence = self.filters, pc.coalesce(pc.field("confidence"), 0.0)
        if filters.min_probability is not None:
            column = self.study.field("probability").name  # This raises if the run is too old to have the column.
            sluices = sluices.filter(pc.field(column) >= filters.min_probability)
            record = self.study.run.record("resolve")
            if record and filters.min_probability < (threshold := record.settings.get("min_probability", 0)):
                advice = "to go lower, give `mine` that --min-probability"
                warnings.warn(f"The run kept only hits with a probability from {threshold}: {advice}.", stacklevel=1)
        if filters.min_confidence is not None:
            sluices = sluices.filter(confidence >= filters.min_confidence)
        if filters.max_confidence is not None:
            sluices = sluices.filter(confidence <= filters.max_confidence)
        return sluices

    def _filter_by_search(self, sluices: pa.Table) -> pa.Table:
        """Keep the sluices whose context contains the search text, either as tokens or as the source spells it."""
        if not self.filters.search:
            return sluices
        spellings = [names for names in TEXT_COLUMNS if names[0] in sluices.column_names]
        texts = (pc.binary_join_element_wise(*(sluices[name] for name in names), " ") for names in spellings)
        text = pc.binary_join_element_wise(*texts, "\0")
        return sluices.filter(pc.match_substring_regex(text, _search_regex(self.filters.search), ignore_case=True))


def filter_rows(table: pa.Table, conditions: Iterable[Condition]) -> pa.Table:
    for condition in conditions:
        column = condition.field.column(table)
        admitted = pa.array(filter(condition.admits, column.unique().to_pylist()), pa.string())
        table = table.filter(pc.is_in(column, admitted))
    return table


def _search_regex(search: str) -> str:
    """Return an RE2 pattern that ignores spaces and the shape of apostrophes, as the report's search box does."""
    characters = ("['’]" if c in "'’" else f"\\x{{{ord(c):x}}}" for c in search if not c.isspace())
    return r"[\s\xa0]*".join(characters)


def _parse_condition(study: Study, field: Field, arguments: Iterable[str]) -> Condition:
    """Split the arguments at commas, except in a value such as "Smith, Jo", and report patterns that match nothing."""
    patterns: list[str] = []
    for text in arguments:
        is_single = "," not in text or _can_match(study, field, text)
        patterns += [text] if is_single else filter(None, map(str.strip, text.split(",")))
    for pattern in patterns:
        if not _can_match(study, field, pattern):
            known = {*field.fixed_values, *filter(None, study.values(field))}
            message = f"Nothing in {study.run.root} has the {field.name} {pattern!r}. {did_you_mean(pattern, known)}"
            if _is_typo(field, pattern, known):
                raise MinerError(message)
            warnings.warn(message, stacklevel=1)
    return Condition(field, tuple(patterns))


def _can_match(study: Study, field: Field, pattern: str) -> bool:
    """Return whether a value of the run matches, or a fixed value: that no sluice is swiped is a valid finding."""
    return any(matches(value, pattern) for values in (field.fixed_values, study.values(field)) for value in values)


def _is_typo(field: Field, pattern: str, known: Collection[str]) -> bool:
    """Return whether an unmatched pattern is mistyped, rather than a year, verb or agency that this corpus lacks."""
    if field.name == "governor":
        return bool(nearest(pattern, known)) and not is_lemma(pattern)
    if field.name == "source":
        return bool(nearest(pattern, known)) and pattern.lower() not in _GIGAWORD_AGENCIES
    return bool(field.fixed_values) or not pattern.replace(".", "").isdigit()
