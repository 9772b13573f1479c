"""The values that a user asks of a field: `talk`, `1990..1999`, `none`."""

import warnings
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import MinerError, did_you_mean, nearest
from miner.study.fields import Field, Fields
from miner.study.values import Value, side
from miner.syntax.inflection import is_lemma

_AGENCIES = ("afp", "apw", "cna", "ltw", "nyt", "wpb", "xin")  # Gigaword's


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
    low, dots, high = map(str.strip, wanted.partition(".."))
    if not dots or side(value, wanted) == 0:
        return side(value, wanted) == 0
    return (not low or side(value, low) in (0, 1)) and (not high or side(value, high) in (-1, 0))


def _occurs(fields: Fields, field: Field, wanted: str) -> bool:
    """Or could: it is a finding that nobody swipes."""
    return any(_matches(wanted, value) for values in (field.possible, fields.values(field)) for value in values)


def _complain(fields: Fields, field: Field, wanted: str) -> None:
    known = {*field.possible, *filter(None, fields.values(field))}
    message = f"Nothing in {fields.run.root} has the {field.name} {wanted!r}. {did_you_mean(wanted, known)}"
    if _is_slip(field, wanted, known):
        raise MinerError(message)
    warnings.warn(message, stacklevel=1)


def _is_slip(field: Field, wanted: str, known: Collection[str]) -> bool:
    """Scripts go through lists of years, verbs and agencies, some of which a corpus will lack."""
    if field.name == "governor":
        return bool(nearest(wanted, known)) and not is_lemma(wanted)
    if field.name == "source":
        return bool(nearest(wanted, known)) and wanted.lower() not in _AGENCIES
    return bool(field.possible) or not wanted.replace(".", "").isdigit()
