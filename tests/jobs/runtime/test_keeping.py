"""No slip, upgrade or damage loses rows, mixes them, or changes their ids."""

import gzip
import json
import os
import shutil
from importlib import metadata

import pytest

import jobs.runtime.run
from jobs.runtime import displaced
from miner.spark import shipping
from tests import sample
from tests.helpers import counts, rows

TABLES = ("sluices", "candidates", "lookalikes", "documents", "repeats", "pmi")
STORY = sample.document_xml("story", sample.stories()[0][2])


def tables(out):
    return {table: rows(out / table) for table in TABLES if (out / table).exists()}


def set_aside(out):
    return sorted((row for table in out.glob("_state/resolve/displaced/*/sluices") for row in rows(table)), key=repr)


def write(file, content=STORY):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content)
    return file


@pytest.fixture
def other(tmp_path):
    """One of its files has the name of one in the sample."""
    return write(tmp_path / "other" / "afp_eng_200103.xml.gz").parent


def test_another_corpus_displaces_the_rows_and_the_first_restores_them(job, corpus, other, out, mined):
    for name in ("pmi", "resolve"):
        job(name, corpus, "-o", out)
        printed = job(name, other, "-o", out)
        assert f"4 earlier shards are not this run's, and have been moved to {out}/_state/{name}/displaced" in printed
        assert "delete that folder" in printed
    assert rows(out / "documents", "doc_id") == [("story",)]
    assert set_aside(out) == rows(mined / "sluices") and "set aside: " in job("status", out)
    for file in corpus.iterdir():  # if they were read again, it would show
        before = file.stat()
        file.write_bytes(STORY[:500].encode().ljust(before.st_size))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    for name in ("pmi", "resolve"):
        assert "4 of 4 shards are done" in job(name, corpus, "-o", out)
    assert tables(out) == tables(mined)
    assert {row["doc_id"] for row in set_aside(out)} == {"story"}


def test_a_crash_while_setting_aside_loses_nothing(job, corpus, other, out, mined, monkeypatch):
    job("resolve", corpus, "-o", out)
    move, moves = displaced._move_file, []

    def failing(file, target):
        moves.append(file)
        if len(moves) == 7:
            raise OSError("the disk has gone")
        move(file, target)

    monkeypatch.setattr(displaced, "_move_file", failing)
    job("resolve", other, "-o", out, status=2)
    job("resolve", other, "-o", out)
    assert "4 of 4 shards are done" in job("resolve", corpus, "-o", out)
    assert rows(out / "candidates") == rows(mined / "candidates")


def test_damaged_rows_are_not_restored_and_a_trial_restores_none(job, corpus, other, out, mined):
    for source in (corpus, other):
        job("resolve", source, "-o", out)
    job("resolve", corpus, "-o", out, "--force", "--limit", 1)
    assert len(rows(out / "documents")) == 1
    next(out.glob("_state/resolve/displaced/*/sluices/*")).write_bytes(b"PAR1")
    assert "3 of 4 shards are done" in job("resolve", corpus, "-o", out)
    assert rows(out / "sluices") == rows(mined / "sluices")


def test_tables_that_were_copied_without_their_state_are_kept_too(job, other, out, mined):
    shutil.copytree(mined, out, ignore=shutil.ignore_patterns("_state"))
    job("resolve", other, "-o", out)
    assert set_aside(out) == rows(mined / "sluices")


@pytest.mark.parametrize(("name", "table", "size"), [("resolve", "candidates", 0), ("pmi", "_state/pmi/counts", 90)])
def test_an_emptied_or_truncated_part_is_done_again(job, corpus, out, name, table, size):
    job(name, corpus, "-o", out)
    before = tables(out)
    os.truncate(min((out / table).iterdir()), size)
    assert "3 done, 0 failed, 1 left" in job("status", out)
    assert "3 of 4 shards are done" in job(name, corpus, "-o", out)
    assert tables(out) == before


@pytest.mark.parametrize("content", ["", "[]", "{}", "null", '{"counts": 3}', '["host", "pid"]', '["", 1e400]', "\0\0"])
def test_damaged_state_costs_only_its_own_shard(job, corpus, out, content):
    job("pmi", corpus, "-o", out)
    before, state = tables(out), out / "_state" / "pmi"
    for file in (state / "leases" / "old.json", min((state / "markers").iterdir())):
        file.write_text(content)
    assert "3 done, 0 failed, 1 left; stopped" in job("status", out)
    (state / "plan.json").write_text(content)
    (out / "pmi.json").write_text("")  # as after a power cut
    assert "3 of 4 shards are done" in job("pmi", corpus, "-o", out)
    assert tables(out) == before


def test_other_code_does_every_shard_again(job, corpus, out, tmp_path, monkeypatch):
    job("pmi", corpus, "-o", out)
    for package in ("miner", "udfs"):
        shutil.copytree(shipping.ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("*.safetensors"))
    monkeypatch.setattr(shipping, "ROOT", tmp_path)
    for file, resumed in (("miner/study/page.py", 4), ("miner/detection/classify.py", 0)):
        with open(tmp_path / file, "a") as source:
            source.write("CHANGED = True\n")
        job("pmi", corpus, "-o", out)
        assert counts(out, "pmi")["resumed"] == resumed


