"""Find the hit or the rejected phrase that a sheet's row is about."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import MinerError
from miner.pipeline.quotation import SluiceRow
from miner.runs import tables
from miner.runs.matching import has_reviewable_lookalikes
from miner.runs.reviews import PhraseRow
from miner.study.export import passage_of
from miner.study.fields import TEXT_COLUMNS, with_derived_columns
from miner.study.view import RunView
from miner.syntax.spelling import ALPHANUMERIC_WORD

_REMEDY = "give the folder that the sheet was exported from. To keep the ids when you add files, mine into that folder"
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_MIN_ANTECEDENT_OVERLAP = 0.5  # This fraction of its words must be in the passage; a reviewer may have typed others.


class _TableIndex:
    def __init__(self, phrases: pa.Table) -> None:
        self._phrases = with_derived_columns(phrases)
        self._rows_by_id, self.files_by_position = defaultdict(list), defaultdict(set)
        for n, row in enumerate(phrases.select(["sluice_id", "shard", "sentence", "remnant_start"]).to_pylist()):
            self._rows_by_id[row["sluice_id"]].append(n)
            self.files_by_position[_position(row)].add(row["shard"])

    def rows_of_document(self, doc_id: str) -> list[PhraseRow]:
        return self._phrases.filter(pc.field("doc_id") == doc_id).to_pylist()

    def rows(self, sluice_id: str) -> list[PhraseRow]:
        return [self._phrases.slice(n, 1).to_pylist()[0] for n in self._rows_by_id.get(sluice_id, ())]


class SluiceIndex:
    """A SluiceIndex finds the phrase in a sheet's row. It checks the text too, since another run may reuse an id."""

    def __init__(self, run: RunView) -> None:
        self._run, self._hits = run, _TableIndex(run.all_hits)

    @cached_property
    def _rejected(self) -> _TableIndex:
        is_kept = has_reviewable_lookalikes(self._run.root)
        return _TableIndex(self._run.all_rejected(with_text=True) if is_kept else self._run.all_hits[:0])

    @cached_property
    def _set_aside(self) -> list[_TableIndex]:
        files = (self._run.root / tables.STATE / "resolve" / "displaced").files(recursive=True)
        return [_TableIndex(tables.read(part)) for part, _ in files if part.parent.name == "sluices"]

    def set_aside(self, sluice_id: str) -> list[PhraseRow]:
        """Return the rows that earlier runs in the folder had for a hit."""
        return [row for table in self._set_aside for row in table.rows(sluice_id)]

    def find(self, sluice_id: str, cells: Mapping[str, str], place: str) -> PhraseRow:
        """Return the run's phrase with this id and with the text that the cells show, or raise MinerError."""
        table = self._hits if (rows := self._hits.rows(sluice_id)) else self._rejected
        rows = rows or table.rows(sluice_id)
        if not rows and (renumbered := self._by_passage(cells)):
            return renumbered
        if not rows:
            raise MinerError(
                f"{place}: this run has no sluice {sluice_id!r}: leave the ids as they were, and {_REMEDY}."
            )
        for row in rows:
            if self._matches(row, cells, place, table):
                return row
        raise MinerError(
            f"{place}: its text is not that of {sluice_id} in this run, {passage_of(rows[0])[:200]!r}. "
            f"Leave the passages as they were, and {_REMEDY}."
        )

    def _by_passage(self, cells: Mapping[str, str]) -> PhraseRow | None:
        """Return the one phrase of the row's document that has its passage. Text added before it changes the id."""
        if not (cells.get("passage") and cells.get("doc_id")):
            return None
        rows = (row for table in (self._hits, self._rejected) for row in table.rows_of_document(cells["doc_id"]))
        alike = [row for row in rows if _is_same_passage(passage_of(row), cells["passage"])]
        return alike[0] if len(alike) == 1 else None

    def _matches(self, row: SluiceRow, cells: Mapping[str, str], place: str, table: _TableIndex) -> bool:
        """Compare the sluice with the best evidence left in the sheet: its passage, sentence, or antecedent."""
        if cells.get("passage"):
            return _is_same_text(passage_of(row), cells["passage"], filter(None, row.get("context_speakers") or ()))
        for before, sentence, after in TEXT_COLUMNS:
            if cells.get(sentence) and sentence in row:
                names = [name for name in (before, sentence, after) if name in cells and name in row]
                return _is_same_text(" ".join(row[name] for name in names), " ".join(cells[name] for name in names))
        antecedent = set(_ASCII_WORD.findall(cells.get("antecedent_text", "").lower()))
        passage = set(_ASCII_WORD.findall(passage_of(row).lower()))
        if len(antecedent & passage) < _MIN_ANTECEDENT_OVERLAP * len(antecedent):
            return False
        if len(files := sorted(table.files_by_position[_position(row)])) > 1:
            raise MinerError(
                f"{place}: in another run, {row['sluice_id']} could be a sluice of {files[0]} or of {files[1]}: "
                "keep the column `passage`, which tells them apart."
            )
        return True


def _is_same_passage(*passages: str) -> bool:
    """Return whether two passages have the same words in and around their brackets. One may have more context."""
    parts = [re.sub(r"[^a-z0-9\[\]]", "", passage.lower()).partition("[") for passage in passages]
    befores, brackets, afters = (sorted(pair, key=len) for pair in zip(*parts, strict=True))
    return all(brackets) and befores[1].endswith(befores[0]) and afters[1].startswith(afters[0])


def _position(row: SluiceRow) -> tuple[str, int, int]:
    """Return the file's base name, the sentence and the token. Sluices that share these could swap ids between runs."""
    return row["shard"].rpartition("/")[2], row["sentence"], row["remnant_start"]


def _is_same_text(mined: str, saved: str, speakers: Iterable[str] = ()) -> bool:
    """Return whether the words agree. One may have more context, and saving may have changed non-ASCII letters."""
    names = set(filter(str.isascii, ALPHANUMERIC_WORD.findall(" ".join(speakers).lower())))
    old = [word for word in ALPHANUMERIC_WORD.findall(mined.lower()) if word not in names]
    new = [word for word in _ASCII_WORD.findall(saved.lower()) if word not in names]
    for edit, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        is_at_edge = (old_start, new_start) == (0, 0) or (old_end, new_end) == (len(old), len(new))
        is_more_context = edit != "replace" and is_at_edge
        any_encoding = _NON_ASCII.sub(".{0,3}", "".join(old[old_start:old_end]))
        if not (is_more_context or re.fullmatch(any_encoding, "".join(new[new_start:new_end]))):
            return False
    return True
