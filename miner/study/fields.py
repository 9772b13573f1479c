"""Open a run for study, with the fields that it can be grouped and filtered by: columns and metadata."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from miner.antecedents import prepositions
from miner.antecedents.sluice_types import SLUICE_TYPES
from miner.antecedents.variables import CORRELATE_TYPES
from miner.detection.phrases import WH_TYPES
from miner.errors import MinerError, did_you_mean, nearest
from miner.io.locations import Location
from miner.io.spreadsheets import normalize_name
from miner.models.readings import READINGS
from miner.questions.question import MISMATCHES
from miner.runs import tables
from miner.runs.folder import RunFolder
from miner.runs.record import check_ended, is_unfinished
from miner.study.copies import NO_COPIES, all_have_column, find_copies
from miner.study.values import Value, normalize_value

# These columns hold a sluice's sentence between its contexts: first as the source spells them, then as tokens.
TEXT_COLUMNS = ("quote_before", "quote", "quote_after"), ("context_before", "sentence_text", "context_after")
_ID_COLUMNS = ("doc_id", "shard")
_CORPUS_COLUMNS = ("source", "year", "date", "type", "speaker", *_ID_COLUMNS)
_FIXED_VALUES = {
    "wh_type": WH_TYPES,
    "sluice_type": SLUICE_TYPES,
    "kind": ("embedded", "root"),
    "construction": ("merger", "sprouting"),
    "preposition": tuple(filter(None, prepositions.POSITIONS)),
    "antecedent_direction": ("before", "around", "after"),
    "negated": ("false", "true"),
    "reading": READINGS,
    "correlate_type": CORRELATE_TYPES,
    "multiple": ("false", "true"),
    "mismatch": MISMATCHES,
    "speaker_change": ("false", "true"),
}


@dataclass(frozen=True)
class Field:
    """A Field is a column of `sluices`, or an item of the metadata of documents and turns."""

    name: str
    meta_keys: tuple[str, ...] = ()  # the spellings of its name in the metadata; empty for a column
    respellings: tuple[tuple[str, str], ...] = ()  # pairs of a variant value and the spelling that replaces it

    @property
    def divides_corpus(self) -> bool:
        """Return whether the field describes all the text, as `genre` does, rather than only the sluices."""
        return bool(self.meta_keys) or self.name in _CORPUS_COLUMNS

    @property
    def fixed_values(self) -> tuple[str, ...]:
        """Return the values that exist even if no sluice has them."""
        return _FIXED_VALUES.get(self.name, ())

    def column(self, table: pa.Table) -> pa.ChunkedArray:
        """Return the field's value, as a string, for each row of a table of sluices or of `Study.shares`."""
        values = _meta_column(table, self.meta_keys) if self.meta_keys else pc.cast(table[self.name], pa.string())
        if not self.respellings:
            return values
        variants, replacements = map(pa.array, zip(*self.respellings, strict=True))
        return pc.coalesce(pc.take(replacements, pc.index_in(values, variants)), values)


