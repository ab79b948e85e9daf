"""How `primal-dual` compares with the stock solvers, and how trifree's own solvers scale.

    python -m bench.figures.own_solvers [small] [market] [large] [sparse] [hard]

With no argument it measures every part, which takes about 35 minutes, mostly `hard` and `large`.
`small`, `market` and `large` read TRIFREE_DATA. Everything runs on one thread.
"""

import argparse
import json
import tempfile
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

import trifree
from bench.figures.measure import MARKET, best_seconds, python_cost, show
from bench.yardstick import plain_greedy

BACKENDS = ("highs", "cpsat", "cbc")
METHODS = ("branch-and-cut", "cutting-plane")
HEURISTICS = ("maxcut", "greedy", "camera-cut", "local-search")

_TRIALS = [f"ncr-{name}:trial={trial}" for name in ("ward", "raid") for trial in (1, 2, 3)]
SMALL = [(spec, share) for spec in ("ward:persons=35", "ward", *_TRIALS) for share in ("5%", "15%")]
# 43.7 million edges each. Market's features have 100 dimensions, and the default is 16.
LARGE = [f"cameras:k=6,persons=1707,dimensions={dimensions},seed=1" for dimensions in (100, 16)]
SPARSE = "sparse:n=1000000,edges=5000000,seed=1"
HARD = [
    ("uniform:k=5,persons=12,low=0.9,seed=1", "50%"),
    ("uniform:k=5,persons=16,low=0.5,seed=2", "60%"),
    ("uniform:k=6,persons=10,low=0.9,seed=3", "40%"),
    ("uniform:k=6,persons=12,low=0.9,seed=4", "60%"),
    ("uniform:k=7,persons=8,low=0.9,seed=5", "50%"),
    ("uniform:k=7,persons=10,low=0.5,seed=6", "40%"),
    ("uniform:k=8,persons=8,low=0.9,seed=7", "50%"),
    ("uniform:k=8,persons=10,low=0.5,seed=8", "60%"),
    ("cameras:k=5,persons=20,seed=9", "50%"),
    ("cameras:k=7,persons=12,seed=10", "40%"),
]
HARD_SECONDS = 10


class Speedup(NamedTuple):
    """A rival's time over ours, with its model building and without. Ours always counts whole."""

    whole: float
    solving: float


class Cost(NamedTuple):
    """A run in a process of its own. The peak includes loading the graph."""

    seconds: float
    gap: float
    peak_bytes: int

    def __str__(self) -> str:
        return f"gap {self.gap:.1e} in {self.seconds:.2f} s, {self.peak_bytes / 1e9:.2f} GB"


def quickest_run(graph: trifree.Graph, budget: str, solver: str, limit: float) -> trifree.Result:
    """The quickest of five runs, or of as many as begin within a second."""
    runs = [trifree.solve(graph, budget, solver, time_limit=limit)]
    while len(runs) < 5 and sum(run.seconds for run in runs) < 1:
        runs.append(trifree.solve(graph, budget, solver, time_limit=limit))
    return min(runs, key=lambda run: (run.status != "optimal", run.seconds))


def stock_proofs(graph: trifree.Graph, budget: str, method: str) -> list[trifree.Result]:
    """The backends' proofs. One is stopped when it has taken twice as long as an earlier one."""
    proofs: list[trifree.Result] = []
    for backend in BACKENDS:
        limit = min((2 * proof.seconds + 0.1 for proof in proofs), default=300)
        result = quickest_run(graph, budget, f"{backend}:method={method}", limit)
        proofs += [result] if result.status == "optimal" else []
    return proofs


def speedups(spec: str, budget: str) -> tuple[Speedup, Speedup]:
    """Against the fastest branch-and-cut, and against the fastest of all six pairs."""
    graph = trifree.load(spec)
    ours = quickest_run(graph, budget, "primal-dual", 60)
    if ours.status != "optimal":
        raise RuntimeError(f"primal-dual did not prove {spec} at {budget}")

    def against(rivals: list[trifree.Result]) -> Speedup:
        whole = min(rival.seconds for rival in rivals)
        solving = min(rival.seconds - rival.figures["build_seconds"] for rival in rivals)
        return Speedup(whole / ours.seconds, solving / ours.seconds)

    full, lazy = (stock_proofs(graph, budget, method) for method in METHODS)
    return against(full), against(full + lazy)


