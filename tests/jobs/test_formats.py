"""Corpora as linguists have them, through the command line."""

import json
from pathlib import Path

import pytest

from benchmarks.layouts import zipped
from tests.helpers import counts, read_sheet, rows

FORMATS = Path(__file__).parents[1] / "formats"
CASES = [json.loads(line) for line in (FORMATS / "expected.jsonl").read_text().splitlines()]
LAYOUTS = Path(__file__).parents[1] / "layouts"
LAYOUT_CASES = [json.loads(line) for line in (LAYOUTS / "expected.jsonl").read_text().splitlines()]
REFUSED = {"stm/fair.stm": "it is STM", "conll-other/inv_0001.v4_gold_conll": "it is CoNLL-2012"}
COUNTED_FROM_THE_START = ("coca-", "vertical", "tagged", "chat", "subtitles", "gutenberg", "corpus-xml")
FAST = ("--model", "fast")
TALK = """Talk;Speaker;Date;Text
c1;Ann;25/12/1998;Somebody took the ladder.
c1;Bob;25/12/1998;Who?
c2;Cy;01/02/1999;The gym dropped the class. Nobody knows why.
"""

pytestmark = pytest.mark.usefixtures("spacy_parser")


def mined_unless_refused(job, out, path, case):
    """Mine a case without any problem, or check its refusal. Return whether it was mined."""
    if case["file"] in REFUSED:
        assert case["may_refuse"] and REFUSED[case["file"]] in job("mine", path, "-o", out, status=2)
        return False
    job("mine", path, "-o", out, "--strict", *case["options"])
    assert rows(out / "problems") == []
    return True


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_the_expected_sluices(job, out, case):
    path = FORMATS / case["file"]
    if not mined_unless_refused(job, out, path, case):
        return
    expected = [(sluice["remnant"], sluice["antecedent"]) for sluice in case["sluices"]]
    assert rows(out / "sluices", "remnant", "antecedent_text") == sorted(expected, key=repr)
    if case["file"].startswith(COUNTED_FROM_THE_START):
        text = path.read_bytes().decode("utf-8-sig")
        for row in rows(out / "sluices"):
            (piece,), words = row["antecedent_pieces"], row["antecedent_text"].split()
            assert text[row["remnant_char_start"] : row["remnant_char_end"]] == row["remnant"]
            assert text.startswith(words[0], piece["char_start"]) and text.endswith(words[-1], 0, piece["char_end"])


@pytest.mark.parametrize("case", LAYOUT_CASES, ids=lambda case: case["file"])
def test_the_expected_sluices_speakers_and_words(job, out, case):
    path = LAYOUTS / case["file"]
    if not mined_unless_refused(job, out, path, case):
        return
    expected = [tuple(sluice.values()) for sluice in case["sluices"]]
    assert rows(out / "sluices", "remnant", "antecedent_text", "speaker") == sorted(expected, key=repr)
    assert counts(out, "mine")["words"] == pytest.approx(case["words"], abs=1)


def test_no_sluice_or_antecedent_crosses_a_gap(job, out, tmp_path):
    gap = "@ @ @ @ @ @ @ @ @ @"
    lines = [
        f"@@101 The board cancelled the ferry . They {gap} . Nobody knows why .",
        f"@@102 The shop closed . The staff asked him why {gap} and left {gap} why . It rained .",
    ]
    (tmp_path / "x").write_text("\n".join(lines))
    assert "; 3 gaps;" in job("mine", tmp_path / "x", "-o", out)
    assert rows(out / "sluices", "doc_id", "context_before", "antecedent_text") == [("101", "", None)]
    assert rows(out / "lookalikes", "doc_id", "reason") == [("102", "at a gap")] * 2
    assert rows(out / "documents", "doc_id", "tokens", "gaps") == [("101", 9, 1), ("102", 13, 2)]


def test_turns_dates_and_a_side_table(job, out, tmp_path):
    (tmp_path / "talk.csv").write_text(TALK)
    (tmp_path / "sources.txt").write_text("textID\tgenre\tsource\nc1\tchat\tKitchen\nc2\tcall\tGym\n")
    call = (
        "mine",
        tmp_path / "talk.csv",
        tmp_path / "sources.txt",
        "-o",
        out,
        "--group-field",
        "talk",
        "--strict",
        *FAST,
    )
    call += "--metadata", tmp_path / "sources.txt"
    assert "'01/02/1999' in c2: the day or the month may be first. Say which with --date-order" in job(*call)
    assert rows(out / "sluices", "doc_id", "speaker", "source", "meta", "antecedent_text") == [
        ("c1", "Bob", "Kitchen", [("genre", "chat")], "Somebody took the ladder"),
        ("c2", "Cy", "Gym", [("Date", "01/02/1999"), ("genre", "call")], "The gym dropped the class"),
    ]
    job(*call, "--date-order", "day-first", "--force")
    assert [str(date) for (date,) in rows(out / "documents", "date")] == ["1998-12-25", "1999-02-01"]
    assert counts(out, "mine")["problems"] == 0
    (tmp_path / "sources.txt").write_text("textID\tgenre\nc1\tnews\n")
    assert "metadata was" in job(*call, "--date-order", "day-first", status=2)


