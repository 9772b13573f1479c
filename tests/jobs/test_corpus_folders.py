"""Corpus folders with whatever else gathers in them."""

import os
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import fs

from miner.io.locations import Location
from tests.helpers import counts, rows


def test_the_output_may_be_the_input_folder(job, corpus, mined, tmp_path):
    (corpus / "documents").mkdir()
    for file in corpus.glob("a*"):
        file.rename(corpus / "documents" / os.fsdecode(b"\xe9" + file.name.encode()))
    pq.write_table(pa.table({"title": ["Mine"]}), corpus / "documents" / "list.parquet")
    for name in ("pmi", "resolve", "pmi", "resolve"):
        job(name, corpus, "-o", corpus)
    assert (counts(corpus)["documents"], counts(corpus)["resumed"], counts(corpus)["problems"]) == (9, 5, 1)
    job("report", corpus, "-o", tmp_path / "x.html")
    assert '"total":17,"words":265' in (tmp_path / "x.html").read_text()


@pytest.mark.parametrize("options", [[], ["--format", "gigaword"]])
def test_a_dangling_link_is_listed_and_read_once_it_leads_somewhere(job, corpus, out, tmp_path, options):
    (corpus / "more.xml.gz").symlink_to(tmp_path / "gone.xml.gz")
    assert "more.xml.gz is not mined: it is a link that leads nowhere" in job("resolve", corpus, "-o", out, *options)
    assert rows(out / "problems", "shard", "reason") == [("more.xml.gz", "not a corpus")]
    shutil.copy(corpus / "afp_eng_200103.xml.gz", tmp_path / "gone.xml.gz")
    job("resolve", corpus, "-o", out, *options)
    assert (counts(out)["documents"], rows(out / "problems")) == (12, [])


def test_stray_json_and_our_exports_are_listed_and_not_mined(job, corpus, mined, out):
    other_files = {"a.json": '{"name": "x"}', "b.json": '["Why?"]', "c.JSON": "{}", "d.json": '{\n "a": 1\n}'}
    for name, content in other_files.items():
        (corpus / name).write_text(content)
    for form, name in (("jsonl", "hits.jsonl"), ("csv", "hits.txt"), ("brat", "review")):
        job("export", mined, "--to", form, "-o", corpus / name, "--sample", 1)
    job("report", mined, "-o", corpus / "hits.html")
    shutil.copytree(mined, corpus / "earlier", ignore=shutil.ignore_patterns("_state", "*.json"))
    job("resolve", corpus, "-o", out)
    assert rows(out / "sluices") == rows(mined / "sluices") and counts(out)["documents"] == 9
    assert rows(out / "problems", "reason") == [("not a corpus",)] * 10


def test_a_table_that_spark_partitioned(job, session, tmp_path, out, spacy_parser):
    records = [
        (n, "It broke. Nobody knows why.", source, "2001-03-05") for n, source in enumerate(["apw", "a/b", None])
    ]
    table = tmp_path / "table"
    values = ", ".join(repr(record).replace("None", "NULL") for record in records)
    frame = session.sql(f"SELECT * FROM VALUES {values} AS t(id, text, source, date)")
    frame.write.partitionBy("source", "date").parquet(str(table))
    pq.write_metadata(pa.schema({"text": pa.string()}), table / "_metadata")
    for name in ("_committed_123", "_started_123", "source=apw/_committed_vacuum45", "_temporary/0/part-0.json"):
        (table / name).parent.mkdir(parents=True, exist_ok=True)
        (table / name).write_text('{"added": ["part-0"], "removed": []}')
    job("resolve", table, "-o", out, "--strict")
    found = [(doc_id, source, str(date)) for doc_id, source, date in rows(out / "sluices", "doc_id", "source", "date")]
    assert found == [("0", "apw", "2001-03-05"), ("1", "a/b", "2001-03-05"), ("2", None, "2001-03-05")]


def test_many_files_without_the_text_field_stop_the_job(cli, tmp_path, out):
    (tmp_path / "README").write_text("About")
    for n in range(250):
        (tmp_path / f"x{n}.jsonl").write_text('{"body": "Why?"}')
    assert "no field 'text', only body" in cli("resolve", tmp_path, "-o", out, status=2)


def test_an_output_that_is_not_named_in_utf_8_is_refused(cli, corpus, tmp_path):
    assert "is not named in UTF-8" in cli("pmi", corpus, "-o", tmp_path / os.fsdecode(b"caf\xe9"), status=2)


def test_hdfs_is_refused_as_output(cli, corpus, monkeypatch):
    monkeypatch.setattr(Location, "of", None)  # nothing may try to connect
    assert "cannot write to HDFS" in cli("pmi", corpus, "-o", "hdfs://127.0.0.1:1/out", status=2)


def test_a_store_that_cannot_move_is_refused(cli, corpus, out, monkeypatch):
    class FlatAzure(fs.LocalFileSystem):
        def move(self, *_):
            raise pa.ArrowNotImplementedError("FileSystem::Move() is not implemented")

    monkeypatch.setattr(Location, "filesystem", FlatAzure())
    assert "on Azure, that takes a hierarchical namespace" in cli("pmi", corpus, "-o", out, status=2)
    assert [file for file in out.rglob("*") if file.is_file()] == []
