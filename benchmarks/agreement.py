"""What `pmi` loses on text by parsing only each WH-word's clause."""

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


def pairs_in(counts: OvertCounts) -> Counter[tuple[str, str]]:
    return Counter((row["wh_type"], row["governor"]) for row in counts.take() for _ in range(row["count"]))


def agreement(data: Path) -> None:
    rows, counts = [], OvertCounts(default_detector())
    for file in find_inputs([str(data / RUNNING_DEV)]):
        (batch,) = islice(read_corpus([file], ReadOptions(parser="spacy")), 1)
        counts.add(batch, prefilter=True)
        by_clause = pairs_in(counts)
        for phrases in wh_phrases(batch):
            counts.add_phrases(phrases)
        whole = pairs_in(counts)
        shares = (f"{(by_clause & whole).total() / each.total():.1%}" for each in (whole, by_clause))
        rows.append([file.name.split(".")[0], f"{whole.total():,}", *shares])
    header = ["genre", "pairs in a full parse", "of those, counted", "of those counted, in the full parse"]
    publish("performance.md", "agreement", markdown(header, rows))
