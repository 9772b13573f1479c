import json
import re

import pytest

from tests import sample
from tests.helpers import rows

STORY = "Prices rose in {}. The firm won't say by how much. Buyers asked why they paid more.\n"


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, spacy_parser):
    folder = tmp_path_factory.mktemp("corpus")
    for n in range(120):
        (folder / f"story {n}.txt").write_text(STORY.format(1900 + n))
    (folder / "empty.jsonl").write_text('{"id": "empty", "text": ""}\n')
    (folder / "parsed.xml").write_text(sample.document_xml("trees", sample.stories()[0][2]))
    (folder / "README").write_text("Nobody knows why.")
    return folder


@pytest.fixture(scope="module")
def direct(job, corpus, tmp_path_factory):
    out = tmp_path_factory.mktemp("direct")
    job("pmi", corpus, "-o", out, "--parser", "spacy")
    output = job("resolve", corpus, "-o", out, "--parser", "spacy")
    assert "parser: spacy" in output and "README is not mined" in output
    return out


def test_a_folder_of_small_files(direct):
    assert rows(direct / "sluices", "remnant", "antecedent").count(("by how much", "Prices rose in 1999")) == 1
    assert len(rows(direct / "sluices")) == 122
    assert ("why", "pay", 121) in rows(direct / "pmi", "wh_type", "governor", "count")
    assert json.loads((direct / "resolve.json").read_text())["counts"]["shards"] < 10


def test_the_prefilter_changes_nothing(job, corpus, direct, tmp_path):
    job("resolve", corpus, "-o", tmp_path, "--parser", "spacy", "--no-prefilter")
    assert rows(tmp_path / "sluices") == rows(direct / "sluices")


def test_a_parsed_corpus_gives_the_same_tables(job, corpus, direct, tmp_path):
    job("parse", corpus, "-o", tmp_path, "--parser", "spacy")
    for name in ("pmi", "resolve"):
        assert "parser" not in job(name, tmp_path, "-o", tmp_path)
    for table in ("pmi", "sluices", "candidates"):
        assert rows(tmp_path / table) == rows(direct / table)
    assert rows(tmp_path / "documents", "doc_id", "sentences") == rows(direct / "documents", "doc_id", "sentences")


def test_a_missing_field_stops_the_job_before_it_starts(cli, tmp_path):
    (tmp_path / "x.jsonl").write_text('{"id": 1, "body": "Why?"}')
    assert "no field 'text', only id, body" in cli("resolve", tmp_path, "-o", tmp_path / "out", status=2)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["x.txt", "x.jsonl"])
def test_offsets_count_from_the_start_of_a_large_file_or_conversation(
    job, tmp_path, out, spacy_parser, monkeypatch, name
):
    monkeypatch.setattr("jobs.runtime.sharding.RANGE_BYTES", 1 << 20)
    lines = ["Le café était “fermé”. " * 2000 + "The pump broke. Nobody knows why."] * 170
    records = [json.dumps({"thread": "t", "text": line}, ensure_ascii=False) for line in lines]
    (tmp_path / name).write_text("\n".join(lines if name == "x.txt" else records))
    job("resolve", tmp_path / name, "-o", out, "--model", "fast", *["--group-field", "thread"] * (name != "x.txt"))
    assert len(rows(out / "documents")) > 1
    starts = [start for (start,) in rows(out / "sluices", "remnant_char_start")]
    assert sorted(starts) == [match.start() for match in re.finditer("why", "\n".join(lines))]


def test_mining_after_counting_still_records_its_parser(job, corpus, out):
    assert "parser" not in job("pmi", corpus, "-o", out, "--parser", "stanza")
    job("mine", corpus, "-o", out, "--model", "fast")
    assert json.loads((out / "resolve.json").read_text())["settings"]["parser"] == "spacy"
