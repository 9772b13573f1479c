"""`mine` gives the tables of `pmi` and `resolve --pmi` in one reading, and scores again in none."""

import json
import os
import shutil

import pyarrow.parquet as pq
import pytest

import jobs.runtime.pipeline
import jobs.runtime.run
from jobs.runtime import sharding
from miner.antecedents.pmi import PmiTable
from miner.io.locations import Location, without_keys
from miner.syntax.spelling import detokenize
from tests import sample
from tests.helpers import counts, rows
from tests.miner.formats.test_conllu import CONLLU
from tests.release.test_release import RELEASE
from tests.sample import SAMPLE

TABLES = ("pmi", "sluices", "candidates", "lookalikes", "documents", "repeats", "problems")


def tables(out):
    return {table: rows(out / table) for table in TABLES}


def settings(out):
    return json.loads((out / "mine.json").read_text())["settings"]


def by_two_jobs(job, corpus, out, counting=(), scoring=()):
    job("pmi", corpus, "-o", out, *counting)
    job("resolve", corpus, "-o", out, "--pmi", out, *scoring)
    return tables(out) | {"problems": [row for row in rows(out / "problems") if row["job"] == "resolve"]}


def spoil(corpus):
    """Each file keeps its size and time, but is no corpus any more."""
    for file in corpus.iterdir():
        before = file.stat()
        file.write_bytes(b" " * before.st_size)
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.fixture
def mixed(corpus, spacy_parser):
    """Every kind of batch, and some damage."""
    trees = sample.all_trees()
    sentences = [detokenize([word.text for word in sample.words(tree)]) for tree in trees]
    (corpus / "x.txt").write_text(" ".join(sentences) + " Nobody knows why" + " very" * 400 + "? Why?")
    (corpus / "x.jsonl").write_text(json.dumps({"sentences": [["It", "broke", "."], ["Why", "?"]]}) + "\n{")
    (corpus / "x.ptb").write_text("\n".join([trees[0][:-1], *trees]))
    (corpus / "x.conllu").write_text(CONLLU)
    (corpus / "x.xml").write_text(sample.document_xml("cut", trees[:4]).replace("</DOC>", ""))
    shutil.copy(min((RELEASE / "store" / "parsed").iterdir()), corpus / "x.parquet")
    return corpus


def test_its_tables_are_those_of_the_two_jobs(job, mixed, out, tmp_path):
    assert "mine: " in job("mine", mixed, "-o", out)
    expected = by_two_jobs(job, mixed, tmp_path / "two")
    assert tables(out) == expected and all(expected.values())
    assert len(set(rows(out / "problems", "shard", "detail"))) == len(rows(out / "problems")) == counts(out)["problems"]
    both = counts(tmp_path / "two", "pmi") | counts(tmp_path / "two")
    assert counts(out, "mine") == both | {"windows": counts(out, "mine")["windows"]}


@pytest.mark.parametrize(
    ("counting", "scoring"),
    [
        ((), ("--model", "hillclimb")),
        (("--min-count", 2), ("--model", "fast", "--min-probability", 0)),
    ],
)
def test_scoring_again_reads_no_file_and_needs_no_force(job, mixed, out, tmp_path, counting, scoring):
    job("mine", mixed, "-o", out, "--model", "fast", "--min-probability", 0.9)
    before, expected = tables(out), by_two_jobs(job, mixed, tmp_path / "two", counting, scoring)
    spoil(mixed)
    job("mine", mixed, "-o", out, *counting, *scoring)
    assert tables(out) == expected != before
    assert counts(out, "mine")["resumed"] == counts(out, "mine")["shards"]
    assert "set aside" not in job("status", out)


def test_a_file_in_ranges_is_not_opened_again_either(job, tmp_path, out, monkeypatch):
    monkeypatch.setattr(sharding, "RANGE_BYTES", 1 << 20)
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "x.conllu").write_text(f"{CONLLU}# {'.' * (3 << 20)}\n" * 3)
    job("mine", tmp_path / "in", "-o", out, "--model", "fast")
    spoil(tmp_path / "in")
    monkeypatch.setattr(sharding, "format_of", None)
    job("mine", tmp_path / "in", "-o", out, "--model", "hillclimb")
    assert counts(out, "mine")["resumed"] > 1 and counts(out, "mine")["sluices"] == 3


