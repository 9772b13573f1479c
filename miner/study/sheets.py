"""An exported CSV, as a reviewer's spreadsheet has saved it."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from miner.errors import MinerError
from miner.io.spreadsheets import FIRST_ROWS, OPEN_QUOTE, layout_of, spelled_alike
from miner.io.streams import InputFile, lines
from miner.study.matching import Matcher

_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "1"), True),
    **dict.fromkeys(("no", "n", "false", "0"), False),
    **dict.fromkeys(("?", "unsure", "doubtful"), None),
}
_ENDING = re.compile(r"\.$|[.,]00?$")  # of "Yes." and "1.0"
_NEEDED = ("sluice_id", "is_sluice")


class Verdict(NamedTuple):
    is_sluice: bool | None  # None if the reviewer is unsure
    antecedent: str | None  # the cell `antecedent_text`, if the column is still there
    stratum: str
    stratum_size: int | None
    place: str  # for messages


class Sheet(NamedTuple):
    name: str
    verdicts: dict[str, Verdict]  # by `sluice_id`
    blank: int  # rows that are not reviewed yet


def read_sheet(file: InputFile, name: str, matcher: Matcher) -> Sheet:
    verdicts, blank = dict[str, Verdict](), 0
    for place, row in _rows(file):
        sluice_id = row["sluice_id"].lower()
        if not row["is_sluice"]:
            blank += bool(sluice_id)
            continue
        matcher.check(sluice_id, row, place)
        verdict = _verdict(row, place)
        if verdicts.setdefault(sluice_id, verdict).is_sluice != verdict.is_sluice:
            raise MinerError(
                f"{place} contradicts {verdicts[sluice_id].place}: give each reviewer a file of their own."
            )
    if not verdicts:
        raise MinerError(f"{file.location} has no verdicts: write yes or no under `is_sluice`, and save it as CSV.")
    return Sheet(name, verdicts, blank)


def _verdict(row: dict[str, str], place: str) -> Verdict:
    answer, size = (_ENDING.sub("", row.get(name, "").lower()) for name in ("is_sluice", "stratum_size"))
    if answer not in _ANSWERS:
        raise MinerError(f"{place}: `is_sluice` is {row['is_sluice']!r}: write yes, no or ?, or leave it empty.")
    if row.get("stratum") and "stratum_size" in row and not size.isdecimal():
        raise MinerError(f"{place}: `stratum_size` is {size!r}: give it as it was exported, in plain digits.")
    return Verdict(
        _ANSWERS[answer],
        row.get("antecedent_text"),
        row.get("stratum", ""),
        int(size) if size.isdecimal() else None,
        place,
    )


def _rows(file: InputFile) -> Iterator[tuple[str, dict[str, str]]]:
    source = lines(file, keep_ends=True)
    first = list(islice(source, FIRST_ROWS))
    layout = layout_of(first, _NEEDED)
    names = list(map(spelled_alike, layout.header.cells)) if layout else []
    if not (layout and set(_NEEDED) <= set(names)):
        remedy = "give a file that `export --to csv` wrote, and save it as CSV, not as a workbook"
        raise MinerError(f"{file.location} has no header with `sluice_id` and `is_sluice`: {remedy}.")
    if names.count("is_sluice") > 1:
        raise MinerError(f"{file.location} has `is_sluice` twice: give each reviewer a file of their own.")
    for line, cells, may_be_several in layout.body(chain(first, source)):
        if may_be_several:
            raise MinerError(f"{file.location}, line {line}, {OPEN_QUOTE}. If not, put the cell on one line.")
        if "".join(cells[len(names) :]).strip():
            raise MinerError(
                f"{file.location}, line {line}, has a cell beyond the header: name its column, or clear it."
            )
        cells = [cell.strip() for cell in cells] + [""] * len(names)
        yield f"{file.location}, line {line}", dict(zip(names, cells, strict=False))
