"""Format measured tables, and write them into the docs."""

import re
from collections.abc import Iterable, Sequence
from statistics import fmean

from benchmarks.harness import ROOT


def two_digits(value: float) -> str:
    """Round to two significant digits, and format with commas: 1,234,567 becomes "1,200,000"."""
    return f"{float(f'{value:.2g}'):,.0f}"


def share(values: Sequence[float]) -> str:
    return f"{fmean(values):.1%} of {len(values):,}" if values else "-"


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def publish(page: str, name: str, text: str) -> None:
    """Replace the text between a page's two `<!-- name -->` comments, and print it."""
    path, mark = ROOT / "docs" / page, f"<!-- {name} -->\n"
    content, count = re.subn(f"{mark}.*?{mark}", lambda _: mark + text + mark, path.read_text(), flags=re.DOTALL)
    if count != 1:
        raise SystemExit(f"{path} needs two lines that say {mark}")
    path.write_text(content)
    print(text)
