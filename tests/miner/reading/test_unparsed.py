import bz2
import gzip
import json
import lzma
import random
import textwrap
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zstandard

from miner import limits
from miner.reading import chunks
from miner.reading.formats import Reading, read_sources
from miner.reading.inputs import find_sources
from miner.reading.segments import sentence_spans, unwrapped
from miner.sluices.prefilter import WH_WORD, may_be_sluice
from tests.helpers import read_file

SENTENCES = [
    "Mr. Okafor's café in the U.S. Virgin Islands closed on Jan. 5 after 3.5 years.",
    "He won't say why.",
    '"Was it the rent?" a neighbor asked.',
    "The landlord, J. Lind of Acme Inc., raised it by an amount that nobody could afford.",
    "How much?",
]
PARAGRAPH = " ".join(SENTENCES)


def texts(path, **reading):
    """Each document's id and sentences, and the problems, with no parser."""
    documents, problems = [], []
    for batch in read_sources(path if isinstance(path, list) else find_sources([str(path)]), Reading(**reading)):
        problems += batch.problems
        for text in batch.texts:
            documents.append((text.document.doc_id, [text.tidy(n)[0].strip() for n in range(len(text.spans))]))
    return documents, problems


def sgml(doc_id, body):
    return f'<DOC id="{doc_id}" type="story" >\n<HEADLINE>\nWhy?\n</HEADLINE>\n<TEXT>\n{body}\n</TEXT>\n</DOC>\n'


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


def test_capitals_keep_their_sentence_boundaries():
    assert sentence_spans(PARAGRAPH.upper()) == sentence_spans(PARAGRAPH)


def test_utterances_without_punctuation_stay_apart():
    lines = "I am leaving now\nWhy\nBecause the last bus goes at ten and I want to be on it\nStay\nNo"
    assert unwrapped(lines) == lines


@pytest.mark.parametrize(
    ("joint", "sentences"),
    [
        ("\n", ["It closed.", "Mr. Lind left."]),
        ("\n", ["I think I left it there", "why", "because it was heavy", "ok"]),
        ("\n", ["I am leaving this town tonight for good", "Why"]),
        ("\u2028", ["It closed", "Why"]),
        (" ", ["who did it?", "nobody knows.", "we got it.", "so?"]),
        (" ", ["He left .", "`` Why ? ''", "Nobody knows . . . not yet ."]),
        (" ", ["&quot;It broke.&quot;", "$5 was lost.", "Yahoo! shares fell."]),
        (" ", ["IT GREW IN THE U.S. IN 1990.", "WHY?"]),
    ],
)
def test_sentence_boundaries(joint, sentences):
    text = unwrapped(joint.join(sentences))
    assert [text[start:end].strip() for start, end in sentence_spans(text)] == sentences


def test_a_line_that_ends_in_a_title_runs_on():
    assert unwrapped("They asked Mr.\nLind why.") == "They asked Mr. Lind why."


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
    assert Reading().format_of(find_sources([str(tmp_path)])[0]) == kind


def test_a_format_that_finds_no_sentence_is_named(tmp_path):
    (tmp_path / "x").write_text(sgml("x", PARAGRAPH))
    assert [problem.reason for problem in read_file(tmp_path, format="gigaword")[1]] == ["not a corpus"]


def test_half_a_surrogate_pair_is_replaced(tmp_path):
    (tmp_path / "x").write_text('{"id": "a", "text": "Why \\ud83d?"}')
    assert texts(tmp_path) == ([("a", ["Why \ufffd?"])], [])


def test_dates_are_read_where_their_order_is_certain(tmp_path):
    dates = ["2001-03-05T10:00", 20010305, "2001/3/5", "5 Mar 2001", "March 5, 2001", "05/03/2001"]
    (tmp_path / "x").write_text("\n".join(json.dumps({"text": "One.", "date": date}) for date in dates))
    (batch,) = read_sources(find_sources([str(tmp_path)]), Reading())
    assert [str(document.date) for document in batch.documents] == ["2001-03-05"] * 5 + ["None"]


def test_an_impossible_date_costs_only_its_row(tmp_path):
    dates = pa.array([2**30, 0], pa.date32())
    pq.write_table(pa.table({"id": [b"a", b"b"], "text": ["One.", "Two."], "date": dates}), tmp_path / "x")
    documents, problems = texts(tmp_path)
    assert (documents, len(problems)) == ([("b", ["Two."])], 1)


def test_sgml_entities_quotes_and_damage(tmp_path):
    good = sgml("APW19980601.0001", "<P>\n``AT&AMP;T, R&D and B&amp;B,'' he said.\n</P>")
    (tmp_path / "apw").write_text(sgml("cut", "<P>\nLost.")[:-15] + good + good)
    documents, problems = texts(tmp_path)
    assert documents == [("APW19980601.0001", ['"AT&T, R&D and B&B," he said.'])] * 2
    assert [problem.doc_id for problem in problems] == ["cut"]


