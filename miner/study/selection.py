"""Apply a user's filters to the sluices of a run, and to the words that their rates are divided by."""

import re
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import MinerError, did_you_mean, nearest
from miner.io.spreadsheets import normalize_name
from miner.runs.reviews import YES
from miner.study.fields import Field
from miner.study.search import filter_by_search
from miner.study.study import Study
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
    where: tuple[str, ...] = ()  # strings of the form FIELD=VALUE or FIELD~REGEX
    min_probability: float | None = None
    min_confidence: float | None = None
    max_confidence: float | None = None
    search: str | None = None

    def __str__(self) -> str:
        given = {name: value for name, value in vars(self).items() if value not in ((), None)}
        values = (", ".join(value) if isinstance(value, tuple) else value for value in given.values())
        return "; ".join(f"{name} {value}" for name, value in zip(given, values, strict=True))

    def field_values(self) -> Iterator[tuple[str, str, str]]:
        """Yield a field's name, `=` or `~`, and a value, for each `--where` and each shorthand such as `--year`."""
        yield from ((name, "=", value) for name in _FIELDS_WITH_OPTIONS for value in getattr(self, name))
        for text in self.where:
            name, operator, value = (*re.split("([=~])", text, maxsplit=1), "", "")[:3]
            name, value = name.strip(), value if operator == "~" else value.strip()
            if not (name and value.strip(", " if operator == "=" else "")) or name[-1] in "<>!":
                examples = "genre=talk,news or year=1990..1999 or speaker=none or 'remnant~^(with|to) '"
                raise MinerError(f"--where {text!r}: write it as {examples}.")
            yield name, operator, value

    def of_rejected(self, study: Study) -> "Filters":
        """Return those of the filters that can apply to rejected phrases, without the one on probability."""
        fitting = [parts for parts in self.field_values() if study.field(parts[0]).describes_rejected]
        return Filters(where=tuple(map("".join, fitting)), search=self.search)

    @property
    def has_scores(self) -> bool:
        return (self.min_probability, self.min_confidence, self.max_confidence) != (None, None, None)


@dataclass(frozen=True)
class Condition:
    """A Condition requires a field to match a pattern, such as `talk`, `1990..1999` or `none`, or an expression."""

    field: Field
    patterns: tuple[str, ...]
    expressions: tuple[re.Pattern[str], ...] = ()

    def admits(self, value: Value) -> bool:
        is_found = value is not None and any(expression.search(value) for expression in self.expressions)
        return is_found or any(matches(value, pattern) for pattern in self.patterns)


class Selection:
    """A Selection holds the sluices of a study that pass the filters, or else the rejected phrases that do."""

    def __init__(self, study: Study, filters: Filters, rejected: bool = False) -> None:
        self.study, self.filters, self.is_of_rejected = study, filters, rejected
        arguments = defaultdict(list)
        for name, operator, value in filters.field_values():
            arguments[self.field(name)].append((operator, value))
        needs_text = bool(filters.search) or any(field.holds_passage for field in arguments)
        phrases = _still_rejected(study, needs_text) if rejected else study.sluices
        self.conditions = [_parse_condition(study, phrases, field, values) for field, values in arguments.items()]
        self.sluices = filter_by_search(self._filter_by_scores(filter_rows(phrases, self.conditions)), filters.search)

    def field(self, typed_name: str) -> Field:
        if self.is_of_rejected and normalize_name(typed_name) == "reason":
            return Field("reason")
        field = self.study.field(typed_name)
        if self.is_of_rejected and not field.describes_rejected:
            raise MinerError(f"A rejected phrase has no {field.name}: use wh_type, reason or a field of the corpus.")
        return field

    def shares(self) -> Iterator[pa.Table]:
        """Yield the selected rows of `Study.shares`. `genre=talk` leaves words out, but `wh_type=why` does not."""
        conditions = [condition for condition in self.conditions if condition.field.divides_corpus]
        return (filter_rows(shares, conditions) for shares in self.study.shares())

    def _filter_by_scores(self, sluices: pa.Table) -> pa.Table:
        filters, confidence = self.filters, pc.coalesce(pc.field("confidence"), 0.0)
        if filters.min_probability is not None:
            is_likely = pc.field(self.field("probability").name) >= filters.min_probability
            sluices = sluices.filter(is_likely | pc.field("sluice_id").isin(self._confirmed_ids()))
            self._warn_below_threshold(filters.min_probability)
        if (filters.min_confidence, filters.max_confidence) != (None, None):
            self.field("confidence")  # This raises for rejected phrases.
        if filters.min_confidence is not None:
            sluices = sluices.filter(confidence >= filters.min_confidence)
        if filters.max_confidence is not None:
            sluices = sluices.filter(confidence <= filters.max_confidence)
        return sluices

    def _confirmed_ids(self) -> pa.Array:
        """Return the ids of the phrases that reviewers take for sluices, whatever their probability."""
        reviewed = (item for run in self.study.runs for item in run.corrections.by_id.items())
        return pa.array([sluice_id for sluice_id, consensus in reviewed if consensus.verdict == YES], pa.string())

    def _warn_below_threshold(self, min_probability: float) -> None:
        for record in filter(None, (run.tables.record("resolve") for run in self.study.runs)):
            if min_probability < (threshold := record.settings.get("min_probability", 0)) and not self.is_of_rejected:
                advice = "to go lower, give `mine` that --min-probability"
                warnings.warn(f"The run kept only hits with a probability from {threshold}: {advice}.", stacklevel=1)


