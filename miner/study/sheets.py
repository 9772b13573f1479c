"""Read a review sheet, which is an exported CSV with verdicts filled in, and match its rows to a run's sluices."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from itertools import chain, islice
from typing import NamedTuple

import pyarrow as pa

from miner.errors import MinerError
from miner.io.spreadsheets import FIRST_ROWS, OPEN_QUOTE, layout_of, normalize_name
from miner.io.streams import InputFile, lines
from miner.pipeline.quotation import SluiceRow
from miner.study.export import passage_of
from miner.study.fields import TEXT_COLUMNS
from miner.syntax.spelling import ALPHANUMERIC_WORD

_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "1"), True),
    **dict.fromkeys(("no", "n", "false", "0"), False),
    **dict.fromkeys(("?", "unsure", "doubtful"), None),
}
_IGNORED_SUFFIX = re.compile(r"\.$|[.,]00?$")  # as in "Yes." and "1.0"
_REQUIRED_COLUMNS = ("sluice_id", "is_sluice")
_REMEDY = "give the folder that the sheet was exported from. To keep the ids when you add files, mine into that folder"
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_MIN_ANTECEDENT_OVERLAP = 0.5  # This fraction of its words must be in the passage; a reviewer may have typed others.


class Verdict(NamedTuple):
    is_sluice: bool | None  # None if the reviewer is unsure
    antecedent: str | None  # the cell `antecedent_text`, or None if the column was deleted
    stratum: str
    stratum_size: int | None
    place: str  # the file and line, for messages


class Sheet(NamedTuple):
    name: str
    verdicts: dict[str, Verdict]  # by `sluice_id`
    sluices: dict[str, SluiceRow]  # the run's row for each verdict
    blank_rows: int


class SluiceIndex:
    """A SluiceIndex finds the sluice in a sheet's row. It checks the text too, since another run may reuse an id."""

    def __init__(self, sluices: pa.Table) -> None:
        self._sluices = sluices
        self._rows_by_id, self._files_by_position = defaultdict(list), defaultdict(set)
        for n, row in enumerate(sluices.select(["sluice_id", "shard", "sentence", "remnant_start"]).to_pylist()):
            self._rows_by_id[row["sluice_id"]].append(n)
            self._files_by_position[_position(row)].add(row["shard"])

    def find(self, sluice_id: str, cells: Mapping[str, str], place: str) -> SluiceRow:
        """Return the run's sluice with this id and with the text that the cells show, or raise MinerError."""
        rows = [self._sluices.slice(n, 1).to_pylist()[0] for n in self._rows_by_id.get(sluice_id, ())]
        if not rows:
            raise MinerError(
                f"{place}: this run has no sluice {sluice_id!r}: leave the ids as they were, and {_REMEDY}."
            )
        for row in rows:
            if self._matches(row, cells, place):
                return row
        raise MinerError(
            f"{place}: its text is not that of {sluice_id} in this run, {passage_of(rows[0])[:200]!r}. "
            f"Leave the passages as they were, and {_REMEDY}."
        )

    def _matches(self, row: SluiceRow, cells: Mapping[str, str], place: str) -> bool:
        """Compare the sluice with the best evidence left in the sheet: its passage, sentence, or antecedent."""
        if cells.get("passage"):
            return _is_same_text(passage_of(row), cells["passage"], filter(None, row.get("context_speakers") or ()))
        for before, sentence, after in TEXT_COLUMNS:
            if cells.get(sentence) and sentence in row:
                names = [name for name in (before, sentence, after) if name in cells]
                return _is_same_text(" ".join(row[name] for name in names), " ".join(cells[name] for name in names))
        antecedent = set(_ASCII_WORD.findall(cells.get("antecedent_text", "").lower()))
        passage = set(_ASCII_WORD.findall(passage_of(row).lower()))
        if len(antecedent & passage) < _MIN_ANTECEDENT_OVERLAP * len(antecedent):
            return False
        if len(files := sorted(self._files_by_position[_position(row)])) > 1:
            raise MinerError(
                f"{place}: in another run, {row['sluice_id']} could be a sluice of {files[0]} or of {files[1]}: "
                "keep the column `passage`, which tells them apart."
            )
        return True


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


def read_sheet(file: InputFile, name: str, index: SluiceIndex) -> Sheet:
    verdicts, sluices, blank_rows = dict[str, Verdict](), {}, 0
    for place, cells in _read_rows(file):
        sluice_id = cells["sluice_id"].lower()
        if not cells["is_sluice"]:
            blank_rows += bool(sluice_id)
            continue
        sluices[sluice_id] = index.find(sluice_id, cells, place)
        verdict = _parse_verdict(cells, place)
        first = verdicts.setdefault(sluice_id, verdict)
        if first.is_sluice != verdict.is_sluice:
            raise MinerError(f"{place} contradicts {first.place}: give each reviewer a file of their own.")
    if not verdicts:
        raise MinerError(f"{file.location} has no verdicts: write yes or no under `is_sluice`, and save it as CSV.")
    return Sheet(name, verdicts, sluices, blank_rows)


def _parse_verdict(cells: dict[str, str], place: str) -> Verdict:
    answer, size = (_IGNORED_SUFFIX.sub("", cells.get(name, "").lower()) for name in ("is_sluice", "stratum_size"))
    if answer not in _ANSWERS:
        raise MinerError(f"{place}: `is_sluice` is {cells['is_sluice']!r}: write yes, no or ?, or leave it empty.")
    if cells.get("stratum") and "stratum_size" in cells and not size.isdecimal():
        raise MinerError(f"{place}: `stratum_size` is {size!r}: give it as it was exported, in plain digits.")
    stratum_size = int(size) if size.isdecimal() else None
    return Verdict(_ANSWERS[answer], cells.get("antecedent_text"), cells.get("stratum", ""), stratum_size, place)


def _read_rows(file: InputFile) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each row's place in the file, and its cells by column name."""
    source = lines(file, keep_ends=True)
    first_lines = list(islice(source, FIRST_ROWS))
    layout = layout_of(first_lines, _REQUIRED_COLUMNS)
    names = list(map(normalize_name, layout.header.cells)) if layout else []
    if not (layout and set(_REQUIRED_COLUMNS) <= set(names)):
        remedy = "give a file that `export --to csv` wrote, and save it as CSV, not as a workbook"
        raise MinerError(f"{file.location} has no header with `sluice_id` and `is_sluice`: {remedy}.")
    if names.count("is_sluice") > 1:
        raise MinerError(f"{file.location} has `is_sluice` twice: give each reviewer a file of their own.")
    for line, cells, may_be_merged in layout.body(chain(first_lines, source)):
        place = f"{file.location}, line {line}"
        if may_be_merged:
            raise MinerError(f"{place}, {OPEN_QUOTE}. If not, put the cell on one line.")
        if "".join(cells[len(names) :]).strip():
            raise MinerError(f"{place}, has a cell beyond the header: name its column, or clear it.")
        padded = [cell.strip() for cell in cells] + [""] * len(names)
        yield place, dict(zip(names, padded, strict=False))
