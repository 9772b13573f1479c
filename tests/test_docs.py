"""These tests run the docs' commands, recipes and worked example, and check their links and lists."""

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

import miner
from jobs.cli import main
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.models import model_files
from miner.pipeline.rows import sluice_row
from miner.pipeline.scan import excerpts_of
from miner.pipeline.score import Hit, Scorer
from miner.runs.tables import SCHEMAS
from tests.helpers import exported, read_sheet, rows, saved
from tests.sample import SAMPLE, TUTORIAL
from tests.test_layers import DEPTH
from udfs.layout import INTERNAL

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def table(page, first_heading):
    """Return the cells of each row of the page's table whose first column has this heading."""
    (body,) = re.findall(rf"(?m)^\| {first_heading} \|.*\n.*\n((?:\|.*\n)+)", (ROOT / page).read_text())
    return [line.strip("| ").split(" | ") for line in body.splitlines()]


@pytest.fixture
def beside_out(mined, tmp_path, monkeypatch):
    shutil.copytree(mined, tmp_path / "out")
    for folder in (SAMPLE, TUTORIAL, SAMPLE.parent / "constructions"):
        shutil.copytree(folder, tmp_path / folder.relative_to(ROOT))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def reviewed_out(beside_out, cli, spacy_parser):
    """One hit is refused, one has a new question, one is coded, and one rejected phrase is added."""
    hits, rejected = (exported(cli, "out", Path("x.csv"), *more) for more in ([], ["--rejected"]))
    changes = [{"is_sluice": "no"}, {"is_sluice": "yes", "question": "why so"}, {"island": "yes"}]
    cli(
        "review",
        "out",
        saved(Path("a.csv"), [row | {"island": ""} | new for row, new in zip(hits, changes, strict=False)]),
        "--apply",
    )
    cli("review", "out", saved(Path("b.csv"), rejected, ["yes", "no"]), "--apply")


@pytest.mark.filterwarnings("ignore:Reviews cover")
def test_sql(reviewed_out, mined):
    by_governor, joined = (duckdb.sql(query).fetchall() for query in blocks("docs/python.md", "sql"))
    embedded = Counter(pair for pair in rows(mined / "sluices", "governor", "wh_type") if pair[0])
    assert {(governor, wh_type): count for governor, wh_type, count, _ in by_governor} == embedded
    corrected = miner.open_run("out")["sluices"].select(["sluice_id", "island", "question"]).to_pylist()
    assert {(key, island, question) for key, _, island, question in joined} == {(*row.values(),) for row in corrected}


@pytest.mark.filterwarnings("ignore:Reviews cover")
def test_python(reviewed_out, session, spacy_parser, capsys):
    printed = []
    for code in blocks("README.md", "python") + blocks("docs/python.md", "python"):
        exec(code.replace('"out/', f'"{Path.cwd()}/out/'), {})  # the shared JVM has a working folder of its own
        printed.append(capsys.readouterr().out)
    one, many, pandas, duck, frame, spark = printed
    assert "|why the pump broke|" in frame
    assert "('added', 1)" in duck and "('corrected', 1)" in duck
    assert one.startswith("by how much | Fares will rise | by how much fares will rise\n")
    assert re.search(r"(?m)a +Who with +swiped +who she went dancing with\n0\.\d+$", many)
    assert re.search(r"(?m)^reason +0\.0+$", pandas)
    assert re.search(rf"\| +1\| +{rows('out/sluices', 'antecedent_distance').count((1,))}\|", spark)


def run_block(job, block):
    """Run a block's commands, and return what the last one prints."""
    lines = (shlex.split(line, comments=True) for line in block.replace("\\\n", " ").splitlines())
    printed = None
    for arguments in (words[1:] for words in lines if words[0] == "sluice-miner"):
        printed = job(*arguments)
        assert "--output" not in arguments or Path(arguments[arguments.index("--output") + 1]).exists()
    return printed


@pytest.mark.parametrize("page", ["README.md", "docs/study.md", "docs/review.md"])
def test_commands(beside_out, job, spacy_parser, page):
    printed = [run_block(job, block) for block in blocks(page, "sh")]
    assert any(printed)


def test_the_tutorial(beside_out, job, spacy_parser):
    steps = re.findall(r"```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    printed = [run_block(job, commands) for commands, _ in steps]
    assert "16 documents" in printed[0] and "29 sluices" in printed[0]
    assert [shown for (_, shown), output in zip(steps, printed, strict=True) if shown not in output] == []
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
    described["reviews"] += described["sluices"]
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


def test_the_worked_example():
    """Check the figures in docs/method.md. They are rounded, and the encoder's vary between processors."""
    page, options, scorer = "docs/method.md", ReadOptions(), Scorer(model_files.bundled("best"))
    (batch,) = read_corpus(find_inputs([str(SAMPLE / "afp_eng_200103.xml.gz")]), options)
    excerpts = excerpts_of(batch, radius=None, prefilter=True).batch(options.load_parser)
    hit = next(finding for finding in scorer.findings(excerpts) if isinstance(finding, Hit))
    sluice = scorer.sluice(hit)

    in_bold = [float(number) for number in re.findall(r"\*\*([\d.]+)\*\*", (ROOT / page).read_text())]
    by_trees = scorer.model.detector.by_trees(hit.window)
    assert in_bold == pytest.approx([by_trees, hit.probability, len(sluice.candidates)], abs=0.01)

    ranking = scorer.model.clauses.rank(hit.window)
    by_ranker = dict(zip(ranking.spans, ranking.scores, strict=True))
    for (text, *scores), candidate in zip(table(page, "candidate"), sluice.candidates, strict=False):
        ranker_score = by_ranker[candidate.sentence, candidate.start, candidate.end]
        assert text == candidate.text
        expected = [ranker_score, candidate.score - ranker_score, candidate.score]
        assert list(map(float, scores)) == pytest.approx(expected, abs=0.3)

    row = sluice_row(hit.document, sluice)
    for columns, values in table(page, "column"):
        for column, shown in zip(re.findall(r"\w+", columns), values.split(", "), strict=True):
            if isinstance(row[column], float):
                assert float(shown) == pytest.approx(row[column], abs=0.03)
            else:
                assert shown == {"None": "null", "True": "true"}.get(str(row[column]), str(row[column]))


def test_the_packages_are_listed_in_the_order_of_the_layers():
    paths = [path.strip("`/") for path, _ in table("docs/architecture.md", "package")]
    assert [path.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for path in paths] == list(DEPTH)


def apply_diff(diff, root):
    """Apply a diff whose first line names its file, and whose hunks have no line numbers."""
    header, *hunks = diff.split("@@\n")
    file = root / header.removeprefix("+++").strip()
    for hunk in hunks:
        lines = hunk.splitlines(keepends=True)
        before, after = ("".join(line[1:] for line in lines if line[0] in marks) for marks in (" -", " +"))
        assert file.read_text().count(before) == 1, before
        file.write_text(file.read_text().replace(before, after))


def test_the_three_ways_to_extend_the_code(spacy_parser, tmp_path):
    """Follow docs/architecture.md in a copy of the source. It runs as plain Python, so nothing has to be compiled."""
    for package in ("miner", "udfs", "jobs"):
        shutil.copytree(ROOT / package, tmp_path / package)
    format_module, ranker_module = blocks("docs/architecture.md", "python")
    (tmp_path / "miner/formats/posts.py").write_text(format_module)
    (tmp_path / "miner/training/typical.py").write_text(ranker_module)
    for diff in blocks("docs/architecture.md", "diff"):
        apply_diff(diff, tmp_path)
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