def _still_rejected(study: Study, with_text: bool) -> pa.Table:
    added = pa.array([sluice_id for run in study.runs for sluice_id in run.corrections.added_ids], pa.string())
    return study.rejected(with_text).filter(~pc.field("sluice_id").isin(added))


def filter_rows(table: pa.Table, conditions: Iterable[Condition]) -> pa.Table:
    for condition in conditions:
        column = condition.field.column(table)
        admitted = pa.array(filter(condition.admits, column.unique().to_pylist()), pa.string())
        table = table.filter(pc.is_in(column, admitted))
    return table


def _parse_condition(study: Study, phrases: pa.Table, field: Field, arguments: Sequence[tuple[str, str]]) -> Condition:
    """Split the values at commas, except in one such as "Smith, Jo", and report patterns that match nothing."""

    def values() -> Iterator[Value]:
        """Yield the fixed values too: that no sluice is swiped is a valid finding."""
        yield from field.fixed_values
        yield from field.column(phrases).unique().to_pylist()
        yield from study.values(field) if field.divides_corpus or field.name in study.sluices.column_names else ()

    patterns: list[str] = []
    for text in (text for operator, text in arguments if operator == "="):
        is_single = "," not in text or any(matches(value, text) for value in values())
        patterns += [text] if is_single else filter(None, map(str.strip, text.split(",")))
    for pattern in patterns:
        if not any(matches(value, pattern) for value in values()):
            known = set(filter(None, values()))
            message = f"Nothing in {study.place} has the {field.name} {pattern!r}. {did_you_mean(pattern, known)}"
            if _is_typo(field, pattern, known):
                raise MinerError(message)
            warnings.warn(message, stacklevel=1)
    expressions = [_compiled(field, text) for operator, text in arguments if operator == "~"]
    if "none" in map(str.lower, patterns) and "none" in (value.lower() for value in values() if value):
        # It is a value here, as in a reviewer's own column. Then only `(none)` stands for having no value.
        patterns = [pattern for pattern in patterns if pattern.lower() != "none"]
        expressions.append(_compiled(field, "^none$"))
    return Condition(field, tuple(patterns), tuple(expressions))


def _compiled(field: Field, expression: str) -> re.Pattern[str]:
    try:
        return re.compile(expression, re.IGNORECASE)
    except re.error as error:
        remedy = "put a backslash before a character such as ? or ( that stands for itself"
        raise MinerError(f"--where {field.name}~{expression} is no regular expression ({error}): {remedy}.") from error


def _is_typo(field: Field, pattern: str, known: Collection[str]) -> bool:
    """Return whether an unmatched pattern is mistyped, rather than a year, verb or agency that this corpus lacks."""
    if field.name == "governor":
        return bool(nearest(pattern, known)) and not is_lemma(pattern)
    if field.name == "source":
        return bool(nearest(pattern, known)) and pattern.lower() not in _GIGAWORD_AGENCIES
    return bool(field.fixed_values) or not pattern.replace(".", "").isdigit()
