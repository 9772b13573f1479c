"""The speed and memory of each reader of text, on the same news in every layout, for docs/performance.md."""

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
from benchmarks.drivers import Driver, driver_of
from benchmarks.harness import CORES, FAST, ROOT
from benchmarks.layouts import LAYOUTS, Sentences, tarred, zipped
from benchmarks.pages import markdown, publish
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.syntax.documents import Document
from miner.syntax.spelling import detokenize, rough_tokens
from miner.text.texts import Text

_ARTICLES = 1500  # enough to fill a reader's buffers in every layout
_MINED_ARTICLES = 500  # for each core
_ARCHIVES = {"zip": zipped, "tar": lambda members: gzip.compress(tarred(members), 1)}


class Reading(NamedTuple):
    words: int
    seconds: float
    megabytes: float


def _articles(data: Path) -> Iterator[Sentences]:
    for line in corpora.news(data):
        text = Text.of(Document("", "", 0), json.loads(line)["text"])
        yield [rough_tokens(text.sentence(n).text) for n in range(len(text.spans))]


def _written(name: str, articles: list[Sentences], folder: Path) -> Path:
    folder.mkdir(parents=True)
    if name in _ARCHIVES:
        members = ((f"{n}.txt", "\n".join(map(detokenize, own)).encode()) for n, own in enumerate(articles))
        (folder / name).write_bytes(_ARCHIVES[name](members))
    else:
        (folder / LAYOUTS[name].file_name).write_bytes(LAYOUTS[name].content(articles))
    return folder


def _read(folder: Path) -> Reading:
    """The first batch is not timed: it loads the kernels."""
    batches = read_corpus(find_inputs([str(folder)]), ReadOptions())
    next(batches)
    batches, began = read_corpus(find_inputs([str(folder)]), ReadOptions()), time.process_time()
    words = sum(document.tokens for batch in batches for document in batch.documents)
    seconds = time.process_time() - began
    shutil.rmtree(folder)
    return Reading(words, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def _mined(driver: Driver, name: str, articles: list[Sentences], work: Path) -> tuple[float, int]:
    """Words a second on a core, and the sluices."""
    timed = []
    for size, count in (("small", _MINED_ARTICLES // 20), ("large", _MINED_ARTICLES)):
        for core in range(CORES):
            _written(name, articles[core : count * CORES : CORES], work / size / str(core))
        timed.append(driver.time("mine", work / size, work / "out", "--force", "--parser", "spacy", *FAST))
    seconds, words = timed[1] - timed[0]
    return words / seconds / CORES, json.loads((work / "out" / "mine.json").read_text())["counts"]["sluices"]


def _readings(data: Path, work: Path) -> tuple[list[Sentences], dict[str, list[Reading]]]:
    """The articles, and each layout's readings of the two sizes."""
    # A new process reports the peak of the one that it came from, so theirs is started before the articles are loaded.
    with ProcessPoolExecutor(CORES, get_context("forkserver"), max_tasks_per_child=1) as fresh:
        fresh.submit(int).result()
        articles = list(islice(_articles(data), max(_ARTICLES, _MINED_ARTICLES * CORES)))
        started = {
            name: [fresh.submit(_read, _written(name, articles[:_ARTICLES] * n, work / f"{name} {n}")) for n in (1, 10)]
            for name in (*LAYOUTS, *_ARCHIVES)
        }
        return articles, {name: [each.result() for each in sizes] for name, sizes in started.items()}


def readers(data: Path, work: Path) -> None:
    (articles, readings), rows = _readings(data, work), []
    with driver_of(ROOT, CORES) as driver:
        _mined(driver, "jsonl", articles, work / "warm")
        for name, (small, large) in readings.items():
            rate, sluices = _mined(driver, name, articles, work / name)
            speeds = (f"{float(f'{each:.2g}'):,.0f}" for each in (large.words / large.seconds, rate))
            rows.append([f"`{name}`", *speeds, str(sluices), f"{small.megabytes:.0f}", f"{large.megabytes:.0f}"])
            print(*rows[-1], flush=True)
    header = ["layout", "reading alone", "`mine`", "sluices found", "MB in reading", "MB on ten times as much"]
    publish("performance.md", "readers", markdown(header, rows))
