"""Tables as spreadsheets and scripts save them: with any separator, empty rows, or a title above the header."""

import csv
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from miner import limits
from miner.io.decoding import COLOUR

SEPARATORS = "\t,;|"
FIRST_ROWS = 50  # among which the header is looked for

csv.field_size_limit(limits.RECORD_BYTES)


class Row(NamedTuple):
    line: int
    cells: list[str]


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
    tabs = 0  # in a row, if they are the separator

    def held(line: str) -> str:
        ahead.append(line)
        return line

    def coming() -> Iterator[str]:
        """A line with all of a row's tabs is a row, even after a quote that was left open."""
        for n, line in enumerate(chain(ahead, map(held, source))):
            if n and tabs and min(line.count("\t"), ahead[0].count("\t")) >= tabs:
                return
            yield line

    while True:
        reader = csv.reader(coming(), delimiter=separator, strict=True, skipinitialspace=separator != "\t")
        try:
            cells, count = next(reader), reader.line_num
        except StopIteration:
            return
        except csv.Error:
            cells, count = ahead[0].rstrip("\r\n").split(separator), 1
        if "".join(cells).strip():
            tabs = max(tabs, len(cells) - 1) if separator == "\t" else 0
            yield Row(number, cells)
        for _ in range(count):
            ahead.popleft()
        number += count