def test_a_parsed_corpus_and_an_export_keep_it_all(job, out, tmp_path):
    inputs = [FORMATS / name for name in ("chat", "coca-text", "switchboard", "utterance-records")]
    job("mine", *inputs, "-o", out, *FAST)
    job("parse", *inputs, "-o", tmp_path / "store")
    job("mine", tmp_path / "store", "-o", tmp_path / "again", *FAST)
    columns = "sluice_id", "speaker", "meta", "remnant_char_start", "context_before"
    assert rows(tmp_path / "again" / "sluices", *columns) == rows(out / "sluices", *columns)
    assert rows(tmp_path / "again" / "documents", "meta", "gaps") == rows(out / "documents", "meta", "gaps")
    job("export", out, "--to", "jsonl", "-o", tmp_path / "x.jsonl")
    exported = map(json.loads, (tmp_path / "x.jsonl").read_text().splitlines())
    assert [row["meta"]["age"] for row in exported if row["speaker"] == "CHI"] == ["3;02."]


def test_an_unknown_layout_is_listed_and_the_rest_runs(job, out, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.txt").write_text("The pump broke. Nobody knows why.")
    (tmp_path / "in" / "b.txt").write_text("Ann\tIt broke.\nBob\tWhy?\n")
    assert "Warning: b.txt is not mined: it looks like columns" in job("mine", tmp_path / "in", "-o", out, *FAST)
    assert (rows(out / "sluices", "shard"), set(rows(out / "problems", "shard"))) == ([("a.txt",)], {("b.txt",)})


def test_an_archive_without_the_text_field_stops_the_job(cli, out, tmp_path):
    (tmp_path / "x.zip").write_bytes(zipped([("a.csv", b"id,body\n1,It broke.\n")]))
    assert "x.zip/a.csv is not mined" in cli("mine", tmp_path / "x.zip", "-o", out, status=2)


def test_a_reply_has_its_own_thread_for_context_in_every_output(job, out, tmp_path):
    options = "--group-field", "thread"
    job("parse", LAYOUTS / "threads", *options, "-o", tmp_path / "store")
    for corpus, folder in (((LAYOUTS / "threads", *options), out), ((tmp_path / "store",), tmp_path / "again")):
        job("mine", *corpus, "-o", folder, *FAST)
        columns = "context_sentences", "context_speakers", "antecedent_sentence", "antecedent_distance"
        assert rows(folder / "sluices", *columns) == [([0, 1, 3], ["u1", "u2", "u1"], 1, 1)]
    job("export", out, "--to", "csv", "-o", tmp_path / "x.csv")
    assert read_sheet(tmp_path / "x.csv")[0]["passage"] == "u1: Share your news. u2: I sold my car. u1: [Why]?"
    job("export", out, "--to", "brat", "-o", tmp_path / "brat")
    assert "\tI sold my car\n" in next((tmp_path / "brat").glob("s*.ann")).read_text()


def test_what_is_skipped_has_no_words(job, out, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.txt").write_text("ANN: It broke.\nBOB: " + "So, " * 300 + "so.\nANN: Why?\nBOB: Rust.\n")
    (tmp_path / "in" / "b.txt").write_text("it broke and nobody knows why " * 20)
    (tmp_path / "in" / "c.conllu").write_text(
        "1\tRain\t_\t_\tNN\t_\t0\troot\t_\t_\n\n1\tWhy\t_\t_\tWRB\t_\t9\troot\t_\t_\n\n"
    )
    job("mine", tmp_path / "in", "-o", out, *FAST)
    assert rows(out / "documents", "shard", "words", "speaker_words") == [("a.txt", 4, [3, 1]), ("c.conllu", 1, [])]
    assert [reason for _, reason in rows(out / "problems", "shard", "reason")] == [
        "over limit",
        "no sentence ends",
        "damaged document",
    ]
