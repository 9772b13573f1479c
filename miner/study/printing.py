"""Lay out a table of figures as aligned text, CSV or LaTeX."""

import csv
import io
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from math import floor, inf, log10
from statistics import median
from typing import Any

from miner.study.cells import escape_formula
from miner.study.latex import escape_latex

Rows = Sequence[Sequence[Any]]


def as_text(header: Sequence[str], rows: Rows) -> str:
    lines = _format_cells(header, rows)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    specs = [f"{side}{width}" for side, width in zip(_alignments(header, rows, "<", ">"), widths, strict=True)]
    return "\n".join("  ".join(map(format, line, specs)).rstrip() for line in lines)


def as_csv(header: Sequence[str], rows: Rows) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(escape_formula, row) for row in [header, *rows])
    return text.getvalue().removesuffix("\n")


def as_latex(header: Sequence[str], rows: Rows) -> str:
    head, *body = (" & ".join(map(escape_latex, row)) + r" \\" for row in _format_cells(header, rows))
    begin = r"\begin{tabular}{" + _alignments(header, rows, "l", "r") + "}"
    return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}"])


def _alignments(header: Sequence[str], rows: Rows, left: str, right: str) -> str:
    """Return a character for each column: `right` for numbers, and `left` for text."""
    columns = zip(header, *rows, strict=True)
    return "".join(right if any(isinstance(cell, int | float) for cell in column) else left for column in columns)


def _format_cells(header: Sequence[str], rows: Rows) -> list[list[str]]:
    """Return the cells as strings. A figure and its bounds get the decimals that give their median three digits."""
    figures = list(accumulate(not name.endswith(("low", "high")) for name in header))  # each column's figure
    floats = defaultdict(list)
    for figure, cell in (pair for row in rows for pair in zip(figures, row, strict=True)):
        if isinstance(cell, float) and 0 < cell < inf:
            floats[figure].append(cell)
    decimals = [max(2 - floor(log10(median(floats[figure] or [1]))), 1) for figure in figures]
    return [list(map(_format_cell, row, decimals)) for row in [header, *rows]]


def _format_cell(cell: Any, decimals: int) -> str:
    if isinstance(cell, int | float):
        return f"{cell:,.{decimals}f}" if isinstance(cell, float) else f"{cell:,}"
    return "(none)" if cell is None else " ".join(cell.split())