def ids(job, out, *arguments):
    """Each sluice's id with its document's, after a run."""
    job("resolve", *arguments, "-o", out)
    found = rows(out / "sluices", "sluice_id", "doc_id")
    assert len(dict(found)) == len(found)
    return set(found)


@pytest.mark.parametrize("pattern", ["", "*/*.xml", "**/*.xml"])
def test_a_file_of_the_same_name_changes_no_id(job, tmp_path, out, pattern):
    write(tmp_path / "in" / "b" / "x.xml")
    before = ids(job, out, tmp_path / "in" / pattern)
    write(tmp_path / "in" / "c" / "x.xml", STORY.replace("story", "later"))
    assert before < ids(job, tmp_path / "fresh", tmp_path / "in" / pattern)
    write(tmp_path / "in" / "a" / "x.xml", STORY.replace("story", "sooner"))
    after = ids(job, out, tmp_path / "in" / pattern)
    assert before < after and counts(out)["resumed"] == 1
    (tmp_path / "in").rename(tmp_path / "moved")
    assert ids(job, out, tmp_path / "moved" / pattern, "--force") == after


def test_nor_does_a_slip_or_another_way_to_give_the_same_files(job, tmp_path, out):
    first, second = write(tmp_path / "in" / "b" / "x.xml"), write(tmp_path / "in" / "a" / "x.xml")
    write(second, STORY.replace("story", "other"))
    before = ids(job, out, first)
    ids(job, out, second)
    assert before < ids(job, out, second, first) == ids(job, out, tmp_path / "in")
    assert rows(out / "documents", "shard") == [("a/x.xml",), ("x.xml",)]


def test_ids_that_stand_for_two_sluices_are_warned_of(job, corpus, out):
    job("parse", corpus, "-o", corpus / "store")
    assert "stand for two" not in job("resolve", corpus / "*", "-o", out)
    file = next(file for file in corpus.glob("*.gz") if b"janitor" in gzip.decompress(file.read_bytes()))
    file.write_bytes(gzip.compress(gzip.decompress(file.read_bytes()).replace(b"janitor", b"steward")))
    assert "1 sluice ids stand for two" in job("resolve", corpus / "*", "-o", out)


@pytest.mark.parametrize("package", ["spacy", "en_core_web_sm"])
def test_an_upgraded_parser_does_its_shards_again(job, tmp_path, out, monkeypatch, spacy_parser, package):
    write(tmp_path / "in" / "a.txt", "It broke. Why?")
    job("mine", tmp_path / "in", "-o", out, "--model", "fast")
    installed = metadata.version
    assert json.loads((out / "mine.json").read_text())["versions"][package] == installed(package)
    monkeypatch.setattr(metadata, "version", lambda name: "9.9" if name == package else installed(name))
    write(tmp_path / "in" / "b.txt", "It fell. Why?")
    assert "have been moved to" in job("mine", tmp_path / "in", "-o", out, "--model", "fast")
    record = json.loads((out / "mine.json").read_text())
    assert (record["counts"]["resumed"], record["counts"]["sluices"], record["versions"][package]) == (0, 2, "9.9")


@pytest.mark.parametrize(("name", "status"), [("run.log", 0), ("arriving.txt", 1)])
def test_a_file_that_was_empty_and_fills_during_the_run(job, corpus, out, monkeypatch, name, status):
    file, run_tasks = write(corpus / name, ""), jobs.runtime.run.run_tasks
    monkeypatch.setattr(jobs.runtime.run, "run_tasks", lambda *given: (run_tasks(*given), write(file, "It broke."))[0])
    job("pmi", corpus, "-o", out, status=status)


@pytest.mark.parametrize("moment", ["before its task", "after its task"])
def test_a_file_that_grows_during_the_run(job, tmp_path, out, monkeypatch, moment):
    growing, _ = write(tmp_path / "in" / "a.xml"), write(tmp_path / "in" / "b.xml")
    run_tasks = jobs.runtime.run.run_tasks

    def disturbed(*arguments):
        if moment == "before its task":
            write(growing, STORY * 2)
        receipts = run_tasks(*arguments)
        write(growing, STORY * 2)
        return receipts

    with monkeypatch.context() as patch:
        patch.setattr(jobs.runtime.run, "run_tasks", disturbed)
        assert "Error: a.xml changed during the run" in job("resolve", tmp_path / "in", "-o", out, status=1)
    assert json.loads((out / "resolve.json").read_text())["complete"] is False
    assert rows(out / "problems", "shard") == [("a.xml",)]
    assert "1 done, 1 failed" in job("status", out)
    job("resolve", tmp_path / "in", "-o", out)
    assert (counts(out)["documents"], counts(out)["resumed"], rows(out / "problems")) == (3, 1, [])
