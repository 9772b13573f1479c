"""Timing jobs and their rivals, under names.

A job's time is that of a large corpus less that of a small one, which takes out its start-up. A shared machine's speed
drifts, so all that is compared is timed in turn, for several rounds.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from benchmarks import rivals
from benchmarks.corpora import Sizes
from benchmarks.drivers import Driver, Timed
from benchmarks.harness import CORES


class Clock:
    def __init__(self, output: Path) -> None:
        self.output = output
        self.times: dict[str, list[Timed]] = defaultdict(list)

    def job(self, name: str, driver: Driver, job: str, sizes: Sizes, *options: Any, again: bool = False) -> None:
        """`again` is on the folders that the same sizes were last mined into."""
        options = options if again else (*options, "--force")
        if not again and name not in self.times:  # or the small size would pay for what the workers load
            driver.time(job, sizes.small, self.output / job / "small", *options)
        small, large = (
            driver.time(job, corpus, self.output / job / size, *options) for size, corpus in sizes._asdict().items()
        )
        self.note(name, large - small)

    def words_in(self, job: str) -> int:
        """Of the large size that it last read."""
        return json.loads((self.output / job / "large" / f"{job}.json").read_text())["counts"]["tokens"]

    def floor(self, name: str, function: Callable[[Path], int], files: Sequence[Path], words: int) -> None:
        self.note(name, Timed(rivals.on_all_cores(function, files)[0], words))

    def rival(self, name: str, function: Callable[[Path], int], files: Sequence[Path]) -> None:
        self.note(name, Timed(*rivals.on_all_cores(function, files)))

    def rate(self, name: str) -> float:
        """Words a second on a core."""
        return sum(each.words for each in self.times[name]) / sum(each.seconds for each in self.times[name]) / CORES

    def ratio(self, name: str, other: str) -> float:
        """How many times as long as the other it takes."""
        return self.rate(other) / self.rate(name)

    def note(self, name: str, timed: Timed) -> None:
        print(f"{name}: {timed.words:,} words in {timed.seconds:.1f} s", flush=True)
        self.times[name].append(timed)
