"""Find sluices and resolve them: `miner.resolve("She left, but I don't know why.")`.

The names in `__all__` are the whole public Python interface. The modules below are not part of it.
"""

import importlib
import os
from typing import TYPE_CHECKING, Any

from miner.errors import MinerError

if TYPE_CHECKING:
    from miner.api import npmi, open_run, resolve, resolve_many
    from miner.pipeline.sluice import Candidate, Passage, Sluice
    from miner.spark.frames import resolve_spark

__all__ = [
    "Candidate",
    "MinerError",
    "Passage",
    "Sluice",
    "npmi",
    "open_run",
    "resolve",
    "resolve_many",
    "resolve_spark",
]
__version__ = "0.2.0"

# These libraries report to their makers unless told not to before they load. Every process of ours starts here.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")


def __getattr__(name: str) -> Any:
    """Import a public name on its first use, since the modules behind it load numba."""
    if name not in __all__:
        raise AttributeError(f"module 'miner' has no attribute {name!r}")
    if name == "resolve_spark":
        return importlib.import_module("miner.spark.frames").resolve_spark
    is_class = name[0].isupper()
    return getattr(importlib.import_module("miner.pipeline.sluice" if is_class else "miner.api"), name)
