"""These tests check that word counts and fingerprints are the same in every format."""

import gzip
import json
import random
import re

import pytest

from benchmarks.layouts import LAYOUTS
from miner.syntax.documents import Document
from miner.syntax.spelling import detokenize
from miner.text.batch import TextBatch
from miner.text.boundaries import Spans
from miner.text.prose import Prose
from miner.text.texts import Text
from tests import sample
from tests.helpers import described
from tests.release.test_release import RELEASE


def reference_count(text):
    return sum(any(map(str.isalnum, word)) for word in text.split())


def documents_of(*texts):
    return TextBatch(
        [Text(Document("", "", 0), Prose(text), Spans([0], [len(text)])) for text in texts], None
    ).documents


def total(documents):
    return sum(document.words for document in documents)


@pytest.mark.parametrize("seed", range(10))
def test_counts_and_fingerprints_match_a_simple_reference(seed):
    rng = random.Random(seed)
    texts = ["".join(rng.choices("aB3é日𠀋😀—“.?-   \xa0\n", k=rng.randrange(300))) for _ in range(20)]
    documents = documents_of(*texts)
    assert [document.words for document in documents] == list(map(reference_count, texts))
    letters = documents_of(*("".join(filter(str.isalnum, text)).lower() for text in texts))
    assert [document.fingerprint for document in documents] == [document.fingerprint for document in letters]


def test_another_word_or_order_is_another_fingerprint():
    texts = ["It broke. Why?", "It broke. How?", "Why? It broke.", "It broke. Why? 日", "It broke. Why? 本"]
    assert len({document.fingerprint for document in documents_of(*texts)}) == len(texts)


def test_tokens_are_joined_as_a_writer_would_join_them(tmp_path):
    text = "“I don’t know AT&T's well-known (café) — gonna ask why.”"
    tokens = "`` I do n’t know AT&T 's well - known -LRB- café -RRB- -- gon na ask why . ''".split()
    tree = f"(S {' '.join(f'(NN {token})' for token in tokens)})"
    contents = {
        "x.txt": text,
        "x.jsonl": json.dumps({"sentences": [tokens]}),
        "x.ptb": tree,
        "x.xml": sample.file_xml([sample.document_xml("a", [tree])]),
        "x.conllu": "".join(f"{n}\t{token}\t_\t_\tNN\t_\t{n - 1}\tdep\t_\t_\n" for n, token in enumerate(tokens, 1)),
    }
    for name, content in contents.items():
        (tmp_path / name).write_text(content)
    assert [(document.words, document.fingerprint) for document in described(tmp_path)] == [
        (9, documents_of(text)[0].fingerprint)
    ] * 5


def test_conllu_gives_its_own_spacing(tmp_path):
    lines = [
        ("1-2", "dont", "_"),
        (1, "do", "_"),
        (2, "nt", "_"),
        (3, "and", "SpaceAfter=No"),
        (4, "/", "A=b|SpaceAfter=No"),
        (5, "or", "_"),
    ]
    (tmp_path / "x").write_text(
        "".join(f"{n}\t{form}\t_\t_\t_\t_\t0\troot\t_\t{misc}\n" for n, form, misc in lines) * 2
    )
    assert [document.words for document in described(tmp_path)] == [4]


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_sample_in_every_layout(tmp_path, name):
    stories = [[[word.text for word in sample.words(tree)] for tree in trees] for *_, trees in sample.stories()]
    (tmp_path / LAYOUTS[name].file_name).write_bytes(LAYOUTS[name].content(stories))
    expected = sum(reference_count(detokenize(tokens)) for story in stories for tokens in story)
    for corpus in (tmp_path, sample.SAMPLE, RELEASE / "store"):
        assert total(described(corpus)) == pytest.approx(expected, rel=0.02)


def test_gum_as_text_and_as_treebanks(data, tmp_path):
    in_xml = {document.fingerprint for document in described(data / "gigaword")}
    for file in sorted((data / "treebank").glob("gum_*.conllu.gz")):
        text = "\n".join(re.findall("# text = (.*)", gzip.decompress(file.read_bytes()).decode()))
        documents, (trees,) = described(file), described(str(file).replace("conllu", "ptb"))
        assert [total(documents), trees.words] == pytest.approx([reference_count(text)] * 2, rel=0.005)
        assert trees.fingerprint == documents_of(text)[0].fingerprint
        assert sum(document.fingerprint in in_xml for document in documents) >= len(documents) - 1


def test_a_long_sentence_of_xml_is_counted_whole(tmp_path):
    words = [f"w{n}" for n in range(2500)]
    tokens = "".join(f"<token><word>{word}</word></token>" for word in words)
    sentence = f'<sentence id="1"><tokens>{tokens}</tokens></sentence>'
    (tmp_path / "x.xml").write_text(f'<DOC id="a"><sentences>{sentence}</sentences></DOC>')
    (document,) = described(tmp_path, format="gigaword")
    assert (document.tokens, document.words) == (2500, 2500)
    assert document.fingerprint == documents_of(" ".join(words))[0].fingerprint
