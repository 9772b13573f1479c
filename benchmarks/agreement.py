"""Measure how well overt WH-phrases are counted without a parser, for docs/performance.md."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.data import RUNNING_DEV, TREEBANKS
from benchmarks.pages import markdown, publish
from miner.detection.detector import are_overt
from miner.detection.governors import governor_name
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.jit import Array
from miner.models.model_files import default_detector
from miner.pipeline.phrases import Phrases
from miner.syntax.batch import Batch
from miner.syntax.documents import Document
from miner.syntax.sentences import Sentence, Sentences
from miner.text.batch import TextBatch
from miner.text.texts import Text

_READING = ReadOptions(parser="spacy")


class Pairs(NamedTuple):
    """Pairs count overt WH-phrases by their sentence, their type and a word."""

    governors: Counter[tuple[int, int, str]]
    embedders: Counter[tuple[int, int, str]]


def pairs_of(batch: Batch, numbers: Array, read: Callable[[Array], Sentences], names: Array) -> Pairs:
    """Read some sentences in the given way, and count their phrases. `names` identifies each of the sentences."""
    phrases, pairs = Phrases(batch, numbers, read(numbers)), Pairs(Counter(), Counter())
    for phrase in phrases.records[are_overt(phrases.records, phrases.probabilities(default_detector()))]:
        sentence, name = phrases.sentences[phrase["sentence"]], names[phrase["sentence"]]
        pairs.governors[name, phrase["wh"], sentence.lemma(phrase["predicate"])] += 1
        if phrase["embedder"] >= 0:
            pairs.embedders[name, phrase["wh"], governor_name(sentence, phrase["embedder"])] += 1
    return pairs


def _scores(found: Pairs, right: Pairs) -> list[str]:
    """Return the number of right pairs, the precision and the recall, first for governors and then for embedders."""
    cells = []
    for of_found, of_right in zip(found, right, strict=True):
        shared = (of_found & of_right).total()
        cells += [f"{of_right.total():,}", f"{shared / of_found.total():.3f}", f"{shared / of_right.total():.3f}"]
    return cells


def _as_text(sentences: Iterable[Sentence]) -> TextBatch:
    """Return a batch with a document for each sentence, which has nothing but its spelling."""
    texts = [Text.of(Document(str(n), "gold", n), s.spelled(), by_line=True) for n, s in enumerate(sentences)]
    return TextBatch(texts, _READING.load_parser)


def _against_gold(name: str, pattern: Path) -> list[list[str]]:
    batches = read_corpus(find_inputs([str(pattern)]), _READING)
    gold = Sentences.of(sentence for batch in batches for sentence in batch.read(batch.with_wh_word()))
    text, all_gold = _as_text(gold), np.arange(len(gold))
    right, numbers = pairs_of(text, all_gold, lambda _: gold, all_gold), text.with_wh_word()
    return [
        [name, parser, *_scores(pairs_of(text, numbers, read, text.document_indices(numbers)), right)]
        for parser, read in (("spaCy", text.read), ("shallow", text.skim))
    ]


def _against_spacy(data: Path) -> list[list[str]]:
    rows = []
    for file in find_inputs([str(data / RUNNING_DEV)]):
        (batch,) = islice(read_corpus([file], _READING), 1)
        numbers = batch.with_wh_word()
        shallow, full = (pairs_of(batch, numbers, read, numbers) for read in (batch.skim, batch.read))
        rows.append([f"spaCy's parse of {file.name.split('.')[0]}", "shallow", *_scores(shallow, full)])
    return rows


def measure(data: Path) -> None:
    rows = [
        *_against_gold("GUM", data / TREEBANKS / "gum_*.conllu.gz"),
        *_against_gold("English Web Treebank", data / TREEBANKS / "ewt_*.conllu.gz"),
        *_against_spacy(data),
    ]
    header = ["compared with", "parser", "governors", "precision", "recall", "embedders", "precision", "recall"]
    publish("performance.md", "agreement", markdown(header, rows))