class Study:
    """A Study gives a run's sluices, the sizes of its documents, and its fields. By default it leaves out copies."""

    def __init__(self, folder: Location, with_copies: bool = False) -> None:
        self.run = RunFolder(folder)
        if "sluices" not in self.run and not is_unfinished(folder, "resolve"):
            raise MinerError(f"{folder} has no `sluices` table: give the --output of `mine` or `resolve`.")
        check_ended(folder, "resolve")
        repeats = self.run["repeats"].to_pylist() if "repeats" in self.run else []
        self.originals = {row["sluice_id"]: row["original_id"] for row in repeats}
        order = [(name, "ascending") for name in ("shard", "doc_id", "sentence", "remnant_start", "sluice_id")]
        sluices = _with_derived_columns(tables.read(folder / "sluices")).sort_by(order)
        self.copies = NO_COPIES if with_copies else find_copies(folder / "documents", sluices)
        self.sluices = self.copies.drop_from_sluices(sluices)
        self._columns = [column.name for column in self.sluices.schema if not pa.types.is_nested(column.type)]

    def field(self, typed_name: str) -> Field:
        """Return the field that the user means, or raise MinerError with the nearest names."""
        name = normalize_name(typed_name)
        if name in self._columns:
            return Field(name)
        if field := self.meta_fields.get(name) or self.meta_fields.get(name.removeprefix("meta.")):
            return field
        if name in tables.SCHEMAS["sluices"].names and name not in self.sluices.column_names:
            raise MinerError(f"The tables in {self.run.root} are too old to have `{name}`: mine again with --force.")
        if similar := nearest(name, [*self._columns, *self.meta_fields]):
            raise MinerError(f"There is no field {typed_name!r}. {did_you_mean(name, similar)}")
        usual = ", ".join(field.name for field in self.usual_fields)
        advice = f"The usual ones here are {usual}. `mine --metadata` adds more."
        raise MinerError(f"There is no field {typed_name!r}. {advice}")

    def originals_of(self, sluices: pa.Table) -> list[str]:
        """Return, for each sluice, the id that it shares with its repeats."""
        return [self.originals.get(sluice_id, sluice_id) for sluice_id in sluices["sluice_id"].to_pylist()]

    def for_grouping(self, field: Field) -> Field:
        """Return the field with one spelling for values such as `News` and `news`: the one that sorts first."""
        if field.name in _ID_COLUMNS or not field.divides_corpus:
            return field
        first_spellings: dict[str, str] = {}
        values = sorted(set(filter(None, self.values(field))))
        spellings = {value: first_spellings.setdefault(normalize_value(value), value) for value in values}
        return replace(field, respellings=tuple((old, new) for old, new in spellings.items() if old != new))

    @property
    def usual_fields(self) -> list[Field]:
        names = ("source", "year", "type", "speaker", *_FIXED_VALUES, "antecedent_distance", "governor")
        return [*self.meta_fields.values(), *(Field(name) for name in names if name in self._columns)]

    @cached_property
    def meta_fields(self) -> dict[str, Field]:
        """Return the metadata's fields by name. One that is named like a column gets the prefix `meta.`."""
        spellings = defaultdict(set)
        for key in (key for shares in self.shares() for key in _meta_keys(shares)):
            name = normalize_name(key)
            spellings[f"meta.{name}" if name in self._columns else name].add(key)
        return {name: Field(name, tuple(sorted(keys))) for name, keys in sorted(spellings.items())}

    def shares(self) -> Iterator[pa.Table]:
        """Yield a row for each document, or each speaker's share of it, one Parquet part at a time to bound memory."""
        for number, part in enumerate(tables.parts(self.run.root / "documents")):
            yield _with_derived_columns(_split_by_speaker(self.copies.drop_from_part(number, tables.read(part))))

    @cached_property
    def has_word_counts(self) -> bool:
        """Return whether the run has counted words. In an older one, its tokens stand in for them."""
        return all_have_column(tables.parts(self.run.root / "documents"), "words")

    def values(self, field: Field) -> Iterator[Value]:
        """Yield every value that the field has in the run, some of them more than once."""
        for table in self.shares() if field.divides_corpus else [self.sluices]:
            yield from field.column(table).unique().to_pylist()


def _meta_maps(table: pa.Table) -> list[pa.ChunkedArray]:
    """Return the map columns that hold metadata. The turn's comes first, because it overrides the document's."""
    return [table[name] for name in ("turn", "meta") if name in table.column_names]


def _meta_keys(table: pa.Table) -> set[str]:
    return {key for maps in _meta_maps(table) for chunk in maps.chunks for key in chunk.keys.unique().to_pylist()}


def _meta_column(table: pa.Table, keys: Sequence[str]) -> pa.ChunkedArray:
    return pc.coalesce(*(pc.map_lookup(maps, key, "last") for maps in _meta_maps(table) for key in keys))


def _with_derived_columns(table: pa.Table) -> pa.Table:
    """Let the metadata override `source` and `type`, and add `year`: the date's, or else the metadata's."""
    names = {key: normalize_name(key) for key in sorted(_meta_keys(table))}
    for name in ("source", "type"):
        if keys := [key for key in names if names[key] == name]:
            values = pc.coalesce(_meta_column(table, keys), table[name])
            table = table.set_column(table.column_names.index(name), name, values)
    years = pc.year(table["date"])
    if keys := [key for key in names if names[key] == "year"]:
        groups = pc.extract_regex(_meta_column(table, keys), r"^\s*(?P<year>\d{4})(?:\.0)?\s*$")
        years = pc.coalesce(years, pc.struct_field(groups, "year").cast(pa.int64()))
    return table.append_column("year", years)


def _split_by_speaker(documents: pa.Table) -> pa.Table:
    """Replace each document that has speakers with a row for each speaker's share. Old runs lack some columns."""
    if "words" not in documents.column_names:
        documents = documents.append_column("words", documents["tokens"])
    if "speakers" not in documents.column_names:
        return documents
    speakers = documents["speakers"].combine_chunks()
    shares = speakers.flatten()
    share_columns = {"speaker": shares.field("speaker"), "turn": shares.field("meta")}
    share_columns["tokens"] = share_columns["words"] = shares.field("tokens")
    if "speaker_words" in documents.column_names:
        share_columns["words"] = pc.list_flatten(documents["speaker_words"])
        share_columns["date"] = pc.list_flatten(documents["speaker_dates"])
    list_columns = {"speakers", "speaker_words", "speaker_dates", "sluice_ids"}
    documents = documents.drop_columns(list(list_columns.intersection(documents.column_names)))
    without_speakers = documents.filter(pc.equal(pc.list_value_length(speakers), 0))
    inherited = documents.drop_columns([name for name in share_columns if name in documents.column_names])
    by_speaker = inherited.take(pc.list_parent_indices(speakers))
    for name, values in share_columns.items():
        by_speaker = by_speaker.append_column(name, values)
    return pa.concat_tables([without_speakers, by_speaker], promote_options="default")
