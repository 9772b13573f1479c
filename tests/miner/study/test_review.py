import csv
import json
import random
import subprocess

import pytest
from sklearn.metrics import cohen_kappa_score

import miner
from miner.training.labels.files import read_labels
from tests.helpers import program, read_sheet, rewritten, rows, saved
from tests.sample import SAMPLE, TUTORIAL


@pytest.fixture
def sheet(cli, study, tmp_path):
    cli("export", study, "--to", "csv", "-o", tmp_path / "all.csv")
    return read_sheet(tmp_path / "all.csv")


@pytest.fixture
def review(cli, study):
    return lambda *files: json.loads(cli("review", study, *files, "--to", "json"))


@pytest.mark.parametrize("seed", range(20))
def test_files_as_spreadsheets_save_them(review, sheet, tmp_path, seed):
    rng, truths = random.Random(seed), []
    for name in "ab":
        kept = rng.sample(sheet, 22)
        truths.append({row["sluice_id"]: rng.random() < 0.7 for row in kept[:20]})
        spellings = [["no", "NO", "No ", "n", "FALSE", "0.0"], ["yes", "Yes", "YES", " y", "TRUE", "1"]]
        answers = [rng.choice(spellings[truth]) for truth in truths[-1].values()] + ["", "?"]
        form = {
            "encoding": rng.choice(["utf-8", "utf-8-sig", "cp1252", "utf-16"]),
            "above": rng.choice(["", "My review\r\n\r\n"]),
            "delimiter": rng.choice(",;\t"),
            "lineterminator": rng.choice(["\n", "\r\n"]),
            "quoting": rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
        }
        saved(tmp_path / f"{name}.csv", kept, answers, **form)
    summary, (a, b) = review(tmp_path / "a.csv", tmp_path / "b.csv"), truths
    shared, votes = sorted(set(a) & set(b)), [[truth[hit] for truth in truths if hit in truth] for hit in a | b]
    assert summary["precision"] == pytest.approx(sum(sum(vote) / len(vote) for vote in votes) / len(votes))
    assert summary["precision_low"] < summary["precision"] < summary["precision_high"]
    assert summary["kappa"] == pytest.approx(cohen_kappa_score([a[hit] for hit in shared], [b[hit] for hit in shared]))
    assert [row["sluice_id"] for row in summary["disagreements"]] == [hit for hit in shared if a[hit] != b[hit]]
    assert [(row["blank"], row["unsure"]) for row in summary["reviewers"]] == [(1, 1), (1, 1)]


def test_where_there_is_no_kappa(review, sheet, tmp_path):
    first, second = (saved(tmp_path / name, sheet, ["yes"] * 5) for name in ("a.csv", "b.csv"))
    other = saved(tmp_path / "c.csv", sheet[5:], ["yes", "no"])
    assert [review(*files)["kappa"] for files in ([first], [first, second], [first, other])] == [None] * 3


def test_strata_are_weighted(cli, review, study, tmp_path):
    cli("export", study, "--to", "csv", "-o", tmp_path / "x.csv", "--sample", 10, "--stratify", "genre")
    sheet = read_sheet(tmp_path / "x.csv")
    summary = review(saved(tmp_path / "x.csv", sheet, ["yes" if row["speaker"] else "no" for row in sheet]))
    assert (summary["precision"], summary["weighted"]["precision"]) == (0.5, pytest.approx(12 / 29))
    assert [(row["stratum"], row["precision"]) for row in summary["strata"]] == [("genre: news", 0), ("genre: talk", 1)]
    half = saved(tmp_path / "half.csv", [row for row in sheet if row["speaker"]], ["yes"] * 5)
    assert "hold 12 of the run's 29 hits" in cli("review", study, half)
    for options in (["--stratify", "kind"], ["--stratify", "genre", "--kind", "embedded"]):
        cli("export", study, "--to", "csv", "-o", tmp_path / "y.csv", "--sample", 20, *options)
        other = saved(tmp_path / "z.csv", read_sheet(tmp_path / "y.csv"), ["yes"] * 20)
        assert review(half, other)["weighted"] is None


