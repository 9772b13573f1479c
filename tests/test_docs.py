"""The docs' commands and recipes run, and their links and column lists are whole."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import duckdb
import pytest

from jobs.cli import main
from miner.runs.tables import SCHEMAS
from tests.helpers import read_sheet, rows
from tests.sample import SAMPLE, TUTORIAL
from udfs.layout import INTERNAL

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.fixture
def beside_out(mined, tmp_path, monkeypatch):
    shutil.copytree(mined, tmp_path / "out")
    for folder in (SAMPLE, TUTORIAL):
        shutil.copytree(folder, tmp_path / folder.relative_to(ROOT))
    monkeypatch.chdir(tmp_path)


def test_sql(beside_out, mined):
    (by_governor,) = (duckdb.sql(query).fetchall() for query in blocks("docs/python.md", "sql"))
    embedded = Counter(pair for pair in rows(mined / "sluices", "governor", "wh_type") if pair[0])
    assert {(governor, wh_type): count for governor, wh_type, count, _ in by_governor} == embedded


def test_python(beside_out, session, spacy_parser, capsys):
    printed = []
    for code in blocks("README.md", "python") + blocks("docs/python.md", "python"):
        exec(code.replace('"out/', f'"{Path.cwd()}/out/'), {})  # the shared JVM has a working folder of its own
        printed.append(capsys.readouterr().out)
    one, many, pandas, spark = printed
    assert one.startswith("by how much | Fares will rise | by how much fares will rise\n")
    assert re.search(r"(?m)a +Who with +swiped +who she went dancing with\n0\.\d+$", many)
    assert re.search(r"(?m)^reason +0\.0+$", pandas)
    assert re.search(rf"\| +1\| +{rows('out/sluices', 'antecedent_distance').count((1,))}\|", spark)


def run_block(job, block):
    """What its last command prints."""
    lines = (shlex.split(line, comments=True) for line in block.replace("\\\n", " ").splitlines())
    printed = None
    for arguments in (words[1:] for words in lines if words[0] == "sluice-miner"):
        printed = job(*arguments)
        assert "--output" not in arguments or Path(arguments[arguments.index("--output") + 1]).exists()
    return printed


@pytest.mark.parametrize("page", ["README.md", "docs/study.md"])
def test_commands(beside_out, job, spacy_parser, page):
    printed = [run_block(job, block) for block in blocks(page, "sh")]
    assert any(printed)


def test_the_tutorial(beside_out, job, spacy_parser):
    steps = re.findall(r"```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    printed = [run_block(job, commands) for commands, _ in steps]
    assert "16 documents" in printed[0] and "29 sluices" in printed[0]
    assert [shown for (_, shown), own in zip(steps, printed, strict=True) if shown not in own] == []
    ids = [[row["sluice_id"] for row in read_sheet(file)] for file in ("study/check.csv", TUTORIAL / "first.csv")]
    assert ids[0] == ids[1]


@pytest.mark.extended
def test_make_resolve_corpus(tmp_path):
    if not (ROOT / ".venv" / ".base").exists():
        pytest.skip("make has not set up this checkout")
    out = tmp_path / "my out"
    done = subprocess.run(["make", "resolve-corpus", f"OUT={out}"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "17 sluices" in done.stdout and "question: " in done.stdout and (out / "mine.json").exists()


def test_every_column_is_described():
    shared, *sections = (ROOT / "docs" / "tables.md").read_text().split("\n## ")
    described = {section.split("`")[1]: shared + section for section in sections if section.startswith("`")}
    assert set(described) == set(SCHEMAS) - set(INTERNAL)
    assert [(name, c) for name, text in described.items() for c in SCHEMAS[name].names if f"`{c}`" not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", page.read_text()):
        assert (page.parent / target).exists()
        linked = (page.parent / target).read_text().replace("'", "").replace("`", "") if anchor else ""
        assert not anchor or re.search(rf"(?mi)^#+ {anchor.replace('-', '.')}$", linked)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_place_for_figures_is_filled(page):
    assert re.findall(r"(<!-- \S+ -->)\s*\1", page.read_text()) == []


@pytest.mark.parametrize("command", main.commands)
def test_help_has_an_example(cli, command):
    assert f"$ sluice-miner {command}" in cli(command, "--help")


def test_the_three_ways_to_extend_the_code(spacy_parser, tmp_path):
    """docs/architecture.md, followed in a copy. As plain Python, the new feature needs no compiling."""
    feature, format_module, model_module, kind = blocks("docs/architecture.md", "python")
    for package in ("miner", "udfs", "jobs"):
        shutil.copytree(ROOT / package, tmp_path / package)
    (tmp_path / "miner/formats/posts.py").write_text(format_module)
    (tmp_path / "miner/training/typical.py").write_text(model_module)
    for file, place, addition in [
        ("antecedents/features/form.py", "len(s), tag.VERB)\n", feature),
        ("formats/registry.py", "_ALL = (\n", '"miner.formats.posts:FORMAT",'),
        ("models/kinds.py", "KINDS = {\n", kind),
    ]:
        path = tmp_path / "miner" / file
        path.write_text(path.read_text().replace(place, place + addition))
    (tmp_path / "x").write_text("post 7: Ada Lind left Ohio. Why?\npost 8: Yes.\nnoise\n")
    variables = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    command = [sys.executable, "-c", EXTENDED_USE, ROOT / "tests/release/cd614bf/brat"]
    done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert done.stdout.splitlines() == [
        "['7', '8'] 1",
        "Trained typical on 17 records: typical.json",
        "{'length': 4.0}",
        "[[3.0]] 90",
    ], done.stderr


EXTENDED_USE = """
import sys
import miner
from jobs.cli import main
from miner.antecedents.features.matrix import feature_matrix
from miner.api import hits_in
from miner.formats.base import ReadOptions
from miner.formats.reading import read_corpus
from miner.formats.inputs import find_inputs
from miner.models import model_files
from miner.pipeline.score import Scorer

(batch,) = read_corpus(find_inputs(["x"]), ReadOptions())
print([document.doc_id for document in batch.documents], len(batch.problems))
main(["train", sys.argv[1], "--model", "typical", "--parser", "spacy", "-o", "typical.json"], standalone_mode=False)
text = "Ada Lind left Ohio. Why?"
print(miner.resolve(text, model="typical.json", parser="spacy")[0].antecedent.features)
fast = model_files.load("fast")
((_, _, window, _),) = hits_in(text, ReadOptions(parser="spacy").load_parser, Scorer(fast))
print(feature_matrix(window, fast.clauses.pmi, ("names",)).tolist(), len(fast.resolve(window).ranking.names))
"""
