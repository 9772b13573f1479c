"""Short ways to write test sentences and read results."""

import csv
import html
import io
import json
import shutil

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from benchmarks.layouts import zipped
from miner.detection.classify import PHRASE_KINDS, find_phrases
from miner.detection.detector import are_sluices, probabilities
from miner.detection.governors import sluice_governor
from miner.detection.phrases import WH_TYPES
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.models.model_files import default_detector
from miner.pipeline.sluice import build_sluice
from miner.syntax.sentences import ParsedToken, Sentence, Sentences
from miner.syntax.spelling import detokenize
from miner.text.tidying import tidy_prose
from tests import sample

_CLOSED_CLASSES = {
    "WRB": "why how when where",
    "WP": "what who whom",
    "WDT": "which",
    "WP$": "whose",
    "PRP": "i you he she it we they me him them",
    "PRP$": "his her their my",
    "DT": "the a an no some that this all any",
    "RB": "not n't exactly just yet never so here now very",
    "MD": "will would wo ca can could 'll must",
    "TO": "to",
    "IN": "by for with in of about on at after because though although if from as",
    "VBZ": "is 's does has",
    "VBD": "was did were had said left happened rose",
    "VBP": "do are",
    "VB": "know say tell see explain remember guess figure ask",
    "JJ": "much many clear unclear sure",
}
_TAGS = {word: tag for tag, words in _CLOSED_CLASSES.items() for word in words.split()}


def tagged(text):
    """From `word/TAG` tokens. Common words need no tag, and others are nouns."""
    pairs = (token.partition("/")[::2] for token in text.split())
    return Sentence.of([ParsedToken(word, "", tag or _TAGS.get(word.lower(), "NN")) for word, tag in pairs])


def with_heads(text):
    """From `word/lemma/TAG/head/relation` tokens, with heads counted from 1."""
    rows = (token.split("/") for token in text.split())
    return Sentence.of(
        [ParsedToken(word, lemma, tag, int(head) - 1, relation) for word, lemma, tag, head, relation in rows]
    )


def tree(brackets):
    return Sentence.of(sample.words(brackets), brackets)


def phrases(sentence):
    """Each WH-phrase as (text, type, kind, governor), as `fast` judges it."""
    alone = Sentences.of([sentence])
    found = find_phrases(alone.tokens, alone.starts)
    sluices = are_sluices(found, probabilities(default_detector(), alone, found))
    described = []
    for p, is_sluice in zip(found, sluices, strict=True):
        kind, governor, end = PHRASE_KINDS[p["kind"]], p["predicate"], p["end"]
        if is_sluice:
            governor = sluice_governor(sentence.tokens, p["start"], end)
            kind = "embedded" if governor >= 0 else "root"
        if is_sluice or not sluices[p["leader"]]:
            lemma = sentence.lemma(governor) if governor >= 0 else None
            described.append((sentence.string(p["start"], end), WH_TYPES[p["wh"]], kind, lemma))
    return described


def resolved(window, model):
    return build_sluice(window, range(len(window.sentences)), model.resolve(window), 1.0)


def contents(sentence):
    """All that a sentence holds, for comparing."""
    fields = sentence.tokens[["word", "lemma", "tag", "rel", "head", "begin", "end"]].tolist()
    return sentence.words(), fields, sentence.clauses.tolist()


def read_batches(batches):
    """The documents kept, as (id, sentences), and the problems."""
    documents, problems = [], []
    for batch in batches:
        sentences = list(batch.read(np.arange(batch.firsts[-1])))
        for document, first in zip(batch.documents, batch.firsts, strict=False):
            if not document.skipped:
                documents.append((document.doc_id, sentences[first : first + document.sentences]))
        problems += batch.problems
    return documents, problems


def read_file(path, **reading):
    return read_batches(read_corpus(find_inputs([str(path)]), ReadOptions(**reading)))


