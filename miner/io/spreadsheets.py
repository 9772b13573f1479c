"""Tables as spreadsheets and scripts save them: with any separator, empty rows, or a title above the header."""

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
# Those of prose are followed by a space, or stand in a number or before a closing quotation mark.
BETWEEN_CELLS = {
    ",": re.compile(r",(?! |\d{3}\b|['\"”’]+(?: |$)|$)"),
    ";": re.compile(r";(?! |$)"),
    "|": re.compile(r"\|"),
}
_ID = re.compile(r"[a./:-]*9[a9./:-]*")  # as `_shape` gives it
OPEN_QUOTE = "has a cell whose lines look like rows. If they are, a quotation mark is left open there: close it"
FIRST_ROWS = 50  # among which the header is looked for

csv.field_size_limit(limits.RECORD_BYTES)


class Row(NamedTuple):
    line: int
    cells: list[str]
    may_be_several: bool = False  # whether a quotation mark that was left open may have joined other rows to it


class Layout(NamedTuple):
    separator: str
    header: Row
    regularity: float  # the share of the first rows under the header that are as wide

    @property
    def names(self) -> list[str]:
        """Each is there once, and none is empty."""
        names: list[str] = []
        for n, cell in enumerate(self.header.cells, 1):
            name = COLOUR.sub("", cell).strip() or "column"
            names.append(f"{name} {n}" if name in names or not cell.strip() else name)
        return names

    def body(self, lines: Iterable[str]) -> Iterator[Row]:
        """Files that were joined have their header again."""
        header = self.header
        return (row for row in rows(lines, self.separator) if row.line > header.line and row.cells != header.cells)


@lru_cache(maxsize=4096)
def spelled_alike(name: str) -> str:
    """`Doc ID` is `doc_id`."""
    return "_".join(COLOUR.sub("", name).lower().replace("-", " ").split())


def layout_of(lines: list[str], wanted: Collection[str]) -> Layout | None:
    """The header is the first row with a wanted name, or else the first that is about as full as any."""
    wanted, found = set(map(spelled_alike, wanted)), []
    for separator in SEPARATORS:
        first = list(islice(rows(lines, separator), FIRST_ROWS))
        named = [row for row in first if wanted.intersection(map(spelled_alike, row.cells))]
        if header := next(iter(named), None) or _first_full(first):
            widths = Counter(len(row.cells) for row in first if row.line > header.line)
            regularity = widths[len(header.cells)] / max(widths.total(), 1)
            merit = bool(named), len(header.cells) > 1, regularity, len(header.cells)
            found.append((merit, Layout(separator, header, regularity)))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def _first_full(first: list[Row]) -> Row | None:
    filled = [sum(map(bool, row.cells)) for row in first]
    return next((row for row, count in zip(first, filled, strict=True) if count >= max(2, max(filled) - 1)), None)


def rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """Those that are not empty. Where quotes break CSV's rules they are the text's own, and the line is a row."""
    source, ahead, number = iter(lines), deque[str](), 1
    width = 0  # of the widest row so far

    def held(line: str) -> str:
        ahead.append(line)
        return line

    def coming() -> Iterator[str]:
        """A line with all of a row's tabs is a row, even after a quote that was left open."""
        for n, line in enumerate(chain(ahead, map(held, source))):
            if n and separator == "\t" and 0 < width - 1 <= min(line.count("\t"), ahead[0].count("\t")):
                return
            yield line

    while True:
        reader = csv.reader(coming(), delimiter=separator, strict=True, skipinitialspace=separator != "\t")
        try:
            cells, count = next(reader), reader.line_num
        except StopIteration:
            return
        except csv.Error:
            count = 0
        spanned = [line.strip() for line in islice(ahead, count) if line.strip()]
        may_be_several = len(spanned) > 1 and all(_is_like_a_row(line, separator, width) for line in spanned)
        if not count or (may_be_several and _have_like_ids(spanned, separator)):
            cells, count, may_be_several = ahead[0].rstrip("\r\n").split(separator), 1, False
        if "".join(cells).strip():
            width = max(width, len(cells))
            yield Row(number, cells, may_be_several)
        for _ in range(count):
            ahead.popleft()
        number += count


def _is_like_a_row(line: str, separator: str, width: int) -> bool:
    """Return whether a line has as many separators as a row, where prose would not have them."""
    count = len(BETWEEN_CELLS[separator].findall(line)) if separator in BETWEEN_CELLS else 0
    return count > 0 and count + line.endswith(separator) >= width - 1 > 0 and '""' not in line


def _have_like_ids(lines: list[str], separator: str) -> bool:
    """Return whether the lines all start, or all end, with the same kind of number, which shows them to be rows."""
    shapes = ({_shape(line.split(separator)[edge]) for line in lines} for edge in (0, -1))
    return any(len(alike) == 1 and _ID.fullmatch(alike.pop()) for alike in shapes)


def _shape(cell: str) -> str:
    """Return `a9-9` for `doc12-3`."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", cell))
