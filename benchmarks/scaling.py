"""Measure how `mine` scales with the number of cores, and with the number of shards."""

from pathlib import Path

from benchmarks import corpora
from benchmarks.driver import start_driver
from benchmarks.harness import FAST, FAST_WITH_SPACY, repeat_shard, run_job
from benchmarks.pages import markdown, publish
from benchmarks.timer import Timer

FILES = 4
_ARTICLES = 8000


def measure_cores(data: Path, seed: Path, work: Path, files_per_core: int, rounds: int) -> None:
    pairs = {
        "Annotated Gigaword": corpora.copies(seed, work / "xml", files_per_core),
        "text": corpora.articles(corpora.news(data), work / "news", _ARTICLES),
    }
    with start_driver(cores=1) as one, start_driver(cores=2) as two:
        timers = Timer(one, work / "one"), Timer(two, work / "two")
        for _ in range(rounds):
            for name, pair in pairs.items():
                for timer in timers:
                    timer.time_job(name, "mine", pair, *FAST_WITH_SPACY)
    rows = [[name, f"{timers[1].rate(name) / timers[0].rate(name):.2f} times as fast"] for name in pairs]
    publish("performance.md", "cores", markdown(["corpus", "two cores against one"], rows))


def measure_shards(seed: Path, work: Path) -> None:
    run_job("mine", seed, work / "out", "--limit", "1")  # compiles the kernels
    sizes = FILES, 5 * FILES, 10 * FILES
    small, medium, large = runs = [
        run_job("mine", repeat_shard(seed, work / "many", files, 2), work / "out", *FAST) for files in sizes
    ]
    print("\nmine with fast, as the corpus grows")
    for files, run in zip(sizes, runs, strict=True):
        print(f"{files} shards: {run.seconds:.1f} s; driver {run.driver_mb:.0f}, JVM {run.jvm_mb:.0f} MB")
    early, late = (medium.seconds - small.seconds) / (4 * FILES), (large.seconds - medium.seconds) / (5 * FILES)
    print(f"A further shard costs {early:.2f} s, and later {late:.2f} s")