def test_the_record_says_which_pmi_was_used(job, corpus, out, tmp_path, monkeypatch):
    def associations():
        return {value for (value,) in rows(out / "candidates", "wh_predicate")}

    job("mine", corpus, "-o", out, "--model", "fast")
    assert settings(out)["pmi"] == f"the 9 phrases of {out}, backed by the bundled counts"
    assert len(associations()) > 9 and len(rows(out / "pmi")) == 9
    monkeypatch.setattr(jobs.runtime.pipeline, "FEW_PHRASES", 9)
    job("mine", corpus, "-o", out, "--model", "fast")
    assert settings(out)["pmi"] == f"the 9 phrases of {out}" and len(associations()) < 9
    pq.write_table(PmiTable.from_counts({"how much": {"rise": 1}, "why": {"go": 1}}).rows, tmp_path / "given")
    job("mine", corpus, "-o", out, "--model", "fast", "--pmi", tmp_path / "given")
    assert (settings(out)["pmi"], associations()) == (f"the 2 phrases of {tmp_path / 'given'}", {0, 1})


def test_backing_adds_the_counts():
    ours, theirs = (PmiTable.from_counts({"why": counts}) for counts in ({"go": 1}, {"go": 2, "rise": 4}))
    assert (ours + theirs).counts() == {"why": {"go": 3, "rise": 4}}


@pytest.mark.parametrize("option", [("--radius", 1), ("--exclude-source", "nyt"), ("--count-repeats-once",)])
def test_what_would_need_another_scan_is_refused(job, corpus, out, option):
    job("mine", corpus, "-o", out, "--model", "fast")
    before = tables(out)
    assert "holds a mine run with other settings" in job("mine", corpus, "-o", out, *option, status=2)
    assert tables(out) == before and (out / "mine.json").exists()


def test_a_stop_between_the_scan_and_the_scores_loses_no_scan(job, corpus, out, tmp_path, monkeypatch):
    run_tasks = jobs.runtime.run.run_tasks

    def failing(session, task, shards):
        if task.folder.job == "resolve":
            raise OSError("the disk has gone")
        return run_tasks(session, task, shards)

    expected = by_two_jobs(job, corpus, tmp_path / "two")
    with monkeypatch.context() as patch:
        patch.setattr(jobs.runtime.run, "run_tasks", failing)
        job("mine", corpus, "-o", out, status=1)
    assert "mine: 4 done, 0 failed, 0 left; stopped" in job("status", out)
    os.truncate(min((out / "_state" / "pmi" / "windows").iterdir()), 90)
    job("mine", corpus, "-o", out)
    assert (tables(out), counts(out, "mine")["resumed"]) == (expected, 3)
    assert "mine: 4 done, 0 failed, 0 left; finished" in job("status", out)


def test_a_later_resolve_does_not_make_mine_look_stopped(job, corpus, out):
    job("mine", corpus, "-o", out, "--model", "fast")
    job("resolve", corpus, "-o", out, "--model", "fast", "--pmi", out)
    assert [line.split("; ")[-1] for line in job("status", out).splitlines() if line[0] != " "] == ["finished"] * 2


def test_an_added_file_is_the_only_one_read_and_a_cut_one_is_tried_again(job, corpus, out, tmp_path):
    job("mine", corpus, "-o", out)
    whole = (corpus / "afp_eng_200103.xml.gz").read_bytes()
    (corpus / "added.xml.gz").write_bytes(whole[:-300])
    assert "added.xml.gz cannot be read past byte" in job("mine", corpus, "-o", out, status=1)
    assert json.loads((out / "mine.json").read_text())["complete"] is False
    (corpus / "added.xml.gz").write_bytes(whole)
    job("mine", corpus, "-o", out)
    assert (tables(out), counts(out, "mine")["resumed"]) == (by_two_jobs(job, corpus, tmp_path / "two"), 4)


def test_no_order_of_commands_counts_a_sluice_twice(job, tmp_path):
    out = shutil.copytree(RELEASE / "run", tmp_path / "run")
    ids = rows(out / "sluices", "sluice_id")
    for command in ("mine", "pmi", "resolve", "mine"):
        job(command, SAMPLE, "-o", out)
        assert (rows(out / "sluices", "sluice_id"), len(rows(out / "documents"))) == (ids, 9)
        assert (out / "mine.json").exists() == (command == "mine")
    assert PmiTable.read(Location.of(out)).phrases == 9


def test_a_trial_and_an_output_among_the_inputs(job, corpus):
    assert "mine trial: 2 documents" in job("mine", corpus, "-o", corpus, "--limit", 2)
    for _ in range(2):
        job("mine", corpus, "-o", corpus, "--strict")
    assert (counts(corpus, "mine")["documents"], counts(corpus, "mine")["resumed"]) == (9, 4)


