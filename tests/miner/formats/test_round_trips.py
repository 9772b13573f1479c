"""Random documents in each layout come back with their words at their places, however tasks share the file."""

import random
import re
from dataclasses import replace

import pytest

from benchmarks.layouts import LAYOUTS
from miner.formats.base import ReadOptions, Split
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.formats.registry import FORMATS, format_of
from miner.io import chunks
from miner.syntax.spelling import detokenize
from tests.helpers import tidied

WORDS = "pump why café broke R&D 😀ok nobody knows 1998 the well-known".split()
WITH_FILE_OFFSETS = [name for name in LAYOUTS if name not in ("jsonl", "csv", "convokit", "sgml")]


def random_documents(rng):
    def sentence():
        return ["They", *rng.choice([[], ["do", "n't"]]), *rng.choices(WORDS, k=9), ",", "then", "left", "."]

    return [[sentence() for _ in range(rng.randrange(1, 5))] for _ in range(8)]


def write_corpus(tmp_path, name, rng):
    documents = random_documents(rng)
    text = LAYOUTS[name].content(documents).decode().replace("\r\n", "\n")
    text = text.replace("\n", rng.choice(["\n", "\r\n", "\r"]))
    (tmp_path / LAYOUTS[name].file_name).write_bytes(text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])))
    return find_inputs([str(tmp_path)])[0], text, [detokenize(tokens) for document in documents for tokens in document]


def read(files):
    batches = list(read_corpus(files, ReadOptions()))
    assert [problem for batch in batches for problem in batch.problems] == []
    return [text for batch in batches for text in batch.texts]


def placed_words(texts):
    for text in texts:
        for word in re.finditer(r"[^\W\d]{3,}", text.text):
            start, end = text.prose.start_of(word.start()), text.prose.end_of(word.end() - 1)
            yield word[0], text.document.origin + start, text.document.origin + end


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", LAYOUTS)
def test_the_sentences_come_back(tmp_path, name, seed):
    file, _, sentences = write_corpus(tmp_path, name, random.Random(f"{name} {seed}"))
    assert format_of(file, ReadOptions()).name == name
    texts = read([file])
    assert [tidied(text.sentence(n)) for text in texts for n in range(len(text.spans))] == sentences
    assert sum(text.document.tokens for text in texts) == len(" ".join(sentences).split())


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", WITH_FILE_OFFSETS)
def test_offsets_lead_back_to_the_file_in_any_range(tmp_path, monkeypatch, name, seed):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 512)
    rng = random.Random(f"{name} {seed}")
    file, source, sentences = write_corpus(tmp_path, name, rng)
    step = 512 * rng.randrange(1, 4)
    pieces = [replace(file, start=start, stop=start + step) for start in range(0, file.size + step, step)]
    words = list(placed_words(read(pieces if FORMATS[name].split == Split.FROM_THE_START else [file])))
    words = [(word, start, end) for word, start, end in words if word != "don"]  # it is two tokens
    assert [source[start:end] for _, start, end in words] == [word for word, _, _ in words]
    assert [word for word, _, _ in words] == re.findall(r"(?!don)[^\W\d]{3,}", " ".join(sentences))


def test_a_long_document_keeps_its_fields_in_each_part(tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 256)
    (tmp_path / "x").write_text('<text id="a" genre="web">\n' + "<s>\nIt\tPP\nbroke\tVV\n</s>\n" * 40 + "</text>\n")
    first, *others = (text.document for text in read(find_inputs([str(tmp_path)])))
    assert first.doc_id == "a" and others and all(part.doc_id == f"a@{part.place}" for part in others)
    assert all(part.meta == {"genre": "web"} for part in others)
    assert sum(part.sentences for part in (first, *others)) == 40


def test_offsets_count_colour_codes(tmp_path):
    source = "\x1b[32m@@101 It broke .\x1b[0m\n@@102 \x1b[1mNobody\x1b[0m knows why .\n"
    (tmp_path / "x").write_text(source)
    words = placed_words(read(find_inputs([str(tmp_path)])))
    assert [source[start:end] for _, start, end in words] == ["broke", "Nobody", "knows", "why"]
