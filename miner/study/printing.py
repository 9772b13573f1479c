"""A small table of figures, for the terminal, a script or a paper."""

import csv
import io
from collections.abc import Sequence
from math import floor, log10
from statistics import median
from typing import Any

from miner.study.export import harmless
from miner.study.latex import escaped

Rows = Sequence[Sequence[Any]]


def as_text(header: Sequence[str], rows: Rows) -> str:
    lines = _shown([header, *rows])
    columns = zip(*lines, strict=True)
    layout = [f"{side}{max(map(len, column))}" for side, column in zip(_sides(header, rows), columns, strict=True)]
    return "\n".join("  ".join(map(format, line, layout)).rstrip() for line in lines)


def as_csv(header: Sequence[str], rows: Rows) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(harmless, row) for row in [header, *rows])
    return text.getvalue().removesuffix("\n")


def as_latex(header: Sequence[str], rows: Rows) -> str:
    first, *rest = (" & ".join(map(escaped, row)) + r" \\" for row in _shown([header, *rows]))
    sides = "".join("r" if side == ">" else "l" for side in _sides(header, rows))
    return "\n".join(
        [rf"\begin{{tabular}}{{{sides}}}", r"\hline", first, r"\hline", *rest, r"\hline", r"\end{tabular}"]
    )


def _sides(header: Sequence[str], rows: Rows) -> list[str]:
    """Figures go to the right."""
    return [">" if isinstance(cell, int | float) else "<" for cell in (rows[0] if rows else header)]


def _shown(rows: Rows) -> list[list[str]]:
    """With enough decimals for a typical figure to have three digits."""
    typical = median([cell for row in rows for cell in row if isinstance(cell, float) and cell] or [1])
    decimals = max(2 - floor(log10(typical)), 1)

    def shown(cell: Any) -> str:
        if isinstance(cell, int | float):
            return f"{cell:,.{decimals}f}" if isinstance(cell, float) else f"{cell:,}"
        return "(none)" if cell is None else " ".join(cell.split())

    return [list(map(shown, row)) for row in rows]
