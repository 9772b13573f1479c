"""Imports run one way, and other libraries' private names stay where they are known to be."""

import ast
from collections import Counter
from pathlib import Path

import pytest

from jobs.cli import main

ROOT = Path(__file__).parent.parent
# Each package uses only itself and those on the lines above it.
LAYERS = [
    "miner.errors miner.limits",
    "miner.extras miner.jit",
    "miner.io",
    "miner.forest miner.runs",
    "miner.syntax",
    "miner.parsing",
    "miner.detection",
    "miner.shallow",
    "miner.text",
    "miner.formats miner.antecedents",
    "miner.questions",
    "miner.models",
    "miner.pipeline",
    "miner.api miner.training",
    "miner.spark",
    "miner miner.taggers miner.study",
    "udfs",
    "jobs.runtime",
    "jobs.options",
    "jobs",
    "benchmarks",
    "tests",
]
DEPTH = {layer: depth for depth, packages in enumerate(LAYERS) for layer in packages.split()}
SOURCES = [file for package in ("miner", "udfs", "jobs") for file in sorted((ROOT / package).rglob("*.py"))]
PUBLIC_DESPITE_ITS_UNDERSCORE = {"_asdict", "_replace", "_fields", "_exit"}  # of named tuples, and of os


def module_of(file):
    return ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def layer_of(name):
    return max((layer for layer in DEPTH if f"{name}.".startswith(f"{layer}.")), key=len, default=None)


def nodes(file):
    return ast.walk(ast.parse(file.read_text()))


def imported(file):
    for node in nodes(file):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_every_module_of_miner_is_in_a_layer():
    assert [module_of(file) for file in SOURCES if layer_of(module_of(file)) == "miner"] == ["miner"]


@pytest.mark.parametrize("layer", sorted({layer_of(module_of(file)) for file in SOURCES}))
def test_a_layer_uses_only_those_above_it(layer):
    used = {layer_of(name) for file in SOURCES if layer_of(module_of(file)) == layer for name in imported(file)}
    assert {other for other in used - {layer, None} if DEPTH[other] >= DEPTH[layer]} == set()


def test_only_jobs_knows_spark_and_click():
    users = {module_of(file) for file in SOURCES for name in imported(file) if name.startswith(("pyspark", "click"))}
    assert {module.partition(".")[0] for module in users} == {"jobs"}


def test_jobs_has_a_file_for_each_command_and_nothing_else():
    assert {file.stem for file in (ROOT / "jobs").glob("*.py")} == {"__init__", "cli", *main.commands}


def private_names(file):
    for node in nodes(file):
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) != "self":
            is_private = node.attr.startswith("_") and not node.attr.endswith("__")
            if (is_private or node.attr.startswith("__click")) and node.attr not in PUBLIC_DESPITE_ITS_UNDERSCORE:
                yield node.attr
    internals = ("numba.core", "numba.cpython", "pyspark.sql.pandas")
    yield from (name for name in imported(file) if name.startswith(internals) or "._" in name)


def test_private_names_stand_in_one_place():
    found = {(module_of(file), name) for file in SOURCES for name in private_names(file)}
    assert {module for module, _ in found} == {"jobs.runtime.jvm", "miner.jit", "miner.io.compression"}


def test_a_class_name_means_one_thing():
    names = Counter(node.name.lstrip("_") for file in SOURCES for node in nodes(file) if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
