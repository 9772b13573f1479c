"""These calls save the garbage collector work. Libraries, models and tokens are millions of objects, and no garbage."""

import gc
from functools import cache


def collect_seldom() -> None:
    gc.set_threshold(100_000)


@cache
def freeze_loaded(job: str) -> None:
    """Hide what a job has loaded from the garbage collection that PySpark runs after each task."""
    gc.collect()
    gc.freeze()
