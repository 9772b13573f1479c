"""Optional dependencies."""

import importlib
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.abc import MetaPathFinder
from typing import Any

from miner.errors import MinerError


def require(module: str, extra: str) -> Any:
    """Import a module that one of our extras installs, or one of ours that needs such a module."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        missing = (error.name or module).partition(".")[0]
        raise MinerError(f"This needs {missing} ({error}). In the checkout, run: pip install '.[{extra}]'") from error


class _Refusing(MetaPathFinder):
    def __init__(self, libraries: tuple[str, ...]) -> None:
        self.libraries = libraries

    def find_spec(self, name: str, path: Any, target: Any = None) -> None:
        if name in self.libraries:
            raise ModuleNotFoundError(name, name=name)


@contextmanager
def block_imports(*libraries: str) -> Iterator[None]:
    """Unless they are loaded already, they seem not to be installed, to others that would import them just in case."""
    sys.meta_path.insert(0, finder := _Refusing(libraries))
    try:
        yield
    finally:
        sys.meta_path.remove(finder)


def conda_client() -> str | None:
    return next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
