"""Imports run one way: jobs, udfs, miner; and within miner, from its later packages to its earlier ones."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FORBIDDEN = {
    "jobs": "tests benchmarks",
    "udfs": "tests benchmarks jobs pyspark",
    "miner": "tests benchmarks jobs udfs pyspark click",
}
PACKAGES = ["syntax", "sluices", "parsing", "reading", "labels", "models", "evaluation", "training", "reports"]
FORBIDDEN |= {f"miner/{name}": " ".join(f"miner.{p}" for p in PACKAGES[n:]) for n, name in enumerate(PACKAGES[:-1], 1)}


def imported(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (f"{prefix}{alias.name}." for alias in node.names)


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_the_direction_of_imports(folder):
    imports = [(file.name, name) for file in (ROOT / folder).rglob("*.py") for name in imported(file)]
    forbidden = tuple(f"{name}." for name in FORBIDDEN[folder].split())
    assert imports
    assert [pair for pair in imports if pair[1].startswith(forbidden)] == []