def test_a_heading_record_before_a_long_one_does_not_cost_the_file(tmp_path):
    (tmp_path / "x.jsonl").write_text(f'{{"corpus": "mine"}}\n{json.dumps({"id": "a", "text": "One. " * 20_000})}')
    documents, problems = texts(tmp_path)
    assert ([doc_id for doc_id, _ in documents], len(problems)) == (["a"], 1)


def test_fields_and_bad_records(tmp_path):
    records = [{"key": "a", "body": "One. Two."}, {"key": "b", "body": None}]
    (tmp_path / "x.jsonl").write_text("\n".join([*map(json.dumps, records), "{oops", "[]"]))
    pq.write_table(pa.Table.from_pylist(records), tmp_path / "x.parquet")
    documents, problems = texts(tmp_path, id_field="key", text_field="body")
    assert documents == [("a", ["One.", "Two."])] * 2
    assert [problem.doc_id for problem in problems] == ["b", None, None, "b"]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("paper", b"%PDF-1.7 why?", "not a corpus"),
        ("README.md", b"Nobody knows why.", "not a corpus"),
        ("index", b"<!DOCTYPE html><html>", "not a corpus"),
        ("notes.txt", b"\n", "not a corpus"),
        ("x.gz", bytes(range(256)), "unreadable file"),
        ("y.gz", gzip.compress(b"Some text.")[:12], "unreadable file"),
    ],
)
def test_other_files_are_named(tmp_path, name, content, reason):
    (tmp_path / name).write_bytes(content)
    documents, problems = texts(tmp_path)
    assert (documents, [(p.shard, p.reason) for p in problems]) == ([], [(name, reason)])


@pytest.mark.parametrize("seed", range(12))
def test_ranges_divide_a_file_without_loss_or_repeat(tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 256)
    monkeypatch.setattr(chunks, "_REACH", 100)
    bodies = [" ".join(chance.choices(SENTENCES, k=chance.choice([1, 2, 30]))) for _ in range(20)]
    forms = [
        "\n".join(json.dumps({"id": n, "text": body}) for n, body in enumerate(bodies)),
        "".join(sgml(n, body) for n, body in enumerate(bodies)),
        "\n".join(bodies),
    ]
    content = forms[seed % 3].encode("utf-8-sig")
    (tmp_path / "x").write_bytes(gzip.compress(content) if seed % 2 else content)
    source, step = find_sources([str(tmp_path)])[0], 256 * chance.randrange(1, 6)
    pieces = [replace(source, start=start, stop=start + step) for start in range(0, len(content) + step, step)]
    assert texts(pieces) == texts([source])
    assert "".join("".join(s).replace(" ", "") for _, s in texts(pieces)[0]) == "".join(bodies).replace(" ", "")


@pytest.mark.parametrize("limit", [150, 10_000])
def test_tasks_agree_on_every_edge(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 32)
    monkeypatch.setattr(chunks, "_REACH", 12)
    monkeypatch.setattr(limits, "RECORD_BYTES", limit)
    chance = random.Random(limit)
    for _ in range(60):
        words = ("x" * chance.choice([1, 3, 5, 50, 300]) + chance.choice([" ", ".\n", "\n", "\n\n"]) for _ in range(12))
        (tmp_path / "x").write_text("".join(words))
        source, step = find_sources([str(tmp_path)])[0], 32 * chance.randrange(1, 4)
        pieces = [replace(source, start=start, stop=start + step) for start in range(0, source.size, step)]
        assert texts(pieces, format="text") == texts([source], format="text")


def test_an_oversized_record_is_refused_and_its_neighbours_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 256)
    monkeypatch.setattr(chunks, "_REACH", 100)
    monkeypatch.setattr(limits, "RECORD_BYTES", 1000)
    lines = [json.dumps({"id": n, "text": "Word. " * size}) for n, size in enumerate([1, 2, 5000, 3])]
    (tmp_path / "x").write_text("\n".join(lines))
    documents, problems = texts(tmp_path)
    assert ([doc_id for doc_id, _ in documents], [p.reason for p in problems]) == (["0", "1", "3"], ["over limit"])


def passes(text):
    text = text.lower()
    return any(may_be_sluice(text[: m.start()], m[0], text[m.end() :]) for m in WH_WORD.finditer(text))


def test_the_prefilter_passes_sluices_far_from_punctuation_and_stops_plain_clauses():
    assert passes("He would not say how many of the company's older plants in Ohio.")
    assert passes("It is hard to know how good because nobody in the league has tested them.")
    assert passes("Why is unclear.") and passes("“With whom?” she asked.") and passes("How much, he wouldn’t say.")
    assert not passes("The firm, which is based in Ohio, grew.")
    assert not passes("When prices rose, sales fell.")
    assert not passes("I know why she left.")
