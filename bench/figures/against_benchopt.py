"""What the harness itself costs: `trifree run` against `benchopt run` on one tiny case.

`python -m bench.figures.against_benchopt BENCHOPT`, where BENCHOPT is the path of that command.
Each side runs greedy on the complete graph of six vertices, stores the results, and draws nothing.
"""

import contextlib
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from .measure import show

MANY = 301
REPEATS = 7
GREEDY = """
def greedy(edges, budget):
    chosen, neighbours = [], [set() for _ in range(6)]
    for edge, (u, v) in enumerate(edges):
        if len(chosen) < budget and not neighbours[u] & neighbours[v]:
            chosen.append(edge)
            neighbours[u].add(v)
            neighbours[v].add(u)
    return chosen
"""
FILES = {
    "mine.py": f"""
import trifree
{GREEDY}
@trifree.solver("mine")
def mine(problem, run):
    run.offer(greedy(zip(problem.graph.u.tolist(), problem.graph.v.tolist()), problem.budget))
""",
    "rival/objective.py": """
from benchopt import BaseObjective

class Objective(BaseObjective):
    name = "triangle-free"
    def set_data(self, edges): self.edges = edges
    def get_objective(self): return dict(edges=self.edges)
    def get_one_result(self): return dict(chosen=[])
    def evaluate_result(self, chosen): return dict(value=len(chosen))
""",
    "rival/datasets/complete.py": """
from itertools import combinations
from benchopt import BaseDataset

class Dataset(BaseDataset):
    name = "complete"
    def get_data(self): return dict(edges=list(combinations(range(6), 2)))
""",
    "rival/solvers/greedy.py": f"""
from benchopt import BaseSolver
{GREEDY}
class Solver(BaseSolver):
    name = "greedy"
    sampling_strategy = "run_once"
    def set_objective(self, edges): self.edges = edges
    def run(self, _): self.chosen = greedy(self.edges, 5)
    def get_result(self): return dict(chosen=self.chosen)
""",
}


def cold_seconds(command: list[str]) -> float:
    """The wall time of a command that has no stored results to reuse."""
    for stored in ("results", "rival/__cache__", "rival/outputs"):
        shutil.rmtree(stored, ignore_errors=True)
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    ours = [sys.executable, "-m", "trifree", "run", "--instance", "complete:n=6", "--budget", "5"]
    ours += ["--no-report", "--out", "results"]
    commands = {  # each ends with its option for the number of runs
        "benchopt": [str(Path(sys.argv[1]).resolve()), "run", "rival", "--no-plot", "-r"],
        "trifree, the same Python": [*ours, "--plugin", "mine.py", "--solver", "mine", "--seeds"],
        "trifree, its own `greedy`": [*ours, "--solver", "greedy", "--seeds"],
    }
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, text in FILES.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)
        times = {(name, runs): [] for name in commands for runs in (1, MANY)}
        for _ in range(REPEATS):  # in turns, so that noise meets all alike
            for name, runs in times:
                times[name, runs].append(cold_seconds([*commands[name], str(runs)]))
    for name in commands:
        one, many = (statistics.median(times[name, runs]) for runs in (1, MANY))
        show(name, f"{one:.2f} s, and {1000 * (many - one) / (MANY - 1):.1f} ms a further run")


if __name__ == "__main__":
    main()