def described(path, **reading):
    batches = read_corpus(find_inputs([str(path)]), ReadOptions(**reading))
    return [document for batch in batches for document in batch.documents]


def counts(out, job="resolve"):
    return json.loads((out / f"{job}.json").read_text())["counts"]


def rows(table, *columns):
    """A Parquet table's rows in a fixed order: dictionaries, or tuples of some columns."""
    found = pq.read_table(table).to_pylist()
    return sorted((tuple(row[c] for c in columns) for row in found) if columns else found, key=repr)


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
    for batch in read_corpus(path if isinstance(path, list) else find_inputs([str(path)]), ReadOptions(**reading)):
        problems += batch.problems
        for text in batch.texts:
            sentences = map(text.sentence, range(len(text.spans)))
            documents.append((text.document.doc_id, [tidied(sentence) for sentence in sentences]))
    return documents, problems


def sgml(doc_id, body):
    return f'<DOC id="{doc_id}" type="story" >\n<HEADLINE>\nWhy?\n</HEADLINE>\n<TEXT>\n{body}\n</TEXT>\n</DOC>\n'


def docx(*paragraphs):
    body = "".join(f"<w:p><w:r><w:t>{html.escape(paragraph)}</w:t></w:r></w:p>" for paragraph in paragraphs)
    return zipped([("word/document.xml", f"<w:document>{body}</w:document>".encode())])


def treebank(tmp_path, content):
    """The ids of a file's documents, its sentences' WH-phrases, and its problems."""
    (tmp_path / "x").write_text(content, newline="")
    documents, problems = read_file(tmp_path / "x")
    return [doc_id for doc_id, _ in documents], [phrases(s) for _, sentences in documents for s in sentences], problems


def said(tmp_path, content, name="x", **reading):
    """A file's sentences, each after its speaker if it has one, with a | for a gap. Nothing may be amiss."""
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    lines = []
    for batch in read_corpus(find_inputs([str(tmp_path / name)]), ReadOptions(**reading)):
        assert batch.problems == []
        for k, document in enumerate(batch.documents):
            for n in range(document.sentences):
                if hasattr(batch, "texts"):
                    words = tidied(batch.texts[k].sentence(n))
                else:
                    words = batch.read(np.array([batch.firsts[k] + n]))[0].string()
                speaker = document.turn_at(n).speaker
                lines += ["|"] * document.gaps.count(n) + [f"{speaker}> {words}" if speaker else words]
    return lines


def read_sheet(path, delimiter=","):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def saved(path, sheet, answers=None, encoding="utf-8", above="", **dialect):
    rows = [row | {"is_sluice": answer} for row, answer in zip(sheet, answers, strict=False)] if answers else sheet
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([rows[0], *(row.values() for row in rows)])
    path.write_bytes((above + text.getvalue()).encode(encoding, "replace"))
    return path


def exported(cli, run, path, *options):
    """The rows of a run's CSV export."""
    cli("export", run, "--to", "csv", "-o", path, "--force", *options)
    return read_sheet(path)


def downloaded(page, path, button="#download"):
    """The rows of the sheet that a button of the report saves."""
    with page.expect_download() as download:
        page.press(button, "Enter")
    download.value.save_as(path)
    return read_sheet(path)


def rewritten(run, folder, table, change):
    """A copy of a run, with other rows in one table."""
    shutil.copytree(run, folder, ignore=lambda at, names: [table] if at == str(run) else [])
    old = pq.read_table(run / table)
    (folder / table).mkdir()
    pq.write_table(pa.Table.from_pylist(change(old.to_pylist()), old.schema), folder / table / "x.parquet")
    return folder


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def tidied(sentence):
    return tidy_prose(sentence.prose()).text.strip()


def sample_texts():
    """The sample's stories as raw text."""
    return [" ".join(detokenize([w.text for w in sample.words(t)]) for t in trees) for _, _, trees in sample.stories()]
