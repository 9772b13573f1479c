"""The `kernel` decorators compile functions with numba, and cache the code on disk so that it cannot go stale.

Under NUMBA_DISABLE_JIT=1 a kernel stays an ordinary Python function, and can be stepped through.

Three things here are not public in numba: the `_nrt` option, the steps of finishing a code library, and what it asks of
a cache locator. pyproject.toml bounds numba's version for them, and tests/miner/test_jit.py checks each.
"""

import ast
import getpass
import hashlib
import os
import tempfile
from collections.abc import Callable
from functools import cache, wraps
from importlib import resources
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import lower_builtin, overload, type_callable

Array = np.ndarray[Any, Any]
ArrayItem = Any  # an item of an array whose dtype comes from `item_type`
Function = TypeVar("Function", bound=Callable[..., Any])


class _CalleeLibrary(JITCodeLibrary):
    """This library holds a kernel that another calls. It is optimized and compiled only within the outermost kernel.

    numba would do both again at each level of calls, which doubles the time to compile.
    """

    codegen = SimpleNamespace(set_env=lambda *_: None)  # there is no machine code to hand Python's objects to

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _CalleeCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _CalleeLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


_WITH_REFCOUNTS = {"nogil": True, "error_model": "numpy", "_nrt": True, "no_cfunc_wrapper": True}
_WITHOUT_REFCOUNTS = _WITH_REFCOUNTS | {"_nrt": False}
_INLINED = _WITHOUT_REFCOUNTS | {"forceinline": True}
_CALLEE = {"pipeline_class": _CalleeCompiler}
INLINED = _INLINED | _CALLEE  # the `jit_options` of an overload that is to be inlined


def kernel(function: Function) -> Function:
    """Compile a function to machine code on its first call.

    Reference counting is off, since it would take longer than most rules do, so the function must not allocate arrays.
    """
    return _compiled(function, _WITHOUT_REFCOUNTS)


def inlined_kernel(function: Function) -> Function:
    """Compile as `kernel` does, and inline the function in its callers. This suits small ones that run per token."""
    return _compiled(function, _INLINED)


def allocating_kernel(function: Function) -> Function:
    """Compile with reference counting, for a function that makes arrays or lists, or gets new ones from a call."""
    return _compiled(function, _WITH_REFCOUNTS)


def lowering_for(function: Callable[..., Any], result: Any, *parameters: Any) -> Callable[[Function], Function]:
    """Register the decorated function as the LLVM lowering that replaces each call to `function` in a kernel.

    A parameter is a numba type, or a class of them. An overload would be compiled anew for each literal that it gets.
    """

    @wraps(function)
    def typer(*arguments: Any) -> Any:
        pairs = list(zip(arguments, parameters, strict=True))
        fits = all(isinstance(actual, declared) for actual, declared in pairs if isinstance(declared, type))
        argument_types = [actual if isinstance(declared, type) else declared for actual, declared in pairs]
        return result(*argument_types) if fits else None

    type_callable(function)(lambda context: typer)
    return lower_builtin(function, *parameters)


def item_type(**fields: type) -> np.dtype[Any]:
    """Return the dtype of an array whose items have these fields as attributes, in kernels and in Python alike."""
    if taken := [name for name in fields if hasattr(np.record, name)]:
        raise NameError(f"A field cannot be called {taken[0]!r}, which numpy uses: choose another name.")
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def _compiled(function: Function, options: dict[str, Any]) -> Function:
    if numba.config.DISABLE_JIT:
        return function

    @cache
    def dispatcher_for_python() -> Any:
        """Build the dispatcher on first use, since most kernels are called only by other kernels."""
        previous = numba.config.CACHE_LOCATOR_CLASSES
        numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.SourceLocator"
        dispatcher = numba.njit(function, cache=cache_folder() is not None, **options)
        numba.config.CACHE_LOCATOR_CLASSES = previous
        return dispatcher

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return dispatcher_for_python()(*arguments)

    # Other kernels reach it as an overload: an njit function is compiled anew for each constant that it is given.
    overload(call, jit_options=options | _CALLEE, strict=False)(lambda *arguments: function)
    return cast(Function, call)


@cache
def cache_folder() -> Path | None:
    """Return the first writable folder for compiled code, or None, in which case each process compiles anew."""
    home = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    candidates: list[Callable[[], Path]] = [
        lambda: Path(os.environ["NUMBA_CACHE_DIR"], "sluice-miner"),
        lambda: home / "sluice-miner",
        lambda: Path(tempfile.gettempdir(), f"sluice-miner-{getpass.getuser()}"),
    ]
    for candidate in candidates:
        try:
            folder = candidate()
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except (KeyError, OSError):
            continue
        if not hasattr(os, "getuid") or folder.stat().st_uid == os.getuid():  # never run another user's code
            return folder
    return None


def cache_path(name: str) -> Path | None:
    """Return a path in the cache that is specific to numba's version and options, or None if nothing is cached."""
    folder, suffix = cache_folder(), "-checked" if numba.config.BOUNDSCHECK else ""
    if not folder or numba.config.DISABLE_JIT:
        return None
    return folder / f"numba-{numba.__version__}" / f"{name}{suffix}"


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


class SourceLocator:
    """A SourceLocator tells numba where a kernel's compiled code is cached.

    numba's locators check only the function's file, so cached code would outlive a change to a word list that it uses.
    This one keys it by a hash of the source of its module and, recursively, of each `from miner.x import y` there.
    """

    def __init__(self, function: Any) -> None:
        self._py_file = function.__code__.co_filename  # numba's warnings name it
        self.line = function.__code__.co_firstlineno
        self.stamp = _fingerprint(function.__module__)

    @classmethod
    def from_function(cls, py_func: Any, py_file: str) -> "SourceLocator":
        return cls(py_func)

    def get_cache_path(self) -> str:
        return str(cache_path(self.stamp))

    def ensure_cache_path(self) -> None:
        os.makedirs(self.get_cache_path(), exist_ok=True)

    def get_source_stamp(self) -> str:
        return self.stamp

    def get_disambiguator(self) -> str:
        return str(self.line)
