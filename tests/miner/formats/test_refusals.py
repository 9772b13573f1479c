"""A layout that no reader knows is never read as prose, and prose is never taken for one."""

import pytest

from benchmarks.layouts import zipped
from tests.helpers import docx, said, texts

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
        ("Talk\n<$A> <#> It broke <,>\n<$B> <#> Why\n<$A> <#> No idea\n", "the International Corpus of English"),
        ("<I>\n<$A> <ICE-GB:S1A-001 #1:1:A> It broke <,>\n", "the International Corpus of English"),
        ("wordID\tword\tlemma\tPoS\n1\tthe\tthe\tat\n2\t.\t.\ty\n3\twhy\twhy\trrq\n", "a word list"),
        ("".join(f"{n}\t{word}\t{word}\tnn1\n" for n, word in enumerate([".", *map(hex, range(300))])), "a word list"),
        (";; made by hand\nr1 1 r1_A 0.0 2.2 <o,f0,male> it broke\nr1 1 r1_B 2.5 4.7 <o,f0,male> why\n", "STM"),
        ("Oct 6, 2021 9:20 PM it broke\nOct 6, 2021 9:21 PM why\n", "time stamps"),
        ("4 seconds\nIt broke, and\n1 minute 2 seconds\nnobody knows why.\n", "time stamps"),
        ("_" * 60 + "\n\nPump breaks\n\nAuthor: Lind\n\nFull text: It broke. Why?\n", "ProQuest"),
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
        ["9:20 p.m. EDT: It broke.", "9:25 p.m. EDT: Nobody knows why."],
        ["It broke,—or so she thought.", "He left,--and who knows why?"],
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


@pytest.mark.parametrize("messages", [["It broke.", "Why?", "I sold it."], ["ok", "it broke", "why", "i sold it"]])
def test_a_chat_with_the_time_after_each_message_is_refused(tmp_path, messages):
    turns = enumerate(messages * 2)
    lines = [f"{('Ann Lind', 'Bob Ray')[n % 2]}\n{words}\nMar 3, 2021 9:{59 - n} PM\n" for n, words in turns]
    (tmp_path / "x").write_text("\n".join(lines))
    documents, (problem,) = texts(tmp_path)
    assert documents == [] and "time stamps" in problem.detail


def test_time_stamps_are_refused_in_word_too(tmp_path):
    (tmp_path / "x.docx").write_bytes(docx("00:01", "It broke, and", "00:04", "nobody knows why."))
    documents, (problem,) = texts(tmp_path)
    assert documents == [] and "time stamps" in problem.detail


def test_numbered_examples_are_no_columns(tmp_path):
    assert said(tmp_path, "(1)\tIt broke.\n(2)\tGuess why.\n") == ["(1) It broke.", "(2) Guess why."]
