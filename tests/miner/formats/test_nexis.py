"""An export from Nexis gives a document for each article, with its fields, and only its headline and body as text."""

import pytest

from tests.helpers import described, docx, said, texts

UNI = """Pump fails
The Post
May 3, 2001 Thursday, Final Edition
Copyright 2001 Post Press All Rights Reserved
Section:\xa0NEWS; Pg. 2
Length:\xa06 words
Byline:\xa0Ann Lind
Body
Note: it broke.
Nobody knows why.
Graphic
PHOTO: Why? The pump.
Classification
Language:\xa0ENGLISH
Load-Date:\xa0May 4, 2001
End of Document
"""
CONTENTS = "Date and Time: Friday, 4 May 2001\nDocuments (2)\n1. Pump fails\n2. Pump fails\n"
CLASSIC = """
                 1 of 2 DOCUMENTS

                     The Post

               May 3, 2001 Thursday
                   Final Edition

Pump fails

BYLINE: Ann
Lind

SECTION: NEWS; Pg. 2

LENGTH: 6 words

Note: it broke.

Nobody knows why.

LOAD-DATE: May 4, 2001

LANGUAGE: ENGLISH

             Copyright 2001 Post Press
"""
FIELDS = {"section": "NEWS; Pg. 2", "length": "6 words", "byline": "Ann Lind", "language": "ENGLISH"}


@pytest.mark.parametrize(
    "content",
    [UNI * 2, docx(*(CONTENTS + UNI * 2).splitlines()), CLASSIC * 2, (CLASSIC * 2).replace("\n", "\r\n")],
    ids=["text", "docx", "classic", "classic, CRLF"],
)
def test_each_article_is_a_document(tmp_path, content):
    assert said(tmp_path, content) == ["Pump fails", "Note: it broke.", "Nobody knows why."] * 2
    expected = "The Post", "2001-05-03", FIELDS | {"title": "Pump fails", "load-date": "May 4, 2001"}
    documents = described(tmp_path)
    assert [(document.source, str(document.date), document.meta) for document in documents] == [expected] * 2
    assert len({document.doc_id for document in documents}) == 2


@pytest.mark.parametrize("content", [UNI * 30, CLASSIC * 30, docx(*(UNI * 30).splitlines())], ids=range(3))
def test_a_large_export_is_cut_between_articles(tmp_path, monkeypatch, content):
    monkeypatch.setattr("miner.io.chunks.CHUNK_BYTES", 2000)
    (tmp_path / "x").write_bytes(content if isinstance(content, bytes) else content.encode())
    documents, problems = texts(tmp_path)
    assert ([len(sentences) for _, sentences in documents], problems) == ([3] * 30, [])
