import bz2
import gzip
import json
import lzma
import textwrap

import pytest
import zstandard

from tests.helpers import PARAGRAPH, SENTENCES, sgml, texts

SAVED = {
    "paragraph": PARAGRAPH.encode(),
    "a sentence a line": "\n".join(SENTENCES).encode(),
    "blank lines": "\n\n\n".join(["", *SENTENCES, ""]).encode(),
    "wrapped": textwrap.fill(PARAGRAPH, 40).encode(),
    "wrapped, CRLF": textwrap.fill(PARAGRAPH, 60).replace("\n", "\r\n").encode(),
    "CR": "\r".join(SENTENCES).encode(),
    "BOM": PARAGRAPH.encode("utf-8-sig"),
    "UTF-16": PARAGRAPH.encode("utf-16"),
    "UTF-16 without a mark": PARAGRAPH.encode("utf-16-be"),
    "UTF-32": PARAGRAPH.encode("utf-32"),
    "wrapped and double-spaced": textwrap.fill(PARAGRAPH, 40).replace("\n", "\n\n").encode(),
    "Windows-1252": PARAGRAPH.encode("cp1252"),
    "no-break spaces": PARAGRAPH.replace(" ", "\xa0", 3).encode(),
    "gzip": gzip.compress(PARAGRAPH.encode()),
    "bzip2": bz2.compress(PARAGRAPH.encode()),
    "xz": lzma.compress(PARAGRAPH.encode()),
    "zstd": zstandard.compress(PARAGRAPH.encode()),
    "SGML": sgml("x", "".join(f"<P>\n{textwrap.fill(line, 25)}\n</P>\n" for line in SENTENCES)).encode("cp1252"),
    "SGML without paragraphs": sgml("x", textwrap.fill(PARAGRAPH, 50)).encode(),
    "SGML with attributes": sgml("x", f'<P n="1"><B>{PARAGRAPH}</B></P>').encode(),
    "SGML with two texts": sgml("x", "</TEXT><NOTE>No.</NOTE><TEXT>".join(SENTENCES)).encode(),
    "a doc of bare text": f'<doc id="1" title="Rent">\n{PARAGRAPH}\n</doc>'.encode(),
    "pzstd": b"\x50\x2a\x4d\x18\4\0\0\0size" + zstandard.compress(PARAGRAPH.encode()),
    "JSON Lines with other sentences": json.dumps({"text": PARAGRAPH, "sentences": []}).encode(),
    "JSON Lines": json.dumps({"id": 1, "text": PARAGRAPH}).encode(),
    "JSON Lines of sentences": json.dumps({"id": 1, "sentences": SENTENCES}).encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_sentences(tmp_path, form):
    (tmp_path / "my corpus").write_bytes(SAVED[form])
    documents, problems = texts(tmp_path)
    assert ([sentences for _, sentences in documents], problems) == ([SENTENCES], [])


def test_sgml_entities_quotes_and_damage(tmp_path):
    good = sgml("APW19980601.0001", "<P>\n``AT&AMP;T, R&D and B&amp;B,'' he said.\n</P>")
    (tmp_path / "apw").write_text(sgml("cut", "<P>\nLost.")[:-15] + good + good)
    documents, problems = texts(tmp_path)
    assert documents == [("APW19980601.0001", ['"AT&T, R&D and B&B," he said.'])] * 2
    assert [problem.doc_id for problem in problems] == ["cut"]
