"""A Timer times jobs and their baselines, and keeps the timings by name.

A job's time is its time on a large corpus minus its time on a small one, which cancels its start-up. A shared machine's
speed drifts, so callers alternate between the measurements that they compare, for several rounds.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.baselines import time_on_all_cores
from benchmarks.corpora import CorpusPair
from benchmarks.driver import Driver, Timing
from benchmarks.harness import CORES, read_record


class Timer:
    def __init__(self, driver: Driver, output: Path) -> None:
        self.driver, self.output = driver, output
        self.timings: dict[str, list[Timing]] = defaultdict(list)

    def time_job(self, name: str, job: str, corpora: CorpusPair, *options: str, rescore: bool = False) -> None:
        """Time a job. With `rescore`, it reuses the output of its last run, which must have read the same corpora."""
        options = options if rescore else (*options, "--force")
        if not rescore and name not in self.timings:  # or the small corpus would pay for what the workers load
            self.driver.run(job, corpora.small, self.output / job / "small", *options)
        small = self.driver.run(job, corpora.small, self.output / job / "small", *options)
        large = self.driver.run(job, corpora.large, self.output / job / "large", *options)
        self.add(name, large - small)

    def time_floor(self, name: str, decode: Callable[[Path], int], files: Sequence[Path], words: int) -> None:
        """Time a function that only decompresses or decodes the files, and so cannot count their words."""
        self.add(name, Timing(time_on_all_cores(decode, files)[0], words))

    def time_baseline(self, name: str, count_words: Callable[[Path], int], files: Sequence[Path]) -> None:
        self.add(name, Timing(*time_on_all_cores(count_words, files)))

    def add(self, name: str, timing: Timing) -> None:
        print(f"{name}: {timing.words:,} words in {timing.seconds:.1f} s", flush=True)
        self.timings[name].append(timing)

    def words_mined(self) -> int:
        """Return the size of the large corpus that `mine` read last."""
        return read_record(self.output / "mine" / "large", "mine")["counts"]["tokens"]

    def rate(self, name: str) -> float:
        """Return the words per second per core, over all rounds."""
        timings = self.timings[name]
        return sum(timing.words for timing in timings) / sum(timing.seconds for timing in timings) / CORES

    def time_ratio(self, name: str, other: str) -> float:
        """Return how many times as long as `other` a measurement takes for the same number of words."""
        return self.rate(other) / self.rate(name)
