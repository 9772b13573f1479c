"""Open runs for study, with the fields that they can be grouped and filtered by: columns and metadata."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat

import pyarrow as pa
import pyarrow.compute as pc

from miner.antecedents import prepositions
from miner.antecedents.sluice_types import SLUICE_TYPES
from miner.antecedents.variables import CORRELATE_TYPES
from miner.detection.phrases import WH_TYPES
from miner.errors import MinerError, did_you_mean, nearest
from miner.io.names import unique_names
from miner.io.spreadsheets import normalize_name
from miner.models.readings import READINGS
from miner.questions.question import MISMATCHES
from miner.runs import tables
from miner.runs.consensus import STATUSES
from miner.runs.corrections import STATUS
from miner.study.values import Value, normalize_value
from miner.study.view import REJECTED_TEXT, RunView

# These columns hold a sluice's sentence between its contexts: first as the source spells them, then as tokens.
TEXT_COLUMNS = ("quote_before", "quote", "quote_after"), ("context_before", "sentence_text", "context_after")
RUN = "run"  # the column that names a row's run, in a study of several
PhraseKey = tuple[int, str]  # the index of a run in the study, and a `sluice_id`
_ID_COLUMNS = ("doc_id", "shard", RUN)
_CORPUS_COLUMNS = ("source", "year", "date", "type", "speaker", *_ID_COLUMNS)
_REJECTED_COLUMNS = ("sluice_id", "sentence", "sentence_text", "remnant", "wh_type", "probability", *TEXT_COLUMNS[0])
FIXED_VALUES = {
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
    STATUS: STATUSES,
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
    def describes_rejected(self) -> bool:
        """Return whether the phrases that were not taken for sluices have the field too. No review changes it."""
        return self.divides_corpus or self.name in _REJECTED_COLUMNS

    @property
    def is_text(self) -> bool:
        return self.name in REJECTED_TEXT

    @property
    def fixed_values(self) -> tuple[str, ...]:
        """Return the values that exist even if no sluice has them."""
        return FIXED_VALUES.get(self.name, ())

    def column(self, table: pa.Table) -> pa.ChunkedArray:
        """Return the field's value, as a string, for each row of a table of sluices or of `Study.shares`."""
        values = _meta_column(table, self.meta_keys) if self.meta_keys else pc.cast(table[self.name], pa.string())
        if not self.respellings:
            return values
        variants, replacements = map(pa.array, zip(*self.respellings, strict=True))
        return pc.coalesce(pc.take(replacements, pc.index_in(values, variants)), values)


class Study:
    """A Study gives the sluices of one run or of several, the sizes of their documents, and their fields."""

    def __init__(self, *runs: RunView) -> None:
        self.runs = runs
        self.names = list(unique_names([run.root for run in runs], {}).values())
        self.place = ", ".join(str(run.root) for run in runs)  # for messages
        self.sluices = self._joined(run.sluices for run in runs)
        self.own_columns = {name for run in runs for name in run.corrections.own_columns}
        self._columns = [column.name for column in self.sluices.schema if not pa.types.is_nested(column.type)]

    def hits(self) -> pa.Table:
        """Return the sluices as they were mined, with the same columns as the corrected ones."""
        return self._joined(run.corrections.with_empty_columns(run.hits) for run in self.runs)

    def rejected(self, with_text: bool) -> pa.Table:
        """Return the phrases that were not taken for sluices when they were mined. Their text takes much memory."""
        return self._joined(run.rejected(with_text) for run in self.runs)

    def _joined(self, tables_by_run: Iterable[pa.Table]) -> pa.Table:
        named = [self._named(with_derived_columns(table), n) for n, table in enumerate(tables_by_run)]
        return pa.concat_tables(named, promote_options="default")

    def _named(self, table: pa.Table, run: int) -> pa.Table:
        """Add the column `run`, if there are several."""
        return table.append_column(RUN, pa.repeat(self.names[run], len(table))) if len(self.runs) > 1 else table

    def keys(self, phrases: pa.Table) -> list[PhraseKey]:
        """Return each phrase's run and id, since two runs may give one id to different phrases."""
        numbers = {name: n for n, name in enumerate(self.names)}
        runs = map(numbers.__getitem__, phrases[RUN].to_pylist()) if len(self.runs) > 1 else repeat(0)
        return list(zip(runs, phrases["sluice_id"].to_pylist(), strict=False))

    def field(self, typed_name: str) -> Field:
        """Return the field that the user means, or raise MinerError with the nearest names."""
        name = normalize_name(typed_name)
        lacking = [run for run in self.runs if name not in run.hits.column_names]
        if name in tables.SCHEMAS["sluices"].names and lacking and name not in self.meta_fields:
            raise MinerError(f"The tables in {lacking[0].root} are too old to have `{name}`: mine again with --force.")
        if name in self._columns:
            return Field(name)
        if field := self.meta_fields.get(name) or self.meta_fields.get(name.removeprefix("meta.")):
            return field
        if similar := nearest(name, [*self._columns, *self.meta_fields]):
            raise MinerError(f"There is no field {typed_name!r}. {did_you_mean(name, similar)}")
        usual = ", ".join(field.name for field in self.usual_fields)
        advice = f"The usual ones here are {usual}. `mine --metadata` adds more."
        raise MinerError(f"There is no field {typed_name!r}. {advice}")

    def originals_of(self, sluices: pa.Table) -> list[PhraseKey]:
        """Return, for each sluice, the key that it shares with its repeats."""
        return [(n, self.runs[n].originals.get(sluice_id, sluice_id)) for n, sluice_id in self.keys(sluices)]

    def for_grouping(self, field: Field) -> Field:
        """Return the field with one spelling for values such as `News` and `news`: the one that sorts first."""
        if field.name in _ID_COLUMNS or not (field.divides_corpus or field.name in self.own_columns):
            return field
        first_spellings: dict[str, str] = {}
        values = sorted(set(filter(None, self.values(field))))
        spellings = {value: first_spellings.setdefault(normalize_value(value), value) for value in values}
        return replace(field, respellings=tuple((old, new) for old, new in spellings.items() if old != new))

    @property
    def usual_fields(self) -> list[Field]:
        names = ("source", "year", "type", "speaker", *FIXED_VALUES, "antecedent_distance", "governor", "shard")
        columns = [name for name in (*names, *sorted(self.own_columns)) if name in self._columns]
        return [*self.meta_fields.values(), *map(Field, columns)]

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
        for n, run in enumerate(self.runs):
            yield from (self.shares_of(documents, n) for documents in run.documents())

    def shares_of(self, documents: pa.Table, run: int) -> pa.Table:
        return self._named(with_derived_columns(_split_by_speaker(documents)), run)

    @property
    def has_word_counts(self) -> bool:
        return all(run.has_word_counts for run in self.runs)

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


def with_derived_columns(table: pa.Table) -> pa.Table:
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
    list_columns = {"speakers", "speaker_words", "speaker_dates", "sluice_ids", "lookalike_ids"}
    documents = documents.drop_columns(list(list_columns.intersection(documents.column_names)))
    without_speakers = documents.filter(pc.equal(pc.list_value_length(speakers), 0))
    inherited = documents.drop_columns([name for name in share_columns if name in documents.column_names])
    by_speaker = inherited.take(pc.list_parent_indices(speakers))
    for name, values in share_columns.items():
        by_speaker = by_speaker.append_column(name, values)
    return pa.concat_tables([without_speakers, by_speaker], promote_options="default")
