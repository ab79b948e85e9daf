"""CBC, as a program that reads and writes files."""

import importlib.util
import math
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path

import numpy as np

import trifree

from .cbc_log import CbcLog
from .highs import load

# CBC hands over its solution only as it exits, and looks at the clock seldom.
_SHARE_OF_TIME = 0.93
_ROOT_STEPS = {"default": ["-initialSolve"], "crash": ["-idiot", "50", "-primalSimplex"]}
# On real graphs with more rows than this, CBC's own choice of root algorithm often stalls.
_ROWS_FOR_CRASH = 15_000

Call = Callable[[list[str], float], CbcLog | None]


def _find_program() -> str:
    """`TRIFREE_CBC`, else `cbc` on the path, else the one that PuLP ships."""
    if chosen := os.environ.get("TRIFREE_CBC"):
        candidates = [chosen]
    else:
        # Importing PuLP would load every solver that it knows.
        pulp = importlib.util.find_spec("pulp")
        system = {"win32": "win", "darwin": "osx"}.get(sys.platform, sys.platform)
        processor = "arm64" if system == "linux" and platform.machine() == "aarch64" else "i64"
        home = Path(pulp.origin if pulp and pulp.origin else ".").parent
        candidates = ["cbc", str(home / "solverdir" / "cbc" / system / processor / "cbc")]
    for program in filter(None, map(shutil.which, candidates)):
        return str(Path(program).absolute())
    raise ImportError(f"no program {candidates[0]!r}: install CBC, or name it in TRIFREE_CBC")


_PROGRAM = _find_program()


@cache
def cbc_version() -> str:
    banner = subprocess.run([_PROGRAM, "-quit"], capture_output=True, text=True, check=False).stdout
    match = re.search(r"Version: (\S+)", banner)
    return match[1] if match else "unknown"


def solve(matrix: trifree.Matrix, task: trifree.Task, root: str, native: Mapping[str, str]) -> None:
    with tempfile.TemporaryDirectory(prefix="trifree-cbc-") as name:
        folder = Path(name)
        with task.building():
            # `load` gives a minimisation. CBC's messages about a maximisation mix up their signs.
            load(matrix, task.integer).writeModel(str(folder / "model.mps"))
        if root == "auto":
            root = "crash" if len(matrix.rows) > _ROWS_FOR_CRASH else "default"
        call = partial(_call, folder, task, native)
        log = _search(call, folder, task, root) if task.integer else _relax(call, folder, task)
        if log:
            _read_solution(folder, len(matrix.cost), task, log)


def _relax(call: Call, folder: Path, task: trifree.Task) -> CbcLog | None:
    steps = ["-presolve", "off", "-dualSimplex", "-basisOut", "basis", "-solution", "solution"]
    if "basis" in task.memory:
        (folder / "last").write_bytes(task.memory["basis"])
        steps = ["-basisIn", "last", *steps]
    return call(steps, task.seconds_left)


def _search(call: Call, folder: Path, task: trifree.Task, root: str) -> CbcLog | None:
    """Solve the root LP, and then branch from its basis.

    A search that meets its limit solves an LP as large as the root's before it writes its
    solution. So the root is timed by itself, and that time is held back.
    """
    start = task.run.seconds
    if not call([*_ROOT_STEPS[root], "-basisOut", "basis"], task.seconds_left):
        return None
    held_back = min(task.run.seconds - start, task.seconds_left / 2)
    steps = ["-basisIn", "basis", "-solve", "-solution", "solution"]
    if task.start is not None:
        lines = (f"{column} c{column} {value:g}\n" for column, value in enumerate(task.start))
        (folder / "start").write_text("Feasible\n" + "".join(lines))
        steps = ["-mipStart", "start", *steps]
    return call(steps, task.seconds_left - held_back)


def _call(
    folder: Path, task: trifree.Task, native: Mapping[str, str], steps: list[str], seconds: float
) -> CbcLog | None:
    """CBC's log, if it ended by itself."""
    seconds = min(_SHARE_OF_TIME * seconds, 1e8)
    options = {
        "timeMode": "elapsed",
        "seconds": seconds,
        "ratioGap": task.run.gap,
        "randomSeed": task.run.seed + 1,  # 0 would mean the clock
        "randomCbcSeed": task.run.seed + 1,
        **({"threads": task.run.threads} if task.run.threads > 1 else {}),
        **native,
    }
    words = [word for name, value in options.items() for word in (f"-{name}", str(value))]
    log = CbcLog(task, deadline=task.run.seconds + seconds)
    return log if _execute(["model.mps", *words, *steps], folder, task, log) else None


def _execute(arguments: list[str], folder: Path, task: trifree.Task, log: CbcLog) -> bool:
    """Run CBC, and return whether it ended by itself. It ignores its limit during the root LP."""
    # In a pipe CBC writes by the block, so its bounds would come late and a kill would lose them.
    by_line = ["stdbuf", "-oL"] if shutil.which("stdbuf") else []
    with subprocess.Popen(
        [*by_line, _PROGRAM, *arguments],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        timer = threading.Timer(min(task.run.seconds_left, threading.TIMEOUT_MAX), process.kill)
        timer.start()
        try:
            for line in process.stdout or ():
                log.read(line.replace(_PROGRAM, "cbc"))
        except BaseException:
            process.kill()
            raise
        finally:
            timer.cancel()
    if process.returncode and task.run.seconds_left:
        raise RuntimeError(f"CBC ended with status {process.returncode}")
    return not process.returncode


def _read_solution(folder: Path, count: int, task: trifree.Task, log: CbcLog) -> None:
    verdict, *lines = (folder / "solution").read_text().splitlines()
    optimal = verdict.startswith("Optimal")
    # Without an integer solution, the file holds the LP's fractional point.
    if not optimal and not (task.integer and re.match(r"Stopped(?!.*no integer)", verdict)):
        return
    x = np.zeros(count)
    for line in lines:
        name, value = line.split()[-3:-1]
        x[int(name[1:])] = float(value)
    task.offer(x)
    cost = -float(verdict.split()[-1])
    if not task.integer:
        task.memory["basis"] = (folder / "basis").read_bytes()
        task.prove(cost)
    elif optimal and not math.isnan(log.open_gap):
        task.prove(cost + log.open_gap)
