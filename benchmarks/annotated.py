"""Both jobs on Annotated Gigaword, beside decompression alone and beside lxml."""

import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.parquet as pq
from isal import igzip

from benchmarks import usual_way
from benchmarks.harness import CORES, FAST, repeated, run_job

COPIES = 5  # of the seed shard in a file


def _decompress(path: str) -> int:
    buffer, total = bytearray(1 << 20), 0
    with igzip.open(path) as file:
        while size := file.readinto(buffer):
            total += size
    return total


class _Timed(NamedTuple):
    seconds: float
    results: list[Any]


def _on_all_cores(function: Callable[[str], Any], paths: list[Path]) -> _Timed:
    began = time.perf_counter()
    with ProcessPoolExecutor(CORES) as pool:
        results = list(pool.map(function, map(str, paths)))
    return _Timed(time.perf_counter() - began, results)


def speed(seed: Path, work: Path, files_per_core: int) -> None:
    corpus = repeated(seed, work / "large", files_per_core * CORES, COPIES)
    files = sorted(corpus.glob("*.gz"))
    run_job("resolve", seed, work / "out")  # compiles the kernels
    # A shared machine's speed drifts, so half of the floor is taken before each job and half after.
    halves = [_on_all_cores(_decompress, files[: len(files) // 2])]
    runs = {}
    for job in ("pmi", "resolve"):
        runs[job] = run_job(job, corpus, work / "out", *(FAST if job == "resolve" else ()))
        halves.append(_on_all_cores(_decompress, files[: len(files) // 2]))
    lxml_seconds, counted = _on_all_cores(usual_way.count, [seed] * CORES)
    times = len(files) * COPIES
    usual = lxml_seconds * times / CORES

    overt, sluices = counted[0]
    ours = Counter({(r["wh_type"], r["governor"]): r["count"] for r in pq.read_table(work / "out" / "pmi").to_pylist()})
    if ours != Counter({pair: n * times for pair, n in overt.items()}):
        raise SystemExit("pmi and lxml disagree on the counts.")
    if runs["resolve"].record["counts"]["sluices"] != sluices * times:
        raise SystemExit("resolve and lxml disagree on the number of sluices.")

    tokens, size = runs["pmi"].record["counts"]["tokens"], halves[0].results[0] * len(files)
    print(f"\n{tokens / 1e6:,.0f} million tokens, {size / 1e9:,.0f} GB of XML, {CORES} cores. The counts equal lxml's.")
    print(f"lxml: {usual:,.0f} s, scaled from {CORES}/{times} of the corpus")
    for n, (job, run) in enumerate(runs.items()):
        floor = (halves[n].seconds + halves[n + 1].seconds) / 2 * len(files) / (len(files) // 2)
        print(
            f"{job}: {run.seconds:.1f} s, {run.seconds / floor:.2f} times decompression ({floor:.1f} s), "
            f"{usual / run.seconds:.0f} times faster than lxml"
        )


def models(seed: Path, work: Path) -> None:
    corpus = repeated(seed, work / "large", 2 * CORES, COPIES)
    floor = _on_all_cores(_decompress, sorted(corpus.glob("*.gz"))).seconds * CORES
    print("\nresolve's tasks against decompression, without Spark's start-up")
    for model in ("hillclimb", "fast", "best"):
        seconds = run_job("resolve", corpus, work / "out", "--model", model).record["timings"]["task_seconds"]
        print(f"{model}: {seconds / floor:.2f} times")


def memory(seed: Path, work: Path) -> None:
    print("\nPeak memory of a worker")
    for job, *options in (["pmi"], ["resolve", *FAST], ["resolve", "--model", "best"]):
        runs = (run_job(job, repeated(seed, work / "one", 1, n), work / "out", *options) for n in (1, 10))
        small, large = (run.worker_mb for run in runs)
        print(job, *options, f"takes {small:.0f} MB, and {large:.0f} MB on a shard ten times larger")
