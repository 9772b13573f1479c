"""Writing measured tables into the docs."""

import re
from collections.abc import Iterable, Sequence

from benchmarks.harness import ROOT


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def publish(page: str, name: str, text: str) -> None:
    """Replace what stands between a page's two `<!-- name -->` marks."""
    path, mark = ROOT / "docs" / page, f"<!-- {name} -->\n"
    content, count = re.subn(f"{mark}.*?{mark}", lambda _: mark + text + mark, path.read_text(), flags=re.DOTALL)
    if count != 1:
        raise SystemExit(f"{path} needs two lines that say {mark}")
    path.write_text(content)
    print(text)
