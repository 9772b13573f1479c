"""Lay out a table of figures as aligned text, CSV or LaTeX."""

import csv
import io
from collections.abc import Sequence
from math import floor, log10
from statistics import median
from typing import Any

from miner.study.export import escape_formula
from miner.study.latex import escape_latex

Rows = Sequence[Sequence[Any]]


def as_text(header: Sequence[str], rows: Rows) -> str:
    lines = _format_cells([header, *rows])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    specs = [f"{side}{width}" for side, width in zip(_alignments(header, rows, "<", ">"), widths, strict=True)]
    return "\n".join("  ".join(map(format, line, specs)).rstrip() for line in lines)


def as_csv(header: Sequence[str], rows: Rows) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(escape_formula, row) for row in [header, *rows])
    return text.getvalue().removesuffix("\n")


def as_latex(header: Sequence[str], rows: Rows) -> str:
    head, *body = (" & ".join(map(escape_latex, row)) + r" \\" for row in _format_cells([header, *rows]))
    begin = r"\begin{tabular}{" + _alignments(header, rows, "l", "r") + "}"
    return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}"])


def _alignments(header: Sequence[str], rows: Rows, left: str, right: str) -> str:
    """Return a character for each column: `right` for numbers, and `left` for text."""
    return "".join(right if isinstance(cell, int | float) else left for cell in (rows[0] if rows else header))


def _format_cells(rows: Rows) -> list[list[str]]:
    """Return the cells as strings. Floats get enough decimals for their median to have three significant digits."""
    typical = median([cell for row in rows for cell in row if isinstance(cell, float) and cell] or [1])
    decimals = max(2 - floor(log10(typical)), 1)

    def format_cell(cell: Any) -> str:
        if isinstance(cell, int | float):
            return f"{cell:,.{decimals}f}" if isinstance(cell, float) else f"{cell:,}"
        return "(none)" if cell is None else " ".join(cell.split())

    return [list(map(format_cell, row)) for row in rows]
