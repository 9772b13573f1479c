"""This module imports optional dependencies."""

import importlib
import shutil
import sys
from types import ModuleType
from typing import Any

from miner.errors import MinerError


def require(module: str, extra: str) -> Any:
    """Import a module that one of our extras installs, or one of ours that needs such a module."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        missing = (error.name or module).partition(".")[0]
        raise MinerError(f"This needs {missing} ({error}). In the checkout, run: pip install '.[{extra}]'") from error


def import_without(module: str, unwanted: str) -> ModuleType:
    """Import a module, but not a large library that it would import only because that is installed."""
    if unwanted in sys.modules:
        return importlib.import_module(module)
    sys.modules[unwanted] = None  # type: ignore[assignment]  # Python's way to make an import fail
    try:
        return importlib.import_module(module)
    finally:
        del sys.modules[unwanted]


def conda_client() -> str | None:
    return next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
