"""Short ways to write test sentences and read results."""

import json

import numpy as np
import pyarrow.parquet as pq

from miner.reading.formats import Reading, read_sources
from miner.reading.inputs import find_sources
from miner.sluices.detection import KINDS, find_phrases
from miner.sluices.phrases import WH_TYPES
from miner.syntax.sentences import Sentence, Word
from tests import shards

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
    return Sentence.of([Word(word, "", tag or _TAGS.get(word.lower(), "NN")) for word, tag in pairs])


def parsed(text):
    """From `word/lemma/TAG/head/relation` tokens, with heads counted from 1."""
    rows = (token.split("/") for token in text.split())
    return Sentence.of([Word(word, lemma, tag, int(head) - 1, relation) for word, lemma, tag, head, relation in rows])


def tree(brackets):
    return Sentence.of(shards.words(brackets), brackets)


def phrases(sentence):
    """Each WH-phrase as (text, type, kind, governor)."""
    return [
        (
            sentence.string(p["start"], p["end"]),
            WH_TYPES[p["wh"]],
            KINDS[p["kind"]],
            sentence.lemma(p["governor"]) if p["governor"] >= 0 else None,
        )
        for p in find_phrases(sentence.tokens, np.array([0, len(sentence)]))
    ]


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
    return read_batches(read_sources(find_sources([str(path)]), Reading(**reading)))


def counts(out, job="resolve"):
    return json.loads((out / f"{job}.json").read_text())["counts"]


def rows(table, *columns):
    """A Parquet table's rows in a fixed order: dictionaries, or tuples of some columns."""
    found = pq.read_table(table).to_pylist()
    return sorted((tuple(row[c] for c in columns) for row in found) if columns else found, key=repr)
