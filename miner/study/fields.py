"""What sluices can be grouped and filtered by: their columns, and the fields of their documents and turns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from miner.antecedents import prepositions
from miner.antecedents.sluice_types import SLUICE_TYPES
from miner.detection.phrases import WH_TYPES
from miner.errors import MinerError, did_you_mean, nearest
from miner.io.locations import Location
from miner.io.spreadsheets import spelled_alike
from miner.runs import tables
from miner.runs.folder import RunFolder
from miner.runs.record import check_ended, has_stopped
from miner.study import copies
from miner.study.values import Value, value_alike

# A sluice's sentence between its contexts: as the source spells them, and as tokens
TEXT_COLUMNS = ("quote_before", "quote", "quote_after"), ("context_before", "sentence_text", "context_after")
_IDS = ("doc_id", "shard")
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


@dataclass(frozen=True)
class Field:
    name: str
    keys: tuple[str, ...] = ()  # its spellings in `meta`
    respelled: tuple[tuple[str, str], ...] = ()  # values, with their usual spellings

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
        values = _looked_up(table, self.keys) if self.keys else pc.cast(table[self.name], pa.string())
        if not self.respelled:
            return values
        written, usual = map(pa.array, zip(*self.respelled, strict=True))
        return pc.coalesce(pc.take(usual, pc.index_in(values, written)), values)


class Fields:
    """Those of one run."""

    def __init__(self, folder: Location, with_copies: bool = False) -> None:
        self.run = RunFolder(folder)
        if "sluices" not in self.run and not has_stopped(folder, "resolve"):
            raise MinerError(f"{folder} has no `sluices` table: give the --output of `mine` or `resolve`.")
        check_ended(folder, "resolve")
        repeats = self.run["repeats"].to_pylist() if "repeats" in self.run else []
        self.originals = {row["sluice_id"]: row["original_id"] for row in repeats}
        order = [(name, "ascending") for name in ("shard", "doc_id", "sentence", "remnant_start", "sluice_id")]
        sluices = _completed(tables.read(folder / "sluices")).sort_by(order)
        self.copies = copies.NONE if with_copies else copies.copies_in(folder / "documents", sluices)
        self.sluices = self.copies.out_of_sluices(sluices)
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
        advice = (
            did_you_mean(name, close) if close else f"The usual ones here are {usual}. `mine --metadata` adds more."
        )
        raise MinerError(f"There is no field {typed!r}. {advice}")

    def originals_of(self, sluices: pa.Table) -> list[str]:
        """Return, for each sluice, the id that it shares with its repeats."""
        return [self.originals.get(sluice_id, sluice_id) for sluice_id in sluices["sluice_id"].to_pylist()]

    def for_grouping(self, field: Field) -> Field:
        """Return the field with one spelling for values such as `News` and `news`: the first in the alphabet."""
        if field.name in _IDS or not field.is_of_corpus:
            return field
        usual: dict[str, str] = {}
        values = sorted(set(filter(None, self.values(field))))
        spellings = {value: usual.setdefault(value_alike(value), value) for value in values}
        return replace(field, respelled=tuple(pair for pair in spellings.items() if pair[0] != pair[1]))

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
        for number, part in enumerate(tables.parts(self.run.root / "documents")):
            yield _completed(_by_speaker(self.copies.out_of_part(number, tables.read(part))))

    @cached_property
    def has_words(self) -> bool:
        """Return whether the run has counted words. In an older one, its tokens stand in for them."""
        return all(
            "words" in tables.open_part(part).schema_arrow.names for part in tables.parts(self.run.root / "documents")
        )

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


def _completed(table: pa.Table) -> pa.Table:
    """Return the table with the `source` and `type` of turns that have their own, and with the column `year`.

    That is the date's, or else the metadata's if that is a number.
    """
    spellings = {key: spelled_alike(key) for key in sorted(_keys(table))}
    for name in ("source", "type"):
        if keys := [key for key in spellings if spellings[key] == name]:
            values = pc.coalesce(_looked_up(table, keys), table[name])
            table = table.set_column(table.column_names.index(name), name, values)
    years = pc.year(table["date"])
    if keys := [key for key in spellings if spellings[key] == "year"]:
        digits = pc.struct_field(pc.extract_regex(_looked_up(table, keys), r"^\s*(?P<year>\d{4})(?:\.0)?\s*$"), "year")
        years = pc.coalesce(years, digits.cast(pa.int64()))
    return table.append_column("year", years)


def _by_speaker(documents: pa.Table) -> pa.Table:
    """Return a row for each share. Older runs have no `words`, and the oldest no `speakers`."""
    if "words" not in documents.column_names:
        documents = documents.append_column("words", documents["tokens"])
    if "speakers" not in documents.column_names:
        return documents
    speakers = documents["speakers"].combine_chunks()
    shares = speakers.flatten()
    columns = {"speaker": shares.field("speaker"), "turn": shares.field("meta")}
    columns["tokens"] = columns["words"] = shares.field("tokens")
    if "speaker_words" in documents.column_names:
        columns |= {
            "words": pc.list_flatten(documents["speaker_words"]),
            "date": pc.list_flatten(documents["speaker_dates"]),
        }
    lists = {"speakers", "speaker_words", "speaker_dates", "sluice_ids"}
    documents = documents.drop_columns(list(lists.intersection(documents.column_names)))
    whole = documents.filter(pc.equal(pc.list_value_length(speakers), 0))
    inherited = documents.drop_columns([name for name in columns if name in documents.column_names])
    divided = inherited.take(pc.list_parent_indices(speakers))
    for name, values in columns.items():
        divided = divided.append_column(name, values)
    return pa.concat_tables([whole, divided], promote_options="default")
