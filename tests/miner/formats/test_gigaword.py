import gzip
import io
import random
import re

import numpy as np
import pytest

from benchmarks import usual_way
from miner import limits
from miner.errors import UnreadableError
from miner.formats.base import ReadOptions
from miner.formats.gigaword import reader
from miner.formats.inputs import find_inputs
from miner.io.search import find
from miner.io.streams import opened
from tests import sample
from tests.helpers import contents, described, phrases, read_batches, read_file

DOCUMENTS = [sample.document_xml(doc_id, trees, kind) for doc_id, kind, trees in sample.stories()[:4]]
CLEAN = sample.file_xml(DOCUMENTS)
IDS = [doc_id for doc_id, _, _ in sample.stories()[:4]]
COREFERENCE = "</sentences> <{0}>\n<coreference>\n<mention>\n<sentence>1</sentence>\n</mention>\n</coreference>\n</{0}>"


@pytest.fixture
def batches(tmp_path, monkeypatch):
    def read(content, buffer=1 << 20):
        monkeypatch.setattr(reader, "BUFFER_BYTES", buffer)
        (tmp_path / "shard").write_bytes(content.encode() if isinstance(content, str) else content)
        with opened(find_inputs([str(tmp_path / "shard")])[0]) as stream:
            yield from reader.FORMAT.read(stream, ReadOptions())

    return read


def all_contents(documents):
    return [(doc_id, list(map(contents, sentences))) for doc_id, sentences in documents]


def as_corenlp(xml):
    xml = re.sub(r"<(governor|dependent)>(\d+)<", r'<\1 idx="\2">word<', xml)
    return re.sub(
        r"</[a-z-]+-dependencies>",
        "</dependencies>",
        re.sub(r"<([a-z-]+-dependencies)>", r'<dependencies type="\1">', xml),
    )


ODDITIES = {
    "headlines": lambda x: x.replace(
        "<TEXT>", "<HEADLINE>\n( (SBARQ (WRB Why) (. ?)))\n</HEADLINE>\n<DATELINE>\n</DATELINE>\n<TEXT>"
    ),
    "auxiliaries": lambda x: re.sub(
        r"(<word>(was|did|were)</word>\s*<lemma>)\w+(.*?<POS>)VBD", r"\1\2\3AUXD", x, flags=re.S
    ),
    "stock dependencies": as_corenlp,
    "coreferences": lambda x: x.replace("</sentences>", COREFERENCE.format("coreferences")),
    "coreference": lambda x: x.replace("</sentences>", COREFERENCE.format("coreference")),
    "log lines": lambda x: x.replace("</DOC>\n", "</DOC>\nTokens: [why, <, &, (]\n"),
    "no NER": lambda x: x.replace("<NER>O</NER>", ""),
    "more fields": lambda x: x.replace("</NER>", '</NER><Timex tid="t1">1</Timex><sentiment>Neutral</sentiment>'),
    "spaces in offsets": lambda x: re.sub(r"(Offset\w+>)(\d+)", r"\1 \2 ", x),
    "spaces round words": lambda x: re.sub(r"<word>(.*?)<", r"<word> \1 <", x),
    "CRLF": lambda x: x.replace("\n", "\r\n"),
    "one line": lambda x: re.sub(r">\s+<", "><", x),
    "character references": lambda x: x.replace("<word>n't", "<word>n&apos;&#x74;"),
    "gzip": lambda x: gzip.compress(x.encode()),
    "gzip in two members": lambda x: gzip.compress(x[:5000].encode()) + gzip.compress(x[5000:].encode()),
    "UTF-16": lambda x: x.encode("utf-16"),
}


@pytest.mark.parametrize("oddity", ODDITIES)
def test_oddities_give_the_clean_result(batches, oddity):
    odd = ODDITIES[oddity](CLEAN)
    assert odd != CLEAN
    documents, problems = read_batches(batches(odd))
    assert problems == []
    assert all_contents(documents) == all_contents(read_batches(batches(CLEAN))[0])
    assert [d.tokens for b in batches(odd) for d in b.documents] == [sum(map(len, s)) for _, s in documents]


@pytest.mark.parametrize(
    "empty",
    [
        lambda x: re.sub(r"<parse>.*</parse>", "<parse></parse>", x),
        lambda x: re.sub(r"<parse>.*</parse>", "<parse>(())</parse>", x),
        lambda x: re.sub(r"<basic-dependencies>.*?</basic-dependencies>", "<basic-dependencies/>", x, flags=re.S),
        lambda x: x.replace(
            "</sentences>", '<sentence id="8"/><sentence id="9"><tokens/><parse/></sentence></sentences>'
        ),
        lambda x: x.replace("</tokens>", '<token id="99"><word/><lemma/><POS>NN</POS></token></tokens>'),
        lambda x: x.replace("nine", "9 1/2").replace("ferry", "car ferry"),
    ],
)
def test_empty_parts_and_spaces_lose_no_phrase(batches, empty):
    def phrases_in(xml):
        documents, problems = read_batches(batches(xml))
        assert problems == []
        return [phrase for _, sentences in documents for sentence in sentences for phrase in phrases(sentence)]

    assert empty(CLEAN) != CLEAN
    assert phrases_in(empty(CLEAN)) == phrases_in(CLEAN)


