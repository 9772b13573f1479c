"""Keeping a worker quick."""

import gc
from functools import cache


@cache
def freeze_loaded(job: str) -> None:
    """PySpark collects garbage after each task. Once frozen, what a job has loaded is no longer searched."""
    gc.collect()
    gc.freeze()
