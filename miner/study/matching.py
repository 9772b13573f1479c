"""Which sluice a row of a review sheet is about. Ids go by names and places, so another run may reuse one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher

import pyarrow as pa

from miner.errors import MinerError
from miner.pipeline.quotation import Row
from miner.study.export import for_review
from miner.study.fields import TEXT_COLUMNS

_REMEDY = "give the folder that the sheet was exported from. To keep the ids when you add files, mine into that folder"
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_WORD, _ASCII_WORD = re.compile(r"[^\W_]+"), re.compile(r"[a-z0-9]+")


class Matcher:
    """It looks up the rows of sheets among a run's sluices, and remembers those that it has found."""

    def __init__(self, sluices: pa.Table) -> None:
        self._sluices, self.found = sluices, dict[str, Row]()
        self._rows, self._files = defaultdict(list), defaultdict(set)
        for n, row in enumerate(sluices.select(["sluice_id", "shard", "sentence", "remnant_start"]).to_pylist()):
            self._rows[row["sluice_id"]].append(n)
            self._files[_position(row)].add(row["shard"])

    def check(self, sluice_id: str, cells: Mapping[str, str], place: str) -> None:
        """Raise MinerError unless the run has this id, for the text that the sheet shows."""
        rows = [self._sluices.slice(n, 1).to_pylist()[0] for n in self._rows.get(sluice_id, ())]
        if not rows:
            raise MinerError(
                f"{place}: this run has no sluice {sluice_id!r}: leave the ids as they were, and {_REMEDY}."
            )
        for row in rows:
            if self._is_shown(row, cells, place):
                self.found[sluice_id] = row
                return
        raise MinerError(
            f"{place}: its text is not that of {sluice_id} in this run, {_passage(rows[0])[:200]!r}. "
            f"Leave the passages as they were, and {_REMEDY}."
        )

    def _is_shown(self, row: Row, cells: Mapping[str, str], place: str) -> bool:
        if cells.get("passage"):
            return _is_same_text(_passage(row), cells["passage"], filter(None, row.get("context_speakers") or ()))
        for names in TEXT_COLUMNS:
            if cells.get(names[1]) and names[1] in row:
                shown = [name for name in names if name in cells]
                return _is_same_text(" ".join(row[name] for name in shown), " ".join(cells[name] for name in shown))
        antecedent = _ASCII_WORD.findall(cells.get("antecedent_text", "").lower())  # which may have been corrected
        if 2 * len(set(antecedent) & set(_ASCII_WORD.findall(_passage(row).lower()))) < len(set(antecedent)):
            return False
        if len(files := sorted(self._files[_position(row)])) > 1:
            raise MinerError(
                f"{place}: in another run, {row['sluice_id']} could be a sluice of {files[0]} or of {files[1]}: "
                "keep the column `passage`, which tells them apart."
            )
        return True


def _position(row: Row) -> tuple[str, int, int]:
    """Return what two sluices share if each could have had the other's id."""
    return row["shard"].rpartition("/")[2], row["sentence"], row["remnant_start"]


def _passage(row: Row) -> str:
    return for_review(dict(row))["passage"]


def _is_same_text(ours: str, typed: str, speakers: Iterable[str] = ()) -> bool:
    """Return whether the words agree. One may have more context, and saving may have changed letters beyond ASCII."""
    names = set(filter(str.isascii, _WORD.findall(" ".join(speakers).lower())))
    first = [word for word in _WORD.findall(ours.lower()) if word not in names]
    second = [word for word in _ASCII_WORD.findall(typed.lower()) if word not in names]
    for change, a, b, c, d in SequenceMatcher(None, first, second, autojunk=False).get_opcodes():
        before, after = "".join(first[a:b]), "".join(second[c:d])
        is_more_context = change != "replace" and ((a, c) == (0, 0) or (b, d) == (len(first), len(second)))
        if not (is_more_context or re.fullmatch(_BEYOND_ASCII.sub(".{0,3}", before), after)):
            return False
    return True
