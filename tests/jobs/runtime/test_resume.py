import os
import shutil
import socket
import subprocess
import sys

import pytest

from jobs.runtime import sharding
from jobs.runtime.lease import leased
from miner.errors import MinerError
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.io.locations import Location
from tests import sample
from tests.helpers import counts, rows
from udfs.layout import Folder
from udfs.stages import Scan
from udfs.task import Task


def test_only_new_changed_and_lost_shards_are_done_again(job, corpus, out, tmp_path):
    job("resolve", corpus, "-o", out)
    (corpus / "xin_eng_200411.xml.gz").unlink()
    (corpus / "nyt_eng_200309.xml.gz").write_text(sample.document_xml("changed", sample.stories()[0][2]))
    (corpus / "added.xml").write_text(sample.document_xml("added", sample.stories()[1][2]))
    job("resolve", corpus, "-o", out)
    job("resolve", corpus, "-o", tmp_path / "fresh")
    assert counts(out) == counts(tmp_path / "fresh") | {"resumed": 2}
    max((out / "sluices").iterdir(), key=os.path.getsize).unlink()
    assert "3 of 4 shards are done" in job("resolve", corpus, "-o", out)
    for table in ("sluices", "candidates", "documents", "repeats"):
        assert rows(out / table) == rows(tmp_path / "fresh" / table)


def test_other_settings_are_refused_and_force_deletes_only_ours(job, corpus, out):
    job("resolve", corpus, "-o", out)
    mine = [out / "notes.txt", out / "sluices" / "_resolve-mine.parquet", out / "problems" / ".keep"]
    for file in mine:
        file.write_text("mine")
    before = rows(out / "candidates")
    assert "radius was None and is now 0" in job("resolve", corpus, "-o", out, "--radius", 0, status=2)
    assert rows(out / "candidates") == before
    job("resolve", corpus, "-o", out, "--radius", 0, "--force")
    assert len(rows(out / "candidates")) < len(before)
    assert all(file.exists() for file in mine)


def test_a_cut_off_shard_keeps_its_documents_and_is_tried_again(job, corpus, out):
    file = corpus / "afp_eng_200103.xml.gz"
    whole = file.read_bytes()
    file.write_bytes(whole[:-300])
    assert "afp_eng_200103.xml.gz cannot be read past byte" in job("resolve", corpus, "-o", out, status=1)
    assert counts(out)["documents"] == 8
    assert "resolve: 3 done, 1 failed, 0 left" in job("status", out)
    file.write_bytes(whole)
    job("resolve", corpus, "-o", out)
    assert (counts(out)["documents"], counts(out)["resumed"], rows(out / "problems")) == (9, 3, [])


def test_a_trial_marks_nothing_complete(job, corpus, out):
    job("resolve", corpus, "-o", out, "--limit", 4, "--radius", 1)
    assert len(rows(out / "documents")) == 4
    assert "0 done, 0 failed, 4 left" in job("status", out)
    job("resolve", corpus, "-o", out)
    assert len(rows(out / "documents")) == 9
    assert "holds a real run" in job("resolve", corpus, "-o", out, "--limit", 1, status=2)


def test_a_second_run_is_refused_unless_the_first_has_died(cli, corpus, out):
    folder = Folder(Location.of(out), "pmi")
    with leased(folder):
        assert "Another pmi" in cli("pmi", corpus, "-o", out, "--force", status=2)
    dead = subprocess.Popen([sys.executable, "-c", ""])
    dead.wait()
    (folder.leases / "old.json").write_json([socket.gethostname(), dead.pid])
    with leased(folder) as lease:
        assert [file for file, _ in folder.leases.files()] == [lease]


def test_a_task_whose_run_has_ended_publishes_nothing(corpus, out):
    folder = Folder(Location.of(out), "pmi")
    task = Task(Scan(ReadOptions()), folder, folder.leases / "gone.json", "", {})
    task.prepare()
    with pytest.raises(MinerError, match="no longer holds"):
        task.run(sharding.divide(find_inputs([str(corpus)]), ReadOptions())[0])
    assert (set(folder.parts().values()), folder.read_receipts(), folder.drafts.files()) == ({"schema"}, {}, [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nothing*", "-o", "out"], "No file matches"),
        (["corpus", "-o", "corpus/xin_eng_200411.xml.gz/out"], "Cannot write to"),
        (["corpus", "-o", "out", "--model", "nope"], "no model 'nope'"),
        (["corpus", "-o", "out", "--pmi", "corpus"], "no Parquet table"),
        (["corpus", "-o", "out", "--master", "four"], "no Spark master"),
    ],
)
def test_wrong_calls_start_nothing(cli, corpus, out, monkeypatch, arguments, message):
    monkeypatch.chdir(out.parent)
    assert message in cli("resolve", *arguments, status=2)
    assert not out.exists()


def test_a_failing_output_is_explained(job, corpus, out, monkeypatch):
    prepare = Task.prepare
    monkeypatch.setattr(Task, "prepare", lambda task: (prepare(task), shutil.rmtree(task.folder.drafts.path)))
    output = job("pmi", corpus, "-o", out, status=1)
    assert "The run stopped: Cannot write to" in output and "Traceback" not in output


def test_re_sent_stories(job, tmp_path, out):
    trees = sample.stories()[7][2]  # with "Why?", which a different story has too
    other = [sample.stories()[0][2][0], trees[1]]
    for month, stories in (("01", [trees, other]), ("02", [trees])):
        documents = (sample.document_xml(f"APW_ENG_2000{month}01.{n}", story) for n, story in enumerate(stories))
        (tmp_path / f"{month}.xml").write_text("".join(documents))
    job("resolve", tmp_path / "*.xml", "-o", out)
    month = {sluice_id: date.month for sluice_id, date in rows(out / "sluices", "sluice_id", "date")}
    assert [(month[a], month[b], n) for a, b, n in rows(out / "repeats", "sluice_id", "original_id", "copies")] == [
        (2, 1, 2)
    ] * 3
    for options, expected in (([], 2), (["--count-repeats-once"], 1)):
        job("pmi", tmp_path / "*.xml", "-o", out, "--force", *options)
        assert rows(out / "pmi", "governor", "count") == [("stay", expected)]
