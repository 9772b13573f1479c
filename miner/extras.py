"""This module imports optional dependencies."""

import importlib
import shutil
import sys
from types import ModuleType, SimpleNamespace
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
    """Import a module, but not a large library that it would import only because that is installed.

    The library seems to be missing for the time of this one import, unless it is loaded already.
    """

    def find_spec(name: str, *_: Any) -> None:
        if name == unwanted:
            raise ModuleNotFoundError(name, name=name)

    finder: Any = SimpleNamespace(find_spec=find_spec)
    sys.meta_path.insert(0, finder)
    try:
        return importlib.import_module(module)
    finally:
        sys.meta_path.remove(finder)


def conda_client() -> str | None:
    return next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
