"""Measure what `pmi` loses on text by parsing only the words around each WH-word, for docs/performance.md."""

from collections import Counter
from itertools import islice
from pathlib import Path

from benchmarks.data import RUNNING_DEV
from benchmarks.pages import markdown, publish
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.models.model_files import default_detector
from miner.pipeline.counting import OvertCounts
from miner.pipeline.phrases import wh_phrases


def take_pairs(counts: OvertCounts) -> Counter[tuple[str, str]]:
    """Empty the counts, and return them by WH type and governor."""
    return Counter((row["wh_type"], row["governor"]) for row in counts.take() for _ in range(row["count"]))


def measure(data: Path) -> None:
    rows, counts = [], OvertCounts(default_detector())
    for file in find_inputs([str(data / RUNNING_DEV)]):
        (batch,) = islice(read_corpus([file], ReadOptions(parser="spacy")), 1)
        counts.add(batch, prefilter=True)
        by_clause = take_pairs(counts)
        for phrases in wh_phrases(batch):
            counts.add_phrases(phrases)
        by_sentence = take_pairs(counts)
        shared = (by_clause & by_sentence).total()
        recall, precision = shared / by_sentence.total(), shared / by_clause.total()
        rows.append([file.name.split(".")[0], f"{by_sentence.total():,}", f"{recall:.1%}", f"{precision:.1%}"])
    header = ["genre", "pairs in a full parse", "of those, counted", "of those counted, in the full parse"]
    publish("performance.md", "agreement", markdown(header, rows))
