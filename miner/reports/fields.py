"""What sluices can be grouped and filtered by: their columns, and the fields of their documents and turns."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from miner.antecedents import prepositions
from miner.antecedents.results import SLUICE_TYPES
from miner.detection.phrases import WH_TYPES
from miner.errors import MinerError
from miner.io import tables
from miner.io.locations import Location
from miner.io.run_folder import RunFolder
from miner.io.spreadsheets import spelled_alike
from miner.slips import hint, nearest

Value = str | None
_OF_THE_CORPUS = ("source", "year", "date", "type", "speaker", "doc_id", "shard")
_POSSIBLE = {
    "wh_type": WH_TYPES,
    "sluice_type": SLUICE_TYPES,
    "kind": ("embedded", "root"),
    "construction": ("merger", "sprouting"),
    "preposition": tuple(filter(None, prepositions.BY_NUMBER)),
    "antecedent_direction": ("before", "around", "after"),
    "negated": ("false", "true"),
}
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def sort_key(value: Value) -> tuple[int, Decimal | str]:
    """Numbers, then words whatever their spelling, then the lack of a value."""
    if value is None:
        return 2, ""
    return (0, Decimal(value)) if _NUMBER.fullmatch(value) else (1, spelled_alike(value))


@dataclass(frozen=True)
class Field:
    name: str
    keys: tuple[str, ...] = ()  # its spellings in `meta`

    @property
    def is_of_corpus(self) -> bool:
        """Whether every word has a value, and not only the sluices."""
        return bool(self.keys) or self.name in _OF_THE_CORPUS

    @property
    def possible(self) -> tuple[str, ...]:
        """The values that exist even if no sluice has them."""
        return _POSSIBLE.get(self.name, ())

    def of(self, table: pa.Table) -> pa.ChunkedArray:
        """As text, for a table of sluices or of shares."""
        return _looked_up(table, self.keys) if self.keys else pc.cast(table[self.name], pa.string())


class Fields:
    """Those of one run."""

    def __init__(self, folder: Location) -> None:
        self.run = RunFolder(folder)
        if "sluices" not in self.run:
            raise MinerError(f"{folder} has no `sluices` table: give the --output of `mine` or `resolve`.")
        order = [(name, "ascending") for name in ("shard", "doc_id", "sentence", "remnant_start", "sluice_id")]
        self.sluices = _with_year(tables.read(folder / "sluices")).sort_by(order)
        self._columns = [column.name for column in self.sluices.schema if not pa.types.is_nested(column.type)]

    def named(self, typed: str) -> Field:
        name = spelled_alike(typed)
        if name in self._columns:
            return Field(name)
        if found := self.metadata.get(name) or self.metadata.get(name.removeprefix("meta.")):
            return found
        if name in tables.SCHEMAS["sluices"].names and name not in self.sluices.column_names:
            raise MinerError(f"The tables in {self.run.root} are too old to have `{name}`: mine again with --force.")
        close = nearest(name, [*self._columns, *self.metadata])
        usual = ", ".join(field.name for field in self.usual)
        advice = hint(name, close) if close else f"The usual ones here are {usual}. `mine --metadata` adds more."
        raise MinerError(f"There is no field {typed!r}. {advice}")

    @property
    def usual(self) -> list[Field]:
        """Those that studies group by."""
        names = ("source", "year", "type", "speaker", *_POSSIBLE, "antecedent_distance", "governor")
        return [*self.metadata.values(), *(Field(name) for name in names if name in self._columns)]

    @cached_property
    def metadata(self) -> dict[str, Field]:
        """One that is named like a column gets `meta.` in front."""
        spellings = defaultdict(set)
        for key in (key for shares in self.shares() for key in _keys(shares)):
            name = spelled_alike(key)
            spellings[f"meta.{name}" if name in self._columns else name].add(key)
        return {name: Field(name, tuple(sorted(keys))) for name, keys in sorted(spellings.items())}

    def shares(self) -> Iterator[pa.Table]:
        """A row for each document, or for each speaker's share of it. A part at a time: there may be millions."""
        return (_with_year(_by_speaker(tables.read(part))) for part in tables.parts(self.run.root / "documents"))

    def values(self, field: Field) -> Iterator[Value]:
        """All that occur in the run, some of them more than once."""
        for table in self.shares() if field.is_of_corpus else [self.sluices]:
            yield from field.of(table).unique().to_pylist()


def document_keys(table: pa.Table) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(table["shard"], table["doc_id"], "\0")


def _maps(table: pa.Table) -> list[pa.ChunkedArray]:
    """A turn's fields come before its document's."""
    return [table[name] for name in ("turn", "meta") if name in table.column_names]


def _keys(table: pa.Table) -> set[str]:
    return {key for maps in _maps(table) for chunk in maps.chunks for key in chunk.keys.unique().to_pylist()}


def _looked_up(table: pa.Table, keys: Sequence[str]) -> pa.ChunkedArray:
    return pc.coalesce(*(pc.map_lookup(maps, key, "last") for maps in _maps(table) for key in keys))


def _with_year(table: pa.Table) -> pa.Table:
    """The date's, or else the metadata's if that is a number."""
    years = pc.year(table["date"])
    if keys := sorted(key for key in _keys(table) if spelled_alike(key) == "year"):
        digits = pc.struct_field(pc.extract_regex(_looked_up(table, keys), r"^\s*(?P<year>\d{4})(?:\.0)?\s*$"), "year")
        years = pc.coalesce(years, digits.cast(pa.int64()))
    return table.append_column("year", years)


def _by_speaker(documents: pa.Table) -> pa.Table:
    if "speakers" not in documents.column_names:  # the first release's
        return documents
    speakers = documents["speakers"].combine_chunks()
    documents = documents.drop_columns("speakers")
    whole = documents.filter(pc.equal(pc.list_value_length(speakers), 0))
    divided, shares = documents.drop_columns("tokens").take(pc.list_parent_indices(speakers)), speakers.flatten()
    for column, name in [("tokens", "tokens"), ("speaker", "speaker"), ("turn", "meta")]:
        divided = divided.append_column(column, shares.field(name))
    return pa.concat_tables([whole, divided], promote_options="default")
