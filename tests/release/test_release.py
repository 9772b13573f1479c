"""What the releases offered and stored still works."""

import json
import shutil
from pathlib import Path

import pytest

import miner
from miner.training.labels.files import read_labels
from tests.helpers import rows
from tests.release.surface import surface
from tests.sample import SAMPLE, TUTORIAL

RELEASE = Path(__file__).parent / "cd614bf"
SECOND = Path(__file__).parent / "73f4128"
MODELS = {
    release / "models" / name: choices
    for release in (RELEASE, SECOND)
    for name, choices in json.loads((release / "choices.json").read_text()).items()
}
PLACE = ("sluice_id", "doc_id", "shard", "sentence", "remnant")


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(RELEASE / "run", tmp_path / "run")


def test_every_command_option_column_and_name_is_still_there(cli, run, tmp_path):
    """Some options that took one of a list now take any value, so those of the list are tried."""
    for line in set((RELEASE / "surface.txt").read_text().splitlines()) - set(surface()):
        assert line.startswith(("command export --stratify ", "command export --wh-type ", "command export --kind "))
        cli("export", run, "--to", "jsonl", "-o", tmp_path / "x", "--sample", 1, *line.split(maxsplit=3)[2:])


def test_all_that_the_second_release_offered_is_still_there():
    made_optional = {line.replace("[", "").replace("]", "") for line in surface()}
    assert set((SECOND / "surface.txt").read_text().splitlines()) - {*surface(), *made_optional} == set()


def test_the_version_has_moved_and_has_its_notes():
    released = json.loads((SECOND / "run" / "mine.json").read_text())["versions"]["sluice-miner"]
    assert miner.__version__ != released
    assert f"\n## {miner.__version__}\n" in (RELEASE.parents[2] / "CHANGELOG.md").read_text()


def test_a_mined_folder_gives_the_rates_that_it_gave(cli, tmp_path):
    printed = cli("rates", SECOND / "run", "--by", "genre", "--preposition", "swiped")
    assert "Its tokens stand in for words" in printed
    assert "talk 4 252 15,873.0 3,938.7 42,241.2 252" in " ".join(printed.split())
    assert "Tenor,0,15," in cli("rates", SECOND / "run", "--by", "speaker", "--to", "csv")
    assert "know,2,1," in cli(
        "rates", SECOND / "run", "--against-overt", "--by", "governor", "--wh-type", "why", "--to", "csv"
    )
    cli("report", SECOND / "run", "-o", tmp_path / "x.html")
    assert len(miner.open_run(SECOND / "run")["sluices"]) == 29


def test_a_filled_in_sheet_gives_the_same_review_there_and_in_a_new_run(cli, study, tmp_path):
    for folder in (SECOND / "run", study):
        review = json.loads(cli("review", folder, SECOND / "sheet.csv", "--to", "json"))
        assert review.items() >= json.loads((SECOND / "review.json").read_text()).items()
    cli("review", SECOND / "run", SECOND / "sheet.csv", "--labels", tmp_path / "x.jsonl")
    assert (tmp_path / "x.jsonl").read_text() == (SECOND / "labels.jsonl").read_text()
    assert [len(read_labels([str(SECOND / name)]).records) for name in ("labels.jsonl", "brat")] == [19, 12]


def test_mining_again_in_a_mined_folder_and_from_a_store_keeps_the_ids(job, spacy_parser, tmp_path):
    run = shutil.copytree(SECOND / "run", tmp_path / "run")
    job("mine", SAMPLE, TUTORIAL / "talk.csv", "-o", run, "--group-field", "conversation")
    job("mine", SECOND / "store", "-o", tmp_path / "out")
    assert (
        rows(run / "sluices", *PLACE)
        == rows(tmp_path / "out" / "sluices", *PLACE)
        == rows(SECOND / "run" / "sluices", *PLACE)
    )
    sizes = "doc_id", "words", "fingerprint"
    assert rows(run / "documents", *sizes) == rows(tmp_path / "out" / "documents", *sizes)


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
    assert '"total":17,"words":317,"finished":true,"unit":"tokens"' in (tmp_path / "x.html").read_text()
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


def with_its_needs(model):
    marks = [pytest.mark.extended] if model.stem in ("lstm", "cascade", "stack") else []
    return pytest.param(model, marks=marks, id=f"{model.parents[1].name}-{model.stem}")


@pytest.mark.parametrize("model", list(map(with_its_needs, MODELS)))
def test_a_model_chooses_as_it_did(job, tmp_path, model):
    """Its confidence may move a little, since the spans that it is offered are today's."""
    job("resolve", SAMPLE, "-o", tmp_path, "--model", model)
    chosen = rows(tmp_path / "sluices", "sluice_id", "antecedent", "confidence")
    assert {sluice_id: [text, pytest.approx(p, abs=0.02)] for sluice_id, text, p in chosen} == MODELS[model]
