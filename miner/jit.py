"""The `kernel` decorator: numba compilation with a disk cache that cannot go stale.

numba checks only a function's own file, so a cached kernel would outlive a change to a kernel or word list that it
uses. Ours are filed under a hash of their module and all that it imports from this package, wherever that is installed.
"""

import ast
import getpass
import hashlib
import os
import tempfile
from collections.abc import Callable
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, config, types

Array = np.ndarray[Any, Any]
Function = TypeVar("Function", bound=Callable[..., Any])
INLINED = {"_nrt": False, "forceinline": True}


def kernel(function: Function) -> Function:
    """Compile a function to machine code on its first call.

    It counts no references to arrays, which would take longer than most rules do, so it must not come to own one.
    """
    return _compiled(function, _nrt=False)


def inlined_kernel(function: Function) -> Function:
    """A small kernel on the path of every token."""
    return _compiled(function, **INLINED)


def allocating_kernel(function: Function) -> Function:
    """A kernel that makes arrays or lists, or is handed new ones by another."""
    return _compiled(function, _nrt=True)


def _compiled(function: Function, **options: bool) -> Function:
    compiled = numba.njit(function, nogil=True, error_model="numpy", **options)
    # One version serves all integer widths and constants; numba would compile one for each.
    template = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: template(tuple(map(_widened, args)), kws)
    if cache_folder():
        usual, config.CACHE_LOCATOR_CLASSES = config.CACHE_LOCATOR_CLASSES, f"{__name__}.SourceLocator"
        compiled.enable_caching()
        config.CACHE_LOCATOR_CLASSES = usual
    return cast(Function, compiled)


def _widened(kind: Any) -> Any:
    return types.int64 if isinstance(kind, types.Integer) and kind != types.uint64 else numba.types.unliteral(kind)


@cache
def cache_folder() -> Path | None:
    """The first writable place for compiled code; with none, kernels are compiled in each process."""
    home = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    places: list[Callable[[], Path]] = [
        lambda: Path(os.environ["NUMBA_CACHE_DIR"], "sluice-miner"),
        lambda: home / "sluice-miner",
        lambda: Path(tempfile.gettempdir(), f"sluice-miner-{getpass.getuser()}"),
    ]
    for place in places:
        try:
            folder = place()
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except (KeyError, OSError):
            continue
        if not hasattr(os, "getuid") or folder.stat().st_uid == os.getuid():  # never run another user's code
            return folder
    return None


@cache
def _source(module: str) -> bytes:
    path = resources.files("miner").joinpath("/".join(module.split(".")[1:]) + ".py")
    return path.read_bytes() if path.is_file() else b""


@cache
def _fingerprint(module: str) -> str:
    digest = hashlib.sha256(module.encode() + _source(module))
    for node in ast.parse(_source(module)).body:
        if isinstance(node, ast.ImportFrom) and node.module and node.module.startswith("miner."):
            for name in [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]:
                digest.update(_fingerprint(name).encode())
    return digest.hexdigest()[:20]


class SourceLocator(caching._CacheLocator):
    """Tells numba where a kernel's compiled code is kept."""

    def __init__(self, function: Any) -> None:
        self._py_file = function.__code__.co_filename
        self.line = function.__code__.co_firstlineno
        self.stamp = _fingerprint(function.__module__) + ("-checked" if config.BOUNDSCHECK else "")

    @classmethod
    def from_function(cls, py_func: Any, py_file: str) -> "SourceLocator":
        return cls(py_func)

    def get_cache_path(self) -> str:
        return f"{cache_folder()}/numba-{numba.__version__}/{self.stamp}"

    def get_source_stamp(self) -> str:
        return self.stamp

    def get_disambiguator(self) -> str:
        return str(self.line)
