"""Define the fields that a run can be grouped and filtered by: columns and metadata."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from miner.antecedents import prepositions
from miner.antecedents.sluice_types import SLUICE_TYPES
from miner.antecedents.variables import CORRELATE_TYPES
from miner.detection.phrases import WH_TYPES
from miner.io.spreadsheets import normalize_name
from miner.models.readings import READINGS
from miner.questions.question import MISMATCHES
from miner.runs.consensus import STATUSES
from miner.runs.corrections import STATUS
from miner.study.view import REJECTED_TEXT

# These columns hold a sluice's sentence between its contexts: first as the source spells them, then as tokens.
TEXT_COLUMNS = ("quote_before", "quote", "quote_after"), ("context_before", "sentence_text", "context_after")
RUN = "run"  # the column that names a row's run, in a study of several
ID_COLUMNS = ("doc_id", "shard", RUN)
_CORPUS_COLUMNS = ("source", "year", "date", "type", "speaker", *ID_COLUMNS)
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
    def holds_passage(self) -> bool:
        """Return whether the field is one of the large ones, which a rejected phrase is read without unless needed."""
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


def _meta_maps(table: pa.Table) -> list[pa.ChunkedArray]:
    """Return the map columns that hold metadata. The turn's comes first, because it overrides the document's."""
    return [table[name] for name in ("turn", "meta") if name in table.column_names]


def meta_keys_of(table: pa.Table) -> set[str]:
    return {key for maps in _meta_maps(table) for chunk in maps.chunks for key in chunk.keys.unique().to_pylist()}


def _meta_column(table: pa.Table, keys: Sequence[str]) -> pa.ChunkedArray:
    return pc.coalesce(*(pc.map_lookup(maps, key, "last") for maps in _meta_maps(table) for key in keys))


def with_derived_columns(table: pa.Table) -> pa.Table:
    """Let the metadata override `source` and `type`, and add `year`: the date's, or else the metadata's."""
    names = {key: normalize_name(key) for key in sorted(meta_keys_of(table))}
    for name in ("source", "type"):
        if keys := [key for key in names if names[key] == name]:
            values = pc.coalesce(_meta_column(table, keys), table[name])
            table = table.set_column(table.column_names.index(name), name, values)
    years = pc.year(table["date"])
    if keys := [key for key in names if names[key] == "year"]:
        groups = pc.extract_regex(_meta_column(table, keys), r"^\s*(?P<year>\d{4})(?:\.0)?\s*$")
        years = pc.coalesce(years, pc.struct_field(groups, "year").cast(pa.int64()))
    return table.append_column("year", years)