def cost(spec: str, budget: str, solver: str = "primal-dual", **limits: float) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        answer = Path(folder) / "answer.json"
        _, peak = python_cost(
            "import pathlib, trifree;"
            f"result = trifree.solve({spec!r}, {budget!r}, {solver!r}, **{limits});"
            f"pathlib.Path({str(answer)!r}).write_text(str([result.seconds, result.gap]))"
        )
        return Cost(*json.loads(answer.read_text()), peak)


def yardstick_seconds(spec: str, percent: int) -> float:
    graph = trifree.load(spec)
    return best_seconds(lambda: plain_greedy(graph, graph.edge_count * percent // 100), repeats=2)


def hard_runs(spec: str, budget: str) -> tuple[trifree.Result, list[trifree.Result]]:
    """Our run, and those of the six stock pairs, with the same limit."""
    graph = trifree.load(spec)
    stock = [f"{backend}:method={method}" for backend in BACKENDS for method in METHODS]
    ours, *theirs = (
        trifree.solve(graph, budget, solver, time_limit=HARD_SECONDS)
        for solver in ("primal-dual", *stock)
    )
    return ours, theirs


def _summary(ratios: Iterable[float]) -> str:
    ratios = list(ratios)
    return f"{geometric_mean(ratios):,.0f}× (least {min(ratios):,.1f}×)"


def small() -> None:
    columns = zip(*(speedups(*case) for case in SMALL), strict=True)
    rivals = [("branch-and-cut", "300×; aim 3,000×"), ("of all six", "20×; aim 100×")]
    for column, (rival, target) in zip(columns, rivals, strict=True):
        work = f"{len(SMALL)} small cases, against the fastest {rival}"
        show(work, _summary(speedup.whole for speedup in column), target)
        show("The same, without its model building", _summary(each.solving for each in column))


def market() -> None:
    for percent, targets in [
        (3, {1e-4: "0.75 P", 1e-6: "aim"}),
        (8, {5e-4: "2 P, 1.5 GB", 1e-4: "aim", 1e-6: ""}),
    ]:
        yardstick = yardstick_seconds(MARKET, percent)
        for gap, target in targets.items():
            spent = cost(MARKET, f"{percent}%", gap=gap)
            measured = f"{spent}: {spent.seconds / yardstick:.2f} P (P = {yardstick:.2f} s)"
            show(f"Market at {percent}%, to a gap of {gap:g}", measured, target)


def large() -> None:
    base = cost(MARKET, "3%", gap=1e-3)
    for spec in LARGE:
        ours = cost(spec, "3%", gap=1e-3, time_limit=900)
        time, memory = ours.seconds / base.seconds, ours.peak_bytes / base.peak_bytes
        measured = f"{ours}: {time:.1f}× Market's time, {memory:.1f}× its memory"
        show(f"Ten times Market's edges, {spec}, at 3%", measured, "gap 1e-3, 12 GB")


def sparse() -> None:
    for solver in HEURISTICS:
        spent = cost(SPARSE, "50%", solver, time_limit=20)
        show(f"A million vertices, five million edges, at 50%: {solver}", str(spent), "2 GB")


def hard() -> None:
    wins, our_gaps, their_gaps, closed = 0, [], [], 0
    for spec, budget in HARD:
        ours, theirs = hard_runs(spec, budget)
        if any(result.status == "optimal" for result in theirs):
            show(f"{spec} at {budget}", "left out: a stock solver closes it")
            continue
        best = max(result.objective or 0.0 for result in theirs)
        our_gaps.append(ours.gap)
        their_gaps.append(min(1.0 if result.gap is None else result.gap for result in theirs))
        wins += ours.objective >= best * (1 - 1e-12)
        closed += ours.status == "optimal"
        mine = f"{ours.objective:.3f}, gap {ours.gap:.1e} in {ours.seconds:.2f} s"
        show(f"{spec} at {budget}", f"{mine}; their best {best:.3f}, gap {their_gaps[-1]:.1e}")
    show("Hard cases: as good as their best", f"{wins} of {len(our_gaps)}", "9 in 10")
    gaps = f"{median(our_gaps):.1e} against {median(their_gaps):.1e}"
    show("Hard cases: median gap, against their best on each", gaps, "half")
    show("Hard cases: closed", f"{closed} of {len(our_gaps)}", "aim: most")


def main() -> None:
    parts = {part.__name__: part for part in (small, market, large, sparse, hard)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    names = parser.parse_args().parts or list(parts)
    if not parts.keys() >= set(names):
        parser.error(f"the parts are {', '.join(parts)}")
    for name in names:
        parts[name]()


if __name__ == "__main__":
    main()