DAMAGE = {
    "no end": lambda d: d.replace("</DOC>", ""),
    "cut": lambda d: d[: len(d) // 2],
    "open sentence": lambda d: d.replace("</sentence>", "", 1),
    "brackets": lambda d: d.replace("(ROOT (S", "(ROOT (S (S", 1),
    "leaves": lambda d: d.replace("(WRB Why)", "(WRB Why) (NN more)"),
    "dependency": lambda d: d.replace("<governor>2<", "<governor>77<"),
    "no word": lambda d: d.replace("<word>is</word>", ""),
    "deep": lambda d: d.replace("(WRB Why)", "(X " * 600 + "(WRB Why)" + ")" * 600),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_document_is_listed_and_the_rest_kept(batches, damage):
    xml = sample.file_xml([DOCUMENTS[0], DAMAGE[damage](DOCUMENTS[1]), *DOCUMENTS[2:]])
    for batch in batches(xml):
        batch.skim(batch.with_wh_word())
        assert [problem.doc_id for problem in batch.problems] == [IDS[1]]
        assert [d.doc_id for d in batch.documents if not d.skipped] == [IDS[0], *IDS[2:]]


def test_a_document_that_lost_its_opening_tag_is_listed(batches):
    documents, problems = read_batches(batches(DOCUMENTS[0] + DOCUMENTS[1].partition("\n")[2] + DOCUMENTS[2]))
    assert [doc_id for doc_id, _ in documents] == [IDS[0], IDS[2]]
    assert ["no opening" in problem.detail for problem in problems] == [True]


def test_an_oversized_document_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "BUFFER_BYTES", 4096)
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 1 << 16)
    huge = sample.document_xml("huge", sample.stories()[0][2] * 8)
    (tmp_path / "x").write_text(DOCUMENTS[0] + huge + DOCUMENTS[1])
    documents, problems = read_file(tmp_path / "x")
    assert [doc_id for doc_id, _ in documents] == IDS[:2]
    assert [(problem.doc_id, problem.reason) for problem in problems] == [("huge", "over limit")]


def test_a_cut_off_archive_keeps_its_documents_for_any_buffer(batches):
    packed = gzip.compress(CLEAN.encode())
    for buffer in (300, 1 << 20):
        seen = []
        with pytest.raises(UnreadableError, match="shard cannot be read past byte"):
            for batch in batches(packed[:-200], buffer):
                seen += [d.doc_id for d in batch.documents if not d.skipped]
        assert seen == IDS[:3]


def test_stock_corenlp_files(batches):
    body = as_corenlp(DOCUMENTS[0][DOCUMENTS[0].index("<sentences>") :].replace("</DOC>", "</document></root>"))
    documents, problems = read_batches(batches(f'<?xml version="1.0"?>\n<root>\n<document>\n{body}'))
    assert problems == []
    assert all_contents(documents)[0][1] == all_contents(read_batches(batches(CLEAN))[0])[0][1]


def test_a_corenlp_document_has_its_own_id_and_date(tmp_path):
    header = "<docId>R&amp;D 7</docId>\n<docDate>2001-03-05T10:00</docDate>\n<docType>story</docType>\n"
    body = as_corenlp(DOCUMENTS[0][DOCUMENTS[0].index("<sentences>") :].replace("</DOC>", "</document></root>"))
    (tmp_path / "x").write_text(f"<root>\n<document>\n{header}{body}")
    documents = described(tmp_path)
    assert [(d.doc_id, str(d.date), d.type, d.skipped) for d in documents] == [("R&D 7", "2001-03-05", "story", False)]


def random_xml(rng):
    trees = sample.all_trees()
    spellings = ["R&D", "<b>", "café", "a" * 40, "WHO", "However", "whole", "<DOC"]
    respelled = [tree.replace("(DT the)", f"(DT {rng.choice(spellings)})") for tree in rng.sample(trees, 12)]
    return sample.file_xml(sample.document_xml(f"d{n}", rng.choices(respelled, k=rng.randrange(5))) for n in range(6))


@pytest.mark.parametrize("seed", range(12))
def test_agrees_with_lxml_for_any_buffer_size(batches, seed):
    rng = random.Random(seed)
    xml = random_xml(rng)
    expected = [(i, list(map(usual_way.sentence, nodes))) for i, nodes in usual_way.documents(io.BytesIO(xml.encode()))]
    buffer = rng.choice([129, 1000, 4097, 50_000])
    assert all_contents(read_batches(batches(xml, buffer))[0]) == all_contents(expected)
    skimmed = [
        s.tokens[["word", "head", "rel"]].tolist() for b in batches(xml) for s in b.skim(np.arange(b.firsts[-1]))
    ]
    assert skimmed == [s.tokens[["word", "head", "rel"]].tolist() for _, sentences in expected for s in sentences]
    marked = [n in batch.with_wh_word() for batch in batches(xml, buffer) for n in range(batch.firsts[-1])]
    assert marked == [bool(phrases(sentence)) for _, sentences in expected for sentence in sentences]


@pytest.mark.parametrize("seed", range(60))
def test_damage_is_read_in_bounds_and_alike_for_any_buffer_size(batches, seed):
    rng = random.Random(seed)
    data = bytearray(CLEAN.encode())
    for _ in range(rng.randrange(1, 30)):
        at, other = rng.randrange(len(data)), rng.randrange(len(data))
        filling = [b"", rng.randbytes(3), b"<", b"(", b")", b"&#", b"9" * 30, data[other : other + 200]]
        data[at : at + rng.choice([0, 1, 9, 400])] = rng.choice(filling)
    results = []
    for buffer in (rng.randrange(129, 9000), 1 << 20):
        documents, problems = read_batches(batches(data, buffer))
        all_phrases = [phrases(s) for _, sentences in documents for s in sentences]
        results.append((all_contents(documents), sorted(problems), all_phrases))
    assert results[0] == results[1]
    assert len(documents) + len(problems) >= data.count(b"<DOC ")


def test_bounds_checks_see_vector_loads():
    with pytest.raises(IndexError):
        find(np.zeros(10, np.uint8), 0, 10, 1)
