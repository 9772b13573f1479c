"""Open runs for study: their sluices, the sizes of their documents, and the fields that they have."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import repeat

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import MinerError, did_you_mean, nearest
from miner.io.names import unique_names
from miner.io.spreadsheets import normalize_name
from miner.runs import tables
from miner.study.fields import FIXED_VALUES, ID_COLUMNS, RUN, Field, meta_keys_of, with_derived_columns
from miner.study.values import Value, normalize_value
from miner.study.view import RunView

PhraseKey = tuple[int, str]  # the index of a run in the study, and a `sluice_id`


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
        if field.name in ID_COLUMNS or not (field.divides_corpus or field.name in self.own_columns):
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
        for key in (key for shares in self.shares() for key in meta_keys_of(shares)):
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
