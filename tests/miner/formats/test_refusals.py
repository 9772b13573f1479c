"""A layout that no reader knows is never read as prose, and prose is never taken for one."""

import pytest

from benchmarks.layouts import zipped
from tests.helpers import said, texts

WORDS = "It broke . Nobody knows why .".split()


@pytest.mark.parametrize(
    ("content", "looks_like"),
    [
        ("1\tIt broke.\n2\tNobody knows why.\n", "columns, but it has no field 'text'"),
        ("id,body\n1,It broke.\n2,Why?\n", "only id, body. Choose one with --text-field"),
        ("L1 +++$+++ u0 +++$+++ It broke.\nL2 +++$+++ u1 +++$+++ Why?\n", "columns"),
        ("".join(f"{word} NN B-NP O\n" for word in WORDS), "--format vertical"),
        ("".join(f"{word}\n" for word in WORDS), "a word on each line"),
        (" ".join(f"{word}|{word}|NN" for word in WORDS), "tagged in another way"),
        (" ".join(f"{word}/NN/{word}" for word in WORDS), "tagged in another way"),
        ("( (S (NP-SBJ Nobody at all)\n (VP knows\n (SBAR why))))\n" * 3, "trees whose words lack tags"),
        ("<?xml version='1.0'?>\n<ANNOTATION_DOCUMENT><TIER>Why?</TIER></ANNOTATION_DOCUMENT>", "--format xml"),
        ("Talk\n<$A> <#> It broke <,>\n<$B> <#> Why\n<$A> <#> No idea\n", "markup of an unknown kind"),
        ("0:01\nit broke\n0:04\nnobody knows why\n", "time stamps"),
        ("[Script Info]\nTitle: x\n", "Convert them to SRT"),
        ("% notes\n\\documentclass{article}\nWhy?", "LaTeX"),
        ('File type = "ooTextFile"\nObject class = "TextGrid"\n', "TextGrid"),
        ("A01 0010 It broke down and\n" * 5, "a code before each line"),
        ("103-1240-0000 IT BROKE\n103-1240-0001 WHY\n", "a code before each line"),
        ("[('It', 'PRP'), ('broke', 'VBD'), ('.', '.')]", "markup of an unknown kind"),
        ("Message-ID: <1@a.example>\nSubject: Why\n\nIt broke.", "e-mail"),
        ("# global.columns = ID FORM NER\n1\tWhy\tO\n", "without HEAD and DEPREL"),
        ("WARC/1.0\nWARC-Type: response\n\n<html>Why?", "Give its WET file"),
        (zipped([("xl/workbook.xml", b"<a/>")]), "Save it as CSV"),
    ],
)
def test_it_is_refused_by_what_it_looks_like(tmp_path, content, looks_like):
    (tmp_path / "x").write_bytes(content if isinstance(content, bytes) else content.encode())
    documents, (problem,) = texts(tmp_path)
    assert (documents, problem.reason) == ([], "not a corpus")
    assert problem.detail.startswith("x is not mined") and looks_like in problem.detail


@pytest.mark.parametrize(
    "lines",
    [
        ["\tIt broke, they said.", "\tWhy, though?", "\tNobody knows, sadly."],
        ["It cost 1,000 pounds.", "That is 2,000 too much.", "Pay 3,000 now."],
        ["<Acme Inc> bought <Beta Ltd> and <Gamma Co>."],
        ["Fonts, text, images and more came.", "So did we, then, and all."],
        ["10:30 a.m. was the time.", "11:15 a.m. was too late."],
        ["Why?", "No.", "Yes."],
        ["Shares in IBM fell.", "The US did not say why.", "THE BBC DID."] * 2,
        ["Title: Pump", "Author: Ann", "Date: 1998", "Source: Times", *["It broke, and nobody knows why."] * 9],
        ["Rain On The Roof", "Wind In The Door", "Who Can Say Why"] * 3,
        ["@Beginner it broke.", "1998-12-25 was the day.", "1999-01-02 was not."],
        ["He and/or she left 24/7, on 1/2 pay."],
        ["Note: it broke.", "Nobody knows why.", "It was new."],
    ],
)
def test_prose_is_read(tmp_path, lines):
    assert said(tmp_path, "\n".join(lines)) == [line.strip() for line in lines]


def test_numbered_examples_are_no_columns(tmp_path):
    assert said(tmp_path, "(1)\tIt broke.\n(2)\tGuess why.\n") == ["(1) It broke.", "(2) Guess why."]
