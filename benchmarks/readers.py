"""Measure each text reader's speed and memory on the same news in every layout, for docs/performance.md."""

import gzip
import json
import resource
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpora
from benchmarks.driver import Driver, start_driver
from benchmarks.harness import CORES, FAST_WITH_SPACY, read_record
from benchmarks.layouts import LAYOUTS, TokenLists, tarred, zipped
from benchmarks.pages import markdown, publish, two_digits
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.syntax.documents import Document
from miner.syntax.spelling import detokenize
from miner.text.texts import Text
from miner.text.tokenizer import rough_tokens

_ARTICLES = 1500  # enough to fill a reader's buffers in every layout
_MINED_ARTICLES = 1500  # for each core
_ARCHIVES = {"zip": zipped, "tar": lambda members: gzip.compress(tarred(members), 1)}


class ReaderCost(NamedTuple):
    words: int
    seconds: float
    megabytes: float


def _articles(data: Path) -> Iterator[TokenLists]:
    for line in corpora.news(data):
        text = Text.of(Document("", "", 0), json.loads(line)["text"])
        yield [rough_tokens(text.sentence(n).text) for n in range(len(text.spans))]


def _write(name: str, articles: list[TokenLists], folder: Path) -> Path:
    folder.mkdir(parents=True)
    if name in _ARCHIVES:
        members = ((f"{n}.txt", "\n".join(map(detokenize, article)).encode()) for n, article in enumerate(articles))
        (folder / name).write_bytes(_ARCHIVES[name](members))
    else:
        (folder / LAYOUTS[name].file_name).write_bytes(LAYOUTS[name].content(articles))
    return folder


def _time_reading(folder: Path) -> ReaderCost:
    """Time the reading of a folder, and then delete it. One batch is read beforehand, to load the kernels."""
    batches = read_corpus(find_inputs([str(folder)]), ReadOptions())
    next(batches)
    batches, began = read_corpus(find_inputs([str(folder)]), ReadOptions()), time.process_time()
    words = sum(document.tokens for batch in batches for document in batch.documents)
    seconds = time.process_time() - began
    shutil.rmtree(folder)
    return ReaderCost(words, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def _time_mining(driver: Driver, name: str, articles: list[TokenLists], work: Path) -> tuple[float, int]:
    """Return the speed of `mine` on a layout, in words per second per core, and the number of sluices that it finds."""
    timings = []
    for size, count in (("small", _MINED_ARTICLES // 20), ("large", _MINED_ARTICLES)):
        for core in range(CORES):
            _write(name, articles[core : count * CORES : CORES], work / size / str(core))
        timings.append(driver.run("mine", work / size, work / "out", "--force", *FAST_WITH_SPACY))
    seconds, words = timings[1] - timings[0]
    return words / seconds / CORES, read_record(work / "out", "mine")["counts"]["sluices"]


def _time_all_readers(data: Path, work: Path) -> tuple[list[TokenLists], dict[str, list[ReaderCost]]]:
    """Return the articles, and each layout's measurements on one copy of them and on ten."""
    # A forked process inherits its parent's peak memory, so the fork server starts before the articles are loaded.
    with ProcessPoolExecutor(CORES, get_context("forkserver"), max_tasks_per_child=1) as pool:
        pool.submit(int).result()
        articles = list(islice(_articles(data), max(_ARTICLES, _MINED_ARTICLES * CORES)))
        futures = {}
        for name in (*LAYOUTS, *_ARCHIVES):
            folders = (_write(name, articles[:_ARTICLES] * n, work / f"{name} {n}") for n in (1, 10))
            futures[name] = [pool.submit(_time_reading, folder) for folder in folders]
        return articles, {name: [future.result() for future in pair] for name, pair in futures.items()}


def measure(data: Path, work: Path) -> None:
    articles, costs = _time_all_readers(data, work)
    rows = []
    with start_driver() as driver:
        _time_mining(driver, "jsonl", articles, work / "warm")
        for name, (small, large) in costs.items():
            rate, sluices = _time_mining(driver, name, articles, work / name)
            speeds = map(two_digits, (large.words / large.seconds, rate))
            rows.append([f"`{name}`", *speeds, str(sluices), f"{small.megabytes:.0f}", f"{large.megabytes:.0f}"])
            print(*rows[-1], flush=True)
    header = ["layout", "reading alone", "`mine`", "sluices found", "MB in reading", "MB on ten times as much"]
    publish("performance.md", "readers", markdown(header, rows))
