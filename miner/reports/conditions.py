"""The values that a user asks of a field: `talk`, `1990..1999`, `none`."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import MinerError
from miner.reports.fields import Field, Fields, Value, sort_key
from miner.slips import hint, nearest
from miner.syntax.lexicon import EMBEDDER_FORMS
from miner.syntax.verbs import INFLECTIONS

_OPEN_ENDED = ("governor", "source")  # scripts go through lists of these, some of which a corpus will lack


@dataclass(frozen=True)
class Condition:
    field: Field
    wanted: tuple[str, ...]  # any of them

    @classmethod
    def checked(cls, fields: Fields, field: Field, typed: Iterable[str]) -> "Condition":
        """Commas part the values, unless they are in one: "Smith, Jo"."""
        wanted: list[str] = []
        for text in typed:
            is_one = "," not in text or _occurs(fields, field, text)
            wanted += [text] if is_one else filter(None, map(str.strip, text.split(",")))
        for value in wanted:
            if not _occurs(fields, field, value):
                _complain(fields, field, value)
        return cls(field, tuple(wanted))

    def admits(self, value: Value) -> bool:
        return any(_matches(wanted, value) for wanted in self.wanted)

    def of(self, table: pa.Table) -> pa.Table:
        column = self.field.of(table)
        admitted = pa.array(filter(self.admits, column.unique().to_pylist()), pa.string())
        return table.filter(pc.is_in(column, admitted))


def _matches(wanted: str, value: Value) -> bool:
    if value is None:
        return wanted.lower() in ("none", "null", "(none)")
    key, (low, dots, high) = sort_key(value), wanted.partition("..")
    if key == sort_key(wanted) or not dots:
        return key == sort_key(wanted)
    first, last = (sort_key(end.strip()) if end.strip() else key for end in (low, high))
    return first[0] == key[0] == last[0] and first <= key <= last


def _occurs(fields: Fields, field: Field, wanted: str) -> bool:
    """Or could: it is a finding that nobody swipes."""
    possible = EMBEDDER_FORMS - INFLECTIONS if field.name == "governor" else field.possible
    return any(_matches(wanted, value) for values in (possible, fields.values(field)) for value in values)


def _complain(fields: Fields, field: Field, wanted: str) -> None:
    """A slip is an error. What may be no slip, such as a year with no text, is only a warning."""
    known = {*field.possible, *filter(None, fields.values(field))}
    message = f"Nothing in {fields.run.root} has the {field.name} {wanted!r}. {hint(wanted, known)}"
    is_number = wanted.replace(".", "").isdigit() and not field.possible
    if not (is_number or (field.name in _OPEN_ENDED and not nearest(wanted, known))):
        raise MinerError(message)
    warnings.warn(message, stacklevel=1)
