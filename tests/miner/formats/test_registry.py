import gzip

import pytest

from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.registry import format_of
from tests.helpers import PARAGRAPH, read_file, sgml, texts


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("# A heading \n" * 60 + PARAGRAPH, "text"),
        ("1 In the spring of about 1990 it closed.", "text"),
        ("((Harbour newsroom))\n" + PARAGRAPH, "text"),
        ('It sent this:\n{"id": 1}\n' + PARAGRAPH, "text"),
        ("x" * 255 + " mustard", "text"),
        ('{"text": "A <DOC id=1> holds a <sentence>."}', "jsonl"),
        ("My trees\n(S (NP (PRP It)) (VP (VBD broke)))", "trees"),
    ],
)
def test_a_format_is_told_from_most_of_the_content(tmp_path, content, kind):
    (tmp_path / "x").write_text(content)
    assert format_of(find_inputs([str(tmp_path)])[0], ReadOptions()).name == kind


def test_a_format_that_finds_no_sentence_is_named(tmp_path):
    (tmp_path / "x").write_text(sgml("x", PARAGRAPH))
    assert [problem.reason for problem in read_file(tmp_path, format="gigaword")[1]] == ["not a corpus"]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("paper", b"%PDF-1.7 why?", "not a corpus"),
        ("README.md", b"Nobody knows why.", "not a corpus"),
        ("index", b"<!DOCTYPE html><html>", "not a corpus"),
        ("notes.txt", b"\n", "not a corpus"),
        ("x.gz", bytes(range(256)), "unreadable file"),
        ("y.gz", gzip.compress(b"Some text.", mtime=0)[:12], "unreadable file"),
    ],
)
def test_other_files_are_named(tmp_path, name, content, reason):
    (tmp_path / name).write_bytes(content)
    documents, problems = texts(tmp_path)
    assert (documents, [(p.file_name, p.reason) for p in problems]) == ([], [(name, reason)])
