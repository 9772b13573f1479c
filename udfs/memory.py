"""Keeping a worker small and quick."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from miner.parsing import stanza_parser


@contextmanager
def sparing_torch(parser: str) -> Iterator[None]:
    """spaCy imports PyTorch wherever it is installed, at a cost of 480 MB, and our pipeline has no use for it.

    stanza does need it. So does a tagger, which has loaded it by now.
    """
    if "torch" in sys.modules or (parser != "spacy" and stanza_parser.installed()):
        yield
        return
    sys.modules["torch"] = None  # type: ignore[assignment]  # Python then refuses the import
    try:
        yield
    finally:
        del sys.modules["torch"]


@cache
def freeze_loaded(job: str) -> None:
    """PySpark collects garbage after each task. Once frozen, what a job has loaded is no longer searched."""
    gc.collect()
    gc.freeze()
