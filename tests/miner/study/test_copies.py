"""A word-for-word copy of a document is counted once, whatever its file and its format."""

import csv
import json
import shutil

import pytest

from benchmarks.layouts import zipped
from tests.helpers import read_sheet, rows

NOUNS = "pump lamp clock gate door roof".split()
FILLER = " We walked along the well-is_noticed road, and didn't stop until we came to the mill." * 4
STORIES = {
    f"{noun}.txt": f"The {noun} broke.{' Nobody knows why.' * (n > 0)} I know why the {noun} was sold.{FILLER}\n"
    for n, noun in enumerate(NOUNS)
}


def write(folder, stories=STORIES):
    folder.mkdir()
    for name, text in stories.items():
        (folder / name).write_text(text)
    return folder


def figures(job, folder, *options):
    lines = job("rates", folder, "--to", "csv", *options).splitlines()
    (row,) = csv.DictReader(line for line in lines if not line.startswith("Note"))
    return {name: float(value) for name, value in row.items() if name != "tokens"}


@pytest.fixture(scope="module")
def alone(job, spacy_parser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("alone")
    job("mine", write(folder / "in"), "-o", folder / "out", "--model", "fast")
    job("parse", folder / "in", "-o", folder / "store")
    return folder


@pytest.mark.parametrize("copies", ["zip", "records", "joined", "store", "zip records joined store"])
def test_copies_change_no_figure(job, alone, tmp_path, copies):
    contents = {
        "zip": zipped((name, text.encode()) for name, text in STORIES.items()),
        "records": "".join(json.dumps({"id": 1, "text": text.upper()}) + "\n" for text in STORIES.values()).encode(),
        "joined": ("My stories\n" + "".join(STORIES.values())).encode(),
    }
    corpus, out = write(tmp_path / "in"), tmp_path / "out"
    for name in contents.keys() & copies.split():
        (corpus / name).write_bytes(contents[name])
    job("mine", corpus, *[alone / "store"] * ("store" in copies), "-o", out, "--model", "fast")
    assert figures(job, out) == pytest.approx(figures(job, alone / "out")) and figures(job, out)["sluices"] == 5
    assert figures(job, out, "--against-overt") == pytest.approx(figures(job, alone / "out", "--against-overt"))
    note = f"and {5 * len(copies.split())} sluice(s)."
    assert note in job("rates", out) and note in job("report", out, "-o", tmp_path / "x.html")
    assert note in (tmp_path / "x.html").read_text() and '"total":5,' in (tmp_path / "x.html").read_text()
    assert note in job("export", out, "--to", "csv", "--sample", 99, "-o", tmp_path / "x.csv")
    assert len(read_sheet(tmp_path / "x.csv")) == 5
    job("export", out, "--to", "csv", "-o", tmp_path / "x.csv")
    assert len(read_sheet(tmp_path / "x.csv")) == len(rows(out / "sluices")) == 5 + 5 * len(copies.split())


def test_an_edited_story_counts_but_narrows_no_interval(job, alone, tmp_path):
    edited = {f"re-{name}": text.replace("mill.\n", "hill.\n") for name, text in STORIES.items()}
    job("mine", write(tmp_path / "in", STORIES | edited), "-o", tmp_path / "out", "--model", "fast")
    once = figures(job, alone / "out")
    assert figures(job, tmp_path / "out") == pytest.approx(once | {"sluices": 10, "words": 2 * once["words"]})


def test_a_file_of_edited_stories_is_no_joined_copy(job, tmp_path, spacy_parser):
    edited = "".join(json.dumps({"text": f"{text} Ends."}) + "\n" for text in STORIES.values())
    job("mine", write(tmp_path / "in", STORIES | {"x.jsonl": edited}), "-o", tmp_path / "out", "--model", "fast")
    assert figures(job, tmp_path / "out")["sluices"] == 10


def test_a_short_text_counts_each_time(job, tmp_path, spacy_parser):
    texts = {f"{size}{copy}": f"It broke. Why?{' So.' * (size - 3)}" for size in (49, 50) for copy in "ab"}
    job("mine", write(tmp_path / "in", texts), "-o", tmp_path / "out", "--model", "fast")
    assert figures(job, tmp_path / "out")["words"] == 49 + 49 + 50


def test_the_earliest_copy_is_the_one_that_counts(job, tmp_path, spacy_parser):
    for year in (2018, 2019):
        write(tmp_path / f"date={year}-01-01")
    shutil.copytree(tmp_path / "date=2018-01-01", tmp_path / "a")
    job("mine", tmp_path, "-o", tmp_path / "out", "--model", "fast")
    assert figures(job, tmp_path / "out", "--by", "year")["year"] == 2018


def test_a_text_is_no_copy_of_its_excerpts(job, tmp_path, spacy_parser):
    excerpts = {name: " ".join(text.split()[:6]) for name, text in STORIES.items()}
    texts = excerpts | {"all": "".join(STORIES.values()), "other": f"It rained. Why?{FILLER * 6}"}
    job("mine", write(tmp_path / "in", texts), "-o", tmp_path / "out", "--model", "fast")
    assert figures(job, tmp_path / "out")["sluices"] == len(rows(tmp_path / "out" / "sluices")) > 10


def test_stock_phrases_and_a_fitting_length_make_no_copy(job, tmp_path, spacy_parser):
    stock = ["I cannot come. Why not?", "It broke. Nobody knows why."]
    texts = {f"talk{n:02}": f"{stock[n - 14] if n in (14, 15) else 'So.'} Day {n} came.{FILLER}" for n in range(30)}
    texts["interview"] = " ".join([*stock, *["She told us of her life."] * 200])
    job("mine", write(tmp_path / "in", texts), "-o", tmp_path / "out", "--model", "fast")
    assert figures(job, tmp_path / "out")["sluices"] == 4


@pytest.mark.parametrize("numbers, is_noticed", [(range(1, 6, 2), True), (range(4, 28), True), (range(0, 8), False)])
def test_a_file_that_joins_a_part_of_the_corpus(job, tmp_path, spacy_parser, numbers, is_noticed):
    """In the last case, four sluices are too few to show which documents lie between them."""
    texts = {f"{n:02}": f"Pump {n} broke.{' Nobody knows why.' * (n % 2)}{FILLER}\n" for n in range(40)}
    texts["all"] = "".join(texts[f"{n:02}"] for n in reversed(numbers))
    job("mine", write(tmp_path / "in", texts), "-o", tmp_path / "out", "--model", "fast")
    assert figures(job, tmp_path / "out")["sluices"] == (20 if is_noticed else 24)


def test_a_short_text_beside_its_store_counts_once(job, tmp_path, spacy_parser):
    job("parse", write(tmp_path / "in", dict.fromkeys("ab", "It broke. Why?")), "-o", tmp_path / "store")
    job("mine", tmp_path / "in", tmp_path / "store", "-o", tmp_path / "out", "--model", "fast")
    assert [figures(job, tmp_path / "out")[name] for name in ("sluices", "words")] == [2, 6]
