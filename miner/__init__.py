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

__all__ = ["Candidate", "MinerError", "Passage", "Sluice", "npmi", "open_run", "resolve", "resolve_many"]
__version__ = "0.2.0"
_HOMES = {"resolve": "miner.api", "resolve_many": "miner.api", "npmi": "miner.api", "open_run": "miner.api"}

# These libraries report to their makers unless told not to before they load. Every process of ours starts here.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")


def __getattr__(name: str) -> Any:
    """Loaded on first use, since they bring in numba."""
    if name not in __all__:
        raise AttributeError(f"module 'miner' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES.get(name, "miner.pipeline.sluice")), name)
