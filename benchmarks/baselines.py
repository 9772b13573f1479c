"""Jobs are timed against these functions, each of which reads one file.

`decompress` and `decode_parquet` are the floors. The `with_` functions use a common library, and return a word count.
"""

import gzip
import json
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from isal import igzip

from benchmarks.harness import CORES
from miner.parsing.spacy_parser import MODEL


def time_on_all_cores(function: Callable[[Path], int], paths: Sequence[Path]) -> tuple[float, int]:
    """Apply a function to every file. Return the seconds, without the processes' start-up, and the results' sum."""
    with ProcessPoolExecutor(CORES, get_context("spawn")) as pool:
        list(pool.map(_warm_up, [function] * CORES))
        began = time.perf_counter()
        total = sum(pool.map(function, paths))
        return time.perf_counter() - began, total


def _warm_up(function: Callable[[Path], int]) -> None:
    if function is with_spacy:
        _spacy_pipeline()
    time.sleep(1)  # so that every process gets one call, and imports this module


def decompress(path: Path) -> int:
    buffer, total = bytearray(1 << 20), 0
    with igzip.open(path) as file:
        while size := file.readinto(buffer):
            total += size
    return total


def decode_parquet(path: Path) -> int:
    return sum(map(len, pq.ParquetFile(path).iter_batches(8192, use_threads=False)))


@cache
def _spacy_pipeline() -> Any:
    import spacy

    return spacy.load(MODEL, exclude=["ner"])


def with_spacy(path: Path) -> int:
    with gzip.open(path) as file:
        texts = [json.loads(line)["text"] for line in file]
    return sum(len(doc.text.split()) for doc in _spacy_pipeline().pipe(texts, batch_size=8))


def with_conllu(path: Path) -> int:
    import conllu

    with gzip.open(path, "rt") as file:
        return sum(isinstance(token["id"], int) for sentence in conllu.parse_incr(file) for token in sentence)


def with_nltk(path: Path) -> int:
    from nltk import Tree

    with gzip.open(path, "rt") as file:
        return len(Tree.fromstring(f"(FILE {file.read()})").leaves())


def with_pyarrow(path: Path) -> int:
    batches = pq.ParquetFile(path).iter_batches(8192, use_threads=False)
    return sum(len(row["words"] or ()) for batch in batches for row in batch.to_pylist())
