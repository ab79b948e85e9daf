"""Timing, peak memory and printing, for the scripts beside this one."""

import math
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence

MARKET = "market1501-train.npz"


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest wall time of a few calls, which is the one that noise touched least."""
    best = math.inf
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        best = min(best, time.perf_counter() - start)
    return best


def process_cost(command: Sequence[str], status: int = 0) -> tuple[float, int]:
    """The wall time of a command, and the peak bytes of the largest process that it waited for."""
    # Linux counts a parent's memory in its child's peak, so a small process starts the command.
    launcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "usage = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(time.perf_counter() - start, usage.ru_maxrss, done.returncode)"
    )
    done = subprocess.run(
        [sys.executable, "-c", launcher, *map(os.fspath, command)],
        capture_output=True,
        text=True,
        check=True,
    )
    seconds, peak, returned = done.stdout.split()
    if int(returned) != status:
        raise RuntimeError(f"{command} exited with {returned}: {done.stderr[-2000:]}")
    return float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024)


def python_cost(code: str) -> tuple[float, int]:
    """The same for Python code in a new process."""
    return process_cost([sys.executable, "-c", code])


def trifree_cost(*arguments: str, status: int = 0) -> tuple[float, int]:
    """The same for a `trifree` command."""
    return process_cost([sys.executable, "-m", "trifree", *arguments], status)


def show(work: str, measured: str, target: str = "") -> None:
    """Print one row of a Markdown table."""
    print(f"| {work} | {measured} | {target} |", flush=True)