def test_bad_files_are_explained(cli, study, sheet, tmp_path):
    def refusal(rows, answers=None):
        return cli("review", study, saved(tmp_path / "x.csv", rows, answers), status=2)

    brief = [{"sluice_id": row["sluice_id"]} for row in sheet]
    assert "x.csv, line 3: `is_sluice` is 'yse': write yes" in refusal(brief, ["yes", "yse"])
    assert "line 2: this run has no sluice 's1'" in refusal([{"sluice_id": "s1"}], ["no"])
    assert "line 3 contradicts" in refusal(brief[:1] * 2, ["yes", "no"])
    assert "has no verdicts" in refusal(sheet) and "no header with" in refusal(brief)
    assert "`is_sluice` twice" in refusal([brief[0] | {"Is sluice": "no"}], ["yes"])
    assert "--labels" in cli("train", tmp_path / "x.csv", "--model", "fast", "-o", tmp_path / "m", status=2)


def test_corrections_become_records(cli, study, sheet, tmp_path):
    def records(**changes):
        rows = [row | {"is_sluice": "yes"} | changes.get(row["speaker"], {}) for row in sheet]
        return "review", study, saved(tmp_path / "x.csv", rows, encoding="ascii"), "--labels", tmp_path / "x.jsonl"

    edits = {"Son": "your brother ... on Saturday.", "Mother": "He didn't say", "Trainee": ""}
    cli(*records(Neighbour={"is_sluice": "no"}, **{who: {"antecedent_text": text} for who, text in edits.items()}))
    by_id = {record.id: record for record in read_labels([str(tmp_path / "x.jsonl")]).records}

    def words(column, value):
        (record,) = (by_id[row["sluice_id"]] for row in sheet if row[column] == value)
        return record.is_sluice, [" ".join(record.sentences[n][start:end]) for n, start, end in record.gold]

    assert words("speaker", "Son") == (True, ["Your brother", "on Saturday ."])
    assert words("speaker", "Mother") == (True, ["He did n't say"])
    assert (words("speaker", "Trainee"), words("speaker", "Neighbour")) == ((True, []), (False, []))
    assert words("remnant", "how much") == (True, ["The prize"])
    assert "'he left' is not in its context" in cli(*records(Son={"antecedent_text": "he left"}), status=2)


def test_a_recoded_antecedent_is_not_an_edit(cli, study, sheet, tmp_path):
    folder = rewritten(study, tmp_path / "out", "sluices", lambda old: [r | {"antecedent_text": "Łódź"} for r in old])
    file = saved(tmp_path / "x.csv", [sheet[0] | {"antecedent_text": "Lódz"}], ["yes"], "cp1252")
    assert "Wrote 1 labelled" in cli("review", folder, file, "--labels", tmp_path / "x.jsonl")


def test_verdicts_teach_the_detector(cli, study, sheet, tmp_path):
    answers = ["no" if row["preposition"] == "swiped" else "yes" for row in sheet]
    cli("review", study, saved(tmp_path / "x.csv", sheet, answers), "--labels", tmp_path / "x.jsonl")
    output = cli("train", tmp_path / "x.jsonl", "--model", "fast", "--parser", "spacy", "-o", tmp_path / "m.json")
    assert "4 rejected by reviewers" in output

    def probabilities(model):
        text = "She is going to dance.\n\nWho with?\n\nThe pump broke. Nobody knows why."
        return [hit.probability for hit in miner.resolve(text, model=model, parser="spacy", min_probability=0.01)]

    (swiped_before, plain_before), (swiped, plain) = probabilities("fast"), probabilities(tmp_path / "m.json")
    assert swiped < swiped_before - 0.2 and plain == pytest.approx(plain_before, abs=0.05)


