"""Find the WH-phrase of a run that a stored review is about. Its text decides, since ids can change or be reused."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import pyarrow as pa

from miner.io.locations import Location
from miner.runs import tables
from miner.runs.reviews import PhraseRow

_NOT_LETTERS = re.compile(r"-[LR][RSC]B-|[\W_]")
_SLUICE_NAMES = {"phrase": "remnant"} | {name: f"remnant_{name}" for name in ("start", "end", "char_start", "char_end")}
_DOCUMENT_COLUMNS = ("sluice_id", "doc_id", "shard", "source", "date", "type", "speaker", "meta", "probability")


def as_phrases(lookalikes: pa.Table) -> pa.Table:
    """Return rows of `lookalikes` under the column names of `sluices`."""
    return lookalikes.rename_columns([_SLUICE_NAMES.get(name, name) for name in lookalikes.column_names])


def is_hit(phrase: Mapping[str, object]) -> bool:
    """Return whether a row is one of `sluices`, rather than one of `lookalikes`."""
    return "antecedent" in phrase


def has_reviewable_lookalikes(root: Location) -> bool:
    """Return whether the run's look-alikes have ids and contexts, which those of an older run lack."""
    parts = tables.parts(root / "lookalikes")
    return bool(parts) and tables.all_have_column(parts, "sluice_id")


def letters(text: str) -> str:
    """Return a text's letters and digits in lower case, which are the same however it is tokenized."""
    return _NOT_LETTERS.sub("", text).lower()


class _Wording(NamedTuple):
    """A _Wording holds the letters of a phrase's sentence and context, and says which of them are the remnant's."""

    before: str
    sentence: str
    after: str
    remnant: range
    opens_document: bool

    @classmethod
    def of(cls, row: PhraseRow) -> "_Wording":
        before, after = (row.get(f"quote_{side}") or row.get(f"context_{side}") or "" for side in ("before", "after"))
        tokens = row["sentence_text"].split(" ")
        start, end = (len(letters(" ".join(tokens[: row[f"remnant_{edge}"]]))) for edge in ("start", "end"))
        opens_document = (row.get("context_sentences") or [row["sentence"]])[0] == 0
        return cls(letters(before), letters(row["sentence_text"]), letters(after), range(start, end), opens_document)

    def agrees_with(self, reviewed: "_Wording") -> bool:
        """Return whether the text is the one that was reviewed. Either may have more context than the other."""
        overlaps = self.remnant.start < reviewed.remnant.stop and reviewed.remnant.start < self.remnant.stop
        has_less_before = reviewed.before.endswith(self.before) and not self.opens_document
        is_same_before = self.before.endswith(reviewed.before) or has_less_before
        is_same_after = self.after.startswith(reviewed.after) or reviewed.after.startswith(self.after)
        return self.sentence == reviewed.sentence and overlaps and is_same_before and is_same_after


class _PhraseIndex:
    """A _PhraseIndex holds the run's hits and look-alikes that share a column's value with some reviewed rows."""

    def __init__(self, root: Location, column: str, reviewed: Iterable[PhraseRow]) -> None:
        values = {row[column] for row in reviewed}
        names = ["sluices", "lookalikes"] if values and has_reviewable_lookalikes(root) else ["sluices"]
        parts = (as_phrases(rows) for name in names for rows in tables.rows_with(root / name, column, values))
        phrases = [phrase for rows in parts for phrase in rows.to_pylist()]
        self.column, self.id_counts = column, Counter(phrase["sluice_id"] for phrase in phrases)
        self._by_sentence = defaultdict(list)
        for phrase in phrases:
            self._by_sentence[phrase[column], letters(phrase["sentence_text"])].append((_Wording.of(phrase), phrase))

    def like(self, row: PhraseRow) -> list[PhraseRow]:
        reviewed = _Wording.of(row)
        candidates = self._by_sentence[row[self.column], reviewed.sentence]
        return [phrase for wording, phrase in candidates if wording.agrees_with(reviewed)]


def find_phrases_of(root: Location, reviewed: Sequence[PhraseRow]) -> list[PhraseRow | None]:
    """Return the run's phrase for each reviewed row, or None where the run no longer has its text."""
    by_id = _PhraseIndex(root, "sluice_id", reviewed)
    found = [next(iter(by_id.like(row)), None) for row in reviewed]
    lost = {n: row for n, row in enumerate(reviewed) if row["sluice_id"] not in by_id.id_counts}
    documents = tables.rows_with(root / "documents", "shard", {row["shard"] for row in lost.values()})
    files = {name for rows in documents for name in rows["shard"].unique().to_pylist()}
    by_document = _PhraseIndex(root, "doc_id", (row for row in lost.values() if row["shard"] in files))
    by_sentence = _PhraseIndex(root, "sentence_text", (row for row in lost.values() if row["shard"] not in files))
    for n, row in lost.items():
        if row["shard"] in files:
            alike = [phrase for phrase in by_document.like(row) if phrase["shard"] == row["shard"]]
        else:  # Its file may have been renamed.
            alike = by_sentence.like(row)
        found[n] = alike[0] if len(alike) == 1 else None
    return found


def find_originals(
    root: Location, phrases: Iterable[PhraseRow], in_copies: Counter[str]
) -> dict[str, PhraseRow | None]:
    """Return, by id, the twin in the original document of each phrase in a copy. `in_copies` counts the ids there."""
    copied = [phrase for phrase in phrases if in_copies[phrase["sluice_id"]]]
    by_sentence = _PhraseIndex(root, "sentence_text", copied)
    counted = by_sentence.id_counts - in_copies
    return {
        phrase["sluice_id"]: next((twin for twin in by_sentence.like(phrase) if twin["sluice_id"] in counted), None)
        for phrase in copied
        if phrase["sluice_id"] not in counted
    }


def moved(row: PhraseRow, phrase: PhraseRow) -> PhraseRow:
    """Return a reviewed row with the id, the document and the position that its phrase has in the run now."""
    starts = row["remnant_char_start"], phrase["remnant_char_start"]
    is_comparable = None not in starts and row["remnant_start"] == phrase["remnant_start"]
    sentences, characters = phrase["sentence"] - row["sentence"], starts[1] - starts[0] if is_comparable else None

    def shifted(name: str, value: object) -> object:
        if isinstance(value, dict):
            return {key: shifted(key, item) for key, item in value.items()}
        if isinstance(value, list):
            return [shifted(name, item) for item in value]
        if isinstance(value, int) and ("char_" in name or name == "context_offsets"):
            return None if characters is None else value + characters
        return value + sentences if isinstance(value, int) and "sentence" in name else value

    position = {name: shifted(name, value) for name, value in row.items()}
    return position | {name: phrase.get(name) for name in _DOCUMENT_COLUMNS}