@pytest.mark.parametrize("table", ["", "pmi", "pmi/pmi-all.parquet"])
def test_the_table_that_it_is_given_is_not_counted_over(job, corpus, out, table):
    job("pmi", corpus, "-o", out)
    before = rows(out / "pmi")
    assert "would replace the PMI table" in job(
        "mine", min(corpus.iterdir()), "-o", out, "--pmi", out / table, status=2
    )
    assert rows(out / "pmi") == before


def test_make_keeps_a_table_that_was_counted_beforehand(tmp_path):
    def command(pmi):
        return jobs.runtime.pipeline.command_with_pmi(Location.of(pmi), Location.of(tmp_path))

    (tmp_path / "link").symlink_to(tmp_path)
    assert [command(tmp_path / name) for name in ("", "pmi", "link", "other")] == [*["resolve"] * 3, "mine"]
    (tmp_path / "pmi.json").touch()
    assert command(tmp_path / "other") == "resolve"
    (tmp_path / "mine.json").touch()
    assert command(tmp_path / "other") == "mine"


def test_a_failed_scan_fails_the_run_though_its_scores_are_there(job, corpus, out, mined):
    job("resolve", corpus, "-o", out, "--pmi", mined)
    file = min(corpus.iterdir())
    before = file.stat()
    file.write_bytes(file.read_bytes()[:20].ljust(before.st_size, b"\xff"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert f"Error: {file.name}" in job("mine", corpus, "-o", out, "--pmi", mined, status=1)


def test_a_forced_run_that_stops_leaves_no_old_scores(job, corpus, out, monkeypatch):
    def failing(*_):
        raise OSError("the disk has gone")

    job("mine", corpus, "-o", out, "--model", "fast")
    with monkeypatch.context() as patch:
        patch.setattr(jobs.runtime.run, "run_tasks", failing)
        job("mine", corpus, "-o", out, "--model", "fast", "--force", status=1)
    job("mine", corpus, "-o", out, "--model", "fast")
    assert (counts(out)["resumed"], counts(out)["sluices"]) == (0, 17)


def test_a_stopped_scan_leaves_no_figures_to_read(job, corpus, out, tmp_path, monkeypatch):
    def failing(*_):
        raise OSError("killed")

    job("mine", corpus, "-o", out, "--model", "fast")
    finished = (out / "resolve.json").read_bytes()
    (corpus / "more.conllu").write_text(CONLLU)
    monkeypatch.setattr(jobs.runtime.run, "run_tasks", failing)
    job("mine", corpus, "-o", out, "--model", "fast", status=1)
    assert "finished" not in job("status", out)
    for _ in range(2):
        for command, *options in (
            ["rates"],
            ["report", "-o", tmp_path / "x"],
            ["export", "--to", "csv", "-o", tmp_path / "x"],
        ):
            assert "is not finished" in job(command, out, *options, status=2)
        assert "is not finished" in job("resolve", corpus, "-o", tmp_path / "other", "--pmi", out, status=2)
        (out / "resolve.json").write_bytes(finished)  # the second release left it there
    monkeypatch.undo()
    job("resolve", corpus, "-o", out, "--model", "fast")
    assert "per_million" in job("rates", out)


def test_an_unfinished_store_is_not_mined(job, tmp_path):
    (shutil.copytree(RELEASE / "store", tmp_path / "store") / "parse.json").unlink()
    assert "is not finished" in job("mine", tmp_path / "store", "-o", tmp_path / "out", status=2)


@pytest.mark.parametrize("format", ["conllu", "trees", "gigaword", "jsonl", "sgml"])
def test_a_format_under_which_nothing_is_read_fails(job, tmp_path, out, format, spacy_parser):
    (tmp_path / "a.txt").write_text("It broke. Why?\n")
    assert "No text was read" in job("mine", tmp_path / "a.txt", "-o", out, "--format", format, status=1)


def test_the_record_has_the_inputs_and_the_command(job, corpus, out):
    job("mine", corpus, "-o", out, "--model", "fast")
    record = json.loads((out / "mine.json").read_text())
    assert record["command"] == ["sluice-miner", "mine", str(corpus), "-o", str(out), "--model", "fast"]
    assert record["inputs"] == [str(corpus)]


@pytest.mark.parametrize("typed", ["s3://KEY:SE%2FCRET@b/x?region=r", "s3://b/x?access_key=KEY&secret_key=S"])
def test_keys_are_left_out_of_the_command(typed):
    assert (without_keys(typed), without_keys(f"--output={typed}")) == ("s3://b/x", "--output=s3://b/x")


@pytest.mark.parametrize("command", [["mine", SAMPLE, "-o", "x"], ["show", "Why?"], ["rates", "x"]])
def test_nan_is_no_probability(cli, command):
    assert "nan is not a number from 0 to 1" in cli(*command, "--min-probability", "nan", status=2)
