"""Filling the cache of kernels, by importing every module that defines one."""

import importlib
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from multiprocessing import get_context
from pathlib import Path

from trifree import machine
from trifree.console import tell


def compile_kernels() -> None:
    """Compile what the cache lacks, on all cores."""
    tell("Compiling with Numba, unless that is done already. It takes up to half a minute.")
    # A package's modules share kernels, so one process takes them all.
    packages = groupby(_kernel_modules(), lambda module: module.rpartition(".")[0])
    with ProcessPoolExecutor(min(machine.cores(), 4), get_context("spawn")) as pool:
        list(pool.map(_load, [list(modules) for _, modules in packages]))


def _kernel_modules() -> Iterator[str]:
    for package in ("trifree.solvers", "trifree.instances", "trifree"):
        folder = Path(importlib.import_module(package).__path__[0])
        for file in sorted(folder.rglob("*.py")):
            if b"\n@kernel(" in file.read_bytes():
                yield ".".join((package, *file.relative_to(folder).with_suffix("").parts))


def _load(modules: list[str]) -> None:
    from trifree import jit

    with jit.COMPILATIONS.announced_by(lambda: None):
        for module in modules:
            importlib.import_module(module)
