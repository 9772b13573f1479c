"""What the first release offered and stored still works."""

import json
import shutil
from pathlib import Path

import pytest

import miner
from miner.labels.files import read_labels
from tests.helpers import rows
from tests.release.surface import surface
from tests.sample import SAMPLE

RELEASE = Path(__file__).parent / "cd614bf"
CHOICES = json.loads((RELEASE / "choices.json").read_text())
PLACE = ("sluice_id", "doc_id", "shard", "sentence", "remnant")


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(RELEASE / "run", tmp_path / "run")


def test_every_command_option_column_and_name_is_still_there(cli, run, tmp_path):
    """Some options that took one of a list now take any value, so those of the list are tried."""
    for line in set((RELEASE / "surface.txt").read_text().splitlines()) - set(surface()):
        assert line.startswith(("command export --stratify ", "command export --wh-type ", "command export --kind "))
        cli("export", run, "--to", "jsonl", "-o", tmp_path / "x", "--sample", 1, *line.split(maxsplit=3)[2:])


def test_a_run_folder_can_be_studied(cli, run, tmp_path):
    assert cli("rates", run, "--by", "year", "--to", "csv").splitlines()[-1].startswith("2004,3,")
    assert "too old to have `construction`" in cli("rates", run, "--by", "construction", status=2)
    assert "run `mine`" in cli("rates", run, "--against-overt", status=2)
    cli("export", run, "--to", "latex", "-o", tmp_path / "x.tex")
    assert r"couldn't figure out \remnant{why}." in (tmp_path / "x.tex").read_text()
    cli("export", run, "--to", "csv", "-o", tmp_path / "x.csv")
    (tmp_path / "x.csv").write_bytes((tmp_path / "x.csv").read_bytes().replace(b",\r\n", b",yes\r\n"))
    assert "100.0% of 17 hits" in cli("review", run, tmp_path / "x.csv", "--labels", tmp_path / "x.jsonl")
    assert len(miner.open_run(run)["sluices"]) == len(read_labels([str(tmp_path / "x.jsonl")]).records) == 17


def test_a_run_folder_opens_as_it_is(job, run, tmp_path):
    def files():
        return {file: file.read_bytes() for file in run.rglob("*") if file.is_file()}

    before = files()
    assert job("status", run).splitlines() == [f"{n}: 4 done, 0 failed, 0 left; finished" for n in ("pmi", "resolve")]
    job("export", run, "--to", "jsonl", "-o", tmp_path / "x.jsonl")
    exported = [json.loads(line) for line in (tmp_path / "x.jsonl").read_text().splitlines()]
    assert sorted((row["sluice_id"], row["question"]) for row in exported) == rows(
        run / "sluices", "sluice_id", "question"
    )
    job("report", run, "-o", tmp_path / "x.html")
    assert '"total":17,"tokens":317,"finished":true' in (tmp_path / "x.html").read_text()
    assert "17 sluices" in job("resolve", SAMPLE, "-o", tmp_path / "out", "--pmi", run)
    assert files() == before


def test_running_again_in_it_mixes_no_rows_and_loses_none(job, run, mined):
    assert "Another version of sluice-miner" in job("resolve", SAMPLE, "-o", run)
    assert json.loads((run / "resolve.json").read_text())["counts"]["resumed"] == 0
    assert rows(run / "sluices") == rows(mined / "sluices")
    aside = [row for table in run.glob("_state/resolve/displaced/*/sluices") for row in rows(table)]
    assert sorted(aside, key=repr) == rows(RELEASE / "run" / "sluices")


def test_files_keep_the_ids_that_it_gave_them(job, run, tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "corpus" / "data")
    job("resolve", tmp_path / "corpus", "-o", tmp_path / "fresh")
    job("resolve", tmp_path / "corpus", "-o", run)
    released = rows(RELEASE / "run" / "sluices", *PLACE)
    assert rows(run / "sluices", *PLACE) == rows(tmp_path / "fresh" / "sluices", *PLACE) == released
    shutil.copytree(SAMPLE, tmp_path / "corpus" / "copy")
    job("resolve", tmp_path / "corpus", "-o", run)
    assert set(released) < set(rows(run / "sluices", *PLACE))
    assert json.loads((run / "resolve.json").read_text())["counts"]["resumed"] == 4


def test_the_same_corpus_gets_the_same_ids(mined):
    assert rows(mined / "sluices", *PLACE) == rows(RELEASE / "run" / "sluices", *PLACE)


def test_a_parsed_store_is_mined(job, tmp_path):
    for name in ("pmi", "resolve"):
        job(name, RELEASE / "store", "-o", tmp_path)
    assert rows(tmp_path / "sluices", *PLACE) == rows(RELEASE / "run" / "sluices", *PLACE)
    assert rows(tmp_path / "pmi") == rows(RELEASE / "run" / "pmi")


def test_a_brat_export_is_read_and_trained_on(cli, tmp_path, spacy_parser):
    records = {record.id: record for record in read_labels([str(RELEASE / "brat")]).records}
    for row in rows(RELEASE / "run" / "sluices"):
        record = records[row["sluice_id"]]
        texts = [" ".join(record.sentences[n][start:end]) for n, start, end in (record.remnant, *record.gold)]
        assert (texts, record.month) == ([row["remnant"], row["antecedent"]], f"{row['date']:%Y%m}")
    assert "on 17 records" in cli("train", RELEASE / "brat", "--model", "maxent", "-o", tmp_path / "model.json")


def with_its_needs(name):
    is_tagger = Path(name).stem in ("lstm", "cascade", "stack")
    return pytest.param(name, marks=[pytest.mark.extended] if is_tagger else [])


@pytest.mark.parametrize("name", [with_its_needs(name) for name in CHOICES])
def test_a_model_chooses_as_it_did(job, tmp_path, name):
    job("resolve", SAMPLE, "-o", tmp_path, "--model", RELEASE / "models" / name)
    chosen = rows(tmp_path / "sluices", "sluice_id", "antecedent", "confidence")
    assert {sluice_id: [text, pytest.approx(chance, abs=0.01)] for sluice_id, text, chance in chosen} == CHOICES[name]
