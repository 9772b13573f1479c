"""Optional dependencies."""

import importlib
import shutil
from typing import Any

from miner.errors import MinerError


def require(module: str, extra: str) -> Any:
    """Import a module that one of our extras installs, or one of ours that needs such a module."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        missing = (error.name or module).partition(".")[0]
        raise MinerError(f"This needs {missing} ({error}). In the checkout, run: pip install '.[{extra}]'") from error


def conda_client() -> str | None:
    return next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