@pytest.mark.extended
@pytest.mark.parametrize("options", ["59,34,1", "44,34,76", "9,34,65535"], ids=["windows-1252", "utf-8", "utf-16"])
def test_there_and_back_through_libreoffice(cli, review, study, sheet, tmp_path, options):
    """Its CSV filter takes the separator, the quote and the encoding as numbers."""

    def convert(file, form, *more):
        command = [program("soffice"), f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless", *more]
        subprocess.run([*command, "--convert-to", form, "--outdir", tmp_path / "calc", file], check=True, timeout=200)

    head, *lines = (tmp_path / "all.csv").read_bytes().strip().split(b"\r\n")
    filled = [line + (b"No" if n < 4 else b"YES") for n, line in enumerate(lines[2:])]
    (tmp_path / "x.csv").write_bytes(b"\r\n".join([head, *sorted(filled)]))
    convert(tmp_path / "x.csv", "xlsx", "--infilter=CSV:44,34,76")
    assert "save it as CSV" in cli("review", study, tmp_path / "calc/x.xlsx", status=2)
    convert(tmp_path / "calc/x.xlsx", f"csv:Text - txt - csv (StarCalc):{options}")
    assert (b"caf\xe9." in (tmp_path / "calc/x.csv").read_bytes()) == (options == "59,34,1")
    assert review(tmp_path / "calc/x.csv")["precision"] == 23 / 27
    for file in ("x.csv", "calc/x.csv"):
        cli("review", study, tmp_path / file, "--labels", tmp_path / f"{file}.jsonl")
    assert (tmp_path / "x.csv.jsonl").read_text() == (tmp_path / "calc/x.csv.jsonl").read_text()


@pytest.fixture(scope="module")
def namesakes(job, spacy_parser, tmp_path_factory):
    """Export a sheet of 2019/a.txt, and mine a new run in which 2018/a.txt has taken its name."""
    folder = tmp_path_factory.mktemp("namesakes")
    for year, noun in [("2019", "pump"), ("2018", "lamp")]:
        (folder / "in" / year).mkdir(parents=True)
        (folder / "in" / year / "a.txt").write_text(f"The {noun} broke. Nobody knows why.")
        job("mine", folder / "in", "-o", folder / year, "--model", "fast")
    job("export", folder / "2019", "--to", "csv", "-o", folder / "x.csv")
    return folder


@pytest.mark.parametrize(
    "columns, message",
    [
        (["passage"], "its text is not that of"),
        (["quote_before", "quote"], "its text is not that of"),
        ([], "could be a sluice of 2019/a.txt or of a.txt"),
    ],
)
def test_a_verdict_never_lands_on_another_sluice(cli, namesakes, tmp_path, columns, message):
    sheet = [{name: row[name] for name in ["sluice_id", *columns]} for row in read_sheet(namesakes / "x.csv")]
    file = saved(tmp_path / "x.csv", sheet, ["no"])
    assert message in cli("review", namesakes / "2018", file, status=2)
    assert "0.0% of 1 hits" in cli("review", namesakes / "2019", file)


@pytest.mark.parametrize("radius", [0, 6])
def test_a_sheet_fits_a_run_with_more_or_less_context(job, sheet, tmp_path, radius):
    options = "--group-field", "conversation", "--model", "fast", "--radius", radius, "--min-probability", 0.01
    job("mine", SAMPLE, TUTORIAL / "talk.csv", "-o", tmp_path / "out", *options)
    ids = {sluice_id for (sluice_id,) in rows(tmp_path / "out" / "sluices", "sluice_id")}
    shared = [row for row in sheet if row["sluice_id"] in ids]
    assert len(shared) > 25
    assert f"of {len(shared)} hits" in job("review", tmp_path / "out", saved(tmp_path / "x.csv", shared, ["yes"] * 29))


def test_labels_are_no_corpus(cli, study, sheet, tmp_path):
    cli("review", study, saved(tmp_path / "x.csv", sheet, ["yes"]), "--labels", tmp_path / "x.jsonl")
    assert "the labels of a review" in cli("mine", tmp_path / "x.jsonl", "-o", tmp_path / "out", status=2)


@pytest.mark.parametrize(
    "cells, status",
    [
        ({"passage": "Lódz left. Nobody knows [why]."}, 0),
        ({"passage": "?ód? left. Nobody knows [why]."}, 0),
        ({"passage": "Zoë left. Nobody knows [why]."}, 2),
        ({"antecedent_text": "left"}, 0),
        ({"antecedent_text": "The mayor quit"}, 2),
    ],
)
def test_a_recoded_passage_fits_and_another_does_not(cli, namesakes, tmp_path, cells, status):
    texts = {"quote_before": "Łódź left.", "context_before": "Łódź left .", "antecedent_pieces": []}
    folder = rewritten(namesakes / "2019", tmp_path / "out", "sluices", lambda table: [r | texts for r in table])
    ((sluice_id,),) = rows(folder / "sluices", "sluice_id")
    cli("review", folder, saved(tmp_path / "x.csv", [{"sluice_id": sluice_id} | cells], ["no"]), status=status)
