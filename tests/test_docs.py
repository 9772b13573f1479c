"""The docs' commands and recipes run, and their links and column lists are whole."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import duckdb
import pytest

from jobs.cli import main
from miner.io.tables import SCHEMAS
from tests.sample import SAMPLE

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.fixture
def beside_out(mined, tmp_path, monkeypatch):
    shutil.copytree(mined, tmp_path / "out")
    shutil.copytree(SAMPLE, tmp_path / SAMPLE.relative_to(ROOT))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("query", blocks("docs/recipes.md", "sql"))
def test_sql(beside_out, query):
    assert len(duckdb.sql(query).fetchall()) >= 4


@pytest.mark.parametrize("code", blocks("docs/recipes.md", "python") + blocks("README.md", "python"))
def test_python(beside_out, session, spacy_parser, capsys, code):
    exec(code.replace('"out/', f'"{Path.cwd()}/out/'), {})  # the shared JVM has a working folder of its own
    assert re.search("reason|remnant|why", capsys.readouterr().out)


@pytest.mark.parametrize("page", ["README.md", "docs/recipes.md"])
def test_commands(beside_out, job, spacy_parser, page):
    lines = (shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines())
    commands = [words[1:] for words in lines if words[0] == "sluice-miner"]
    assert commands
    for arguments in commands:
        job(*arguments)
        assert "--output" not in arguments or Path(arguments[arguments.index("--output") + 1]).exists()


@pytest.mark.extended
def test_make_resolve_corpus(tmp_path):
    if not (ROOT / ".venv" / ".base").exists():
        pytest.skip("make has not set up this checkout")
    out = tmp_path / "my out"
    done = subprocess.run(["make", "resolve-corpus", f"OUT={out}"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "17 sluices" in done.stdout and "question: " in done.stdout and (out / "pmi.json").exists()


def test_every_column_is_described():
    shared, *sections = (ROOT / "docs" / "tables.md").read_text().split("\n## ")
    described = {section.split("`")[1]: shared + section for section in sections if section.startswith("`")}
    assert set(described) == set(SCHEMAS) - {"counts"}
    assert [(name, c) for name, text in described.items() for c in SCHEMAS[name].names if f"`{c}`" not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", page.read_text()):
        assert (page.parent / target).exists()
        assert not anchor or re.search(rf"(?mi)^#+ {anchor.replace('-', '.')}$", (page.parent / target).read_text())


@pytest.mark.parametrize("command", main.commands)
def test_help_has_an_example(cli, command):
    assert f"$ sluice-miner {command}" in cli(command, "--help")
