"""Numba compilation, with a cache that cannot go stale."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import event
from numba.core.dispatcher import Dispatcher

from trifree.console import tell_compiling

_CACHE = Path(numba.config.CACHE_DIR or platformdirs.user_cache_path("trifree") / "kernels")


class _Compilations(event.Listener):
    """Hears of each kernel that this process has to compile, because the cache lacks it."""

    def __init__(self) -> None:
        self.happened = False
        self.announce: Callable[[], None] = tell_compiling

    def on_start(self, _: event.Event) -> None:
        if not self.happened:
            self.announce()
        self.happened = True

    def on_end(self, _: event.Event) -> None:
        pass

    @contextmanager
    def announced_by(self, announce: Callable[[], None]) -> Iterator[None]:
        """For a process that has no terminal of its own."""
        self.announce = announce
        try:
            yield
        finally:
            self.announce = tell_compiling


COMPILATIONS = _Compilations()
"""Whether this process has compiled a kernel, and how it tells the user so."""


def kernel(
    signature: str | None = None, **flags: Any
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """A decorator that compiles a function with Numba, without the GIL.

    Import kernels of other files by name, since that is how the cache finds them.

    Args:
        signature: Numba's signature, such as "i8(f8[::1])". Give one to a kernel that Python calls:
            importing its module then loads it, so that compilation is never timed. A kernel that
            only other kernels call needs none.
        **flags: Further options of `numba.njit`, such as `inline="always"`.
    """

    def compile_function(function: Callable[..., Any]) -> Callable[..., Any]:
        options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **flags}
        if signature is None:
            return numba.njit(no_cpython_wrapper=True, **options)(function)
        # Numba watches only a kernel's own file, and misses a change to a kernel that it calls.
        previous = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(_CACHE / _digest(function))
        try:
            with event.install_listener("numba:compile", COMPILATIONS):
                return numba.njit(signature, cache=True, **options)(function)
        finally:
            numba.config.CACHE_DIR = previous

    return compile_function


def _digest(function: Callable[..., Any]) -> str:
    """A hash of the function's file, and of the files of all kernels that it can reach."""
    sources = {__file__: Path(__file__).read_bytes()}
    pending = [function]
    while pending:
        current = pending.pop()
        file = current.__code__.co_filename
        if file not in sources:
            sources[file] = Path(file).read_bytes()
            visible = current.__globals__.values()
            pending += [value.py_func for value in visible if isinstance(value, Dispatcher)]
    return hashlib.sha256(b"".join(sorted(sources.values()))).hexdigest()[:16]
