"""Read delimited tables as they are really saved: with any separator, empty rows, or a title above the header."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from miner import limits
from miner.io.decoding import COLOUR

SEPARATORS = "\t,;|"
# These exclude the punctuation of prose, which precedes a space, a dash or a closing quotation mark, or is in a number.
BETWEEN_CELLS = {
    ",": re.compile(r",(?! |\d{3}\b|(?:—|--)\W?\w|['\"”’´]+(?: |$)|$)"),
    ";": re.compile(r";(?! |(?:—|--)\W?\w|$)"),
    "|": re.compile(r"\|"),
}
_ID = re.compile(r"[a./:-]*9[a9./:-]*")  # matches the `_shape` of an id
OPEN_QUOTE = "has a cell whose lines look like rows. If they are, a quotation mark is left open there: close it"
FIRST_ROWS = 50  # the header is looked for among this many rows

csv.field_size_limit(limits.RECORD_BYTES)


class Row(NamedTuple):
    line: int
    cells: list[str]
    may_be_merged: bool = False  # whether a quotation mark that was left open may have joined other rows to it


class Layout(NamedTuple):
    separator: str
    header: Row
    regularity: float  # the fraction of the first rows under the header that have as many cells as it has

    @property
    def names(self) -> list[str]:
        """Return the columns' names, with a column's number added where its name is empty or repeated."""
        names: list[str] = []
        for n, cell in enumerate(self.header.cells, 1):
            name = COLOUR.sub("", cell).strip() or "column"
            names.append(f"{name} {n}" if name in names or not cell.strip() else name)
        return names

    def body(self, lines: Iterable[str]) -> Iterator[Row]:
        """Yield the rows under the header, skipping its repeats, which concatenated files have."""
        header = self.header
        return (row for row in rows(lines, self.separator) if row.line > header.line and row.cells != header.cells)


@lru_cache(maxsize=4096)
def normalize_name(name: str) -> str:
    """Return a column's name in a form for comparing: `Doc ID` becomes `doc_id`."""
    return "_".join(COLOUR.sub("", name).lower().replace("-", " ").split())


def layout_of(lines: list[str], expected_names: Collection[str]) -> Layout | None:
    """Guess the separator and the header: the first row with an expected name, or else the first nearly full row."""
    expected_names, layouts = set(map(normalize_name, expected_names)), []
    for separator in SEPARATORS:
        first_rows = list(islice(rows(lines, separator), FIRST_ROWS))
        named = [row for row in first_rows if expected_names.intersection(map(normalize_name, row.cells))]
        if header := next(iter(named), None) or _first_full_row(first_rows):
            widths = Counter(len(row.cells) for row in first_rows if row.line > header.line)
            regularity = widths[len(header.cells)] / max(widths.total(), 1)
            score = bool(named), len(header.cells) > 1, regularity, len(header.cells)
            layouts.append((score, Layout(separator, header, regularity)))
    return max(layouts, key=lambda pair: pair[0])[1] if layouts else None


def _first_full_row(first_rows: list[Row]) -> Row | None:
    filled = [sum(map(bool, row.cells)) for row in first_rows]
    enough = max(2, max(filled, default=0) - 1)
    return next((row for row, count in zip(first_rows, filled, strict=True) if count >= enough), None)


def rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """Yield the rows that are not empty. A line whose quotes break CSV's rules is one row, with the quotes as text."""
    source, pending, line_number = iter(lines), deque[str](), 1
    width = 0  # the number of cells in the widest row yet

    def remember(line: str) -> str:
        pending.append(line)
        return line

    def next_row_lines() -> Iterator[str]:
        """Yield the unread lines. Stop at one with a whole row's tabs, even if a quotation mark is still open."""
        for n, line in enumerate(chain(pending, map(remember, source))):
            if n and separator == "\t" and 0 < width - 1 <= min(line.count("\t"), pending[0].count("\t")):
                return
            yield line

    while True:
        cells, line_count = _first_row(next_row_lines(), separator)
        if not pending:
            return
        if (cells is None or len(cells) != width) and any('\\"' in line for line in islice(pending, line_count)):
            escaped, escaped_count = _first_row(map(_with_doubled_quotes, next_row_lines()), separator)
            cells, line_count = (escaped, escaped_count) if escaped else (cells, line_count)
        spanned = [line.strip() for line in islice(pending, line_count) if line.strip()] if cells else []
        may_be_merged = len(spanned) > 1 and all(_looks_like_row(line, separator, width) for line in spanned)
        if cells is None or (may_be_merged and _have_similar_ids(spanned, separator)):
            cells, line_count, may_be_merged = pending[0].rstrip("\r\n").split(separator), 1, False
        if "".join(cells).strip():
            width = max(width, len(cells))
            yield Row(line_number, cells, may_be_merged)
        for _ in range(line_count):
            pending.popleft()
        line_number += line_count


def _first_row(lines: Iterable[str], separator: str) -> tuple[list[str] | None, int]:
    """Return the first row's cells, or None if it breaks CSV's rules, and the number of lines that were read."""
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=separator != "\t")
    try:
        return next(reader, []), reader.line_num
    except csv.Error:
        return None, reader.line_num


def _with_doubled_quotes(line: str) -> str:
    """Rewrite a line in which a backslash escapes quotation marks and itself, as Spark and MySQL write CSV."""
    return "\\".join(part.replace('\\"', '""') for part in line.split("\\\\"))


def _looks_like_row(line: str, separator: str, width: int) -> bool:
    """Return whether a line has as many separators as a row, where prose would not have them."""
    count = len(BETWEEN_CELLS[separator].findall(line)) if separator in BETWEEN_CELLS else 0
    return count > 0 and count + line.endswith(separator) >= width - 1 > 0 and '""' not in line


def _have_similar_ids(lines: list[str], separator: str) -> bool:
    """Return whether the lines all start, or all end, with the same kind of number, which shows them to be rows."""
    shapes = ({_shape(line.split(separator)[edge]) for line in lines} for edge in (0, -1))
    return any(len(distinct) == 1 and _ID.fullmatch(distinct.pop()) for distinct in shapes)


def _shape(cell: str) -> str:
    """Return `a9-9` for `doc12-3`."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", cell))
