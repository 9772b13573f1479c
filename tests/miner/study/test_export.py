import json
import re
from collections import Counter

import pyarrow.parquet as pq
import pytest

from miner.io.locations import Location
from miner.study.export import write_csv
from miner.syntax.spelling import detokenize
from miner.training.labels.files import read_labels
from tests.helpers import read_sheet, rows


@pytest.fixture
def exported(cli, mined, tmp_path):
    def export(*options):
        cli("export", mined, "--to", "jsonl", "--output", tmp_path / "x.jsonl", *options)
        return list(map(json.loads, (tmp_path / "x.jsonl").read_text().splitlines()))

    return export


def test_filters(exported):
    assert len(exported()) == 17
    assert [row["remnant"] for row in exported("--kind", "root", "--source", "APW,afp")] == ["With whom"]
    assert {row["date"][:4] for row in exported("--year", 2001, "--year", 2004)} == {"2001", "2004"}
    assert [row["governor"] for row in exported("--search", "COULDN'T figure", "--wh-type", "why")] == ["figure out"]
    assert len(exported("--min-confidence", 0.8)) + len(exported("--max-confidence", 0.8)) == 17


def test_samples_are_seeded_and_stratified(exported):
    assert exported("--sample", 5) == exported("--sample", 5) != exported("--sample", 5, "--seed", 1)
    assert set(Counter(row["source"] for row in exported("--sample", 8, "--stratify", "source")).values()) == {2}


def test_a_stratified_sample_says_what_it_stands_for(cli, study, tmp_path):
    cli("export", study, "--to", "csv", "-o", tmp_path / "x.csv", "--sample", 8, "--stratify", "Genre,kind", "--brief")
    sheet = read_sheet(tmp_path / "x.csv")
    pairs = (f"genre: {dict(meta)['genre']}, kind: {kind}" for meta, kind in rows(study / "sluices", "meta", "kind"))
    assert {row["stratum"]: int(row["stratum_size"]) for row in sheet} == Counter(pairs)
    assert list(Counter(row["stratum"] for row in sheet).values()) == [2] * 4
    assert list(sheet[0])[:3] == ["sluice_id", "is_sluice", "passage"] and {row["is_sluice"] for row in sheet} == {""}


def test_text_stays_text_in_a_spreadsheet(mined, tmp_path):
    risky = ["=1+1", "- Why ?", " +x", "@a", "\tb", "0001", "3/4", "1e5", "March 5", "TRUE", "'s"]
    safe = ['café, "so"\nthen', "May", "5 ships left", "may rise"]
    sluices = pq.read_table(mined / "sluices")[:15].drop_columns("question")
    write_csv(
        sluices.append_column("question", [risky + safe]),
        Location.of(tmp_path / "x.csv"),
        ";",
    )
    assert (tmp_path / "x.csv").read_bytes().startswith(b"\xef\xbb\xbfsluice_id;doc_id;")
    assert [row["question"] for row in read_sheet(tmp_path / "x.csv", ";")] == [f"'{text}" for text in risky] + safe


def test_an_empty_selection_still_has_a_header(cli, mined, tmp_path):
    assert "Wrote 0" in cli("export", mined, "--to", "csv", "-o", tmp_path / "x.csv", "--year", 1066)
    assert (tmp_path / "x.csv").read_text("utf-8-sig").startswith("sluice_id,doc_id")


def test_a_reviewers_note_is_never_the_month(cli, mined, tmp_path):
    cli("export", mined, "--to", "brat", "--output", tmp_path, "--source", "afp")
    overwritten, marked_again = sorted(tmp_path.glob("*.ann"))[:2]
    note = "#1\tAnnotatorNotes T1\t2024-05-06 checked\n"
    overwritten.write_text(re.sub("#1.*\n", note, overwritten.read_text()))
    marked_again.write_text(re.sub("[A#]1\t.*\n", "", marked_again.read_text()) + note)
    assert [read_labels([str(file)]).records[0].month for file in (overwritten, marked_again)] == ["200103", None]


def test_brat_there_and_back(cli, mined, tmp_path, spacy_parser):
    folder = tmp_path / "brat"
    cli("export", mined, "--to", "brat", "--output", folder)
    records = {record.id: record for record in read_labels([str(folder)]).records}
    for sluice_id, remnant, words in rows(mined / "sluices", "sluice_id", "remnant", "antecedent_text"):
        record = records[sluice_id]
        texts = [record.sentences[n][start:end] for n, start, end in (record.remnant, *record.gold)]
        assert (" ".join(texts[0]), " … ".join(map(detokenize, texts[1:]))) == (remnant, words)

    corrected, rejected, edited = sorted(folder.glob("*.ann"))[:3]
    first, second, third = corrected.with_suffix(".txt").read_text().split()[:3]
    gap = len(f"{first} {second} ")
    pieces = f"0 {len(first)};{gap} {gap + len(third)}\t{first} {third}"
    corrected.write_text(corrected.read_text().splitlines()[0] + f"\r\nT9\tAntecedent {pieces}\r\n")
    rejected.write_text("")
    corrected.with_suffix(".txt").write_text(corrected.with_suffix(".txt").read_text() + "  \n\n")
    assert read_labels([str(corrected)]).records[0].sentences == records[corrected.stem].sentences
    output = cli("train", folder, "--model", "maxent", "--output", tmp_path / "m.json")
    assert "16 records; 1 with a discontinuous antecedent; 1 more left out" in output
    assert "all             16" in cli("evaluate", folder, "--model", tmp_path / "m.json")

    assert "not this command's own untouched output" in cli(
        "export", mined, "--to", "brat", "--output", folder, status=2
    )
    edited.with_suffix(".txt").write_text("Oh, " + edited.with_suffix(".txt").read_text())
    assert f"{edited.name}, line 1, does not match" in cli("evaluate", folder, "--model", "clst", status=2)
