"""Sparing the garbage collector: libraries, models and tokens are millions of objects, and hardly any garbage."""

import gc
from functools import cache


def collect_seldom() -> None:
    gc.set_threshold(100_000)


@cache
def freeze_loaded(job: str) -> None:
    """PySpark collects garbage after each task. Once frozen, what a job has loaded is no longer searched."""
    gc.collect()
    gc.freeze()
