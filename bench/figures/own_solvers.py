"""How `primal-dual` compares with the stock solvers, and how trifree's own solvers scale.

    python -m bench.figures.own_solvers [small] [market] [ncr] [sparse]

With no argument it measures every part, which takes about five minutes. All but `sparse` read
TRIFREE_DATA. Everything runs on one thread. A rival's time leaves out its model building, and ours
counts whole. SCIP is among the rivals, so PySCIPOpt must be installed.
"""

import argparse
import json
import math
import tempfile
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import trifree
from bench.figures.direct_highs import direct_highs
from bench.figures.measure import MARKET, best_seconds, python_cost, show
from bench.figures.ncr import PAPER, TRIALS
from bench.yardstick import plain_greedy
from trifree.plugins.discovery import load_file, plugins
from trifree.units import parse_budget

BACKENDS = ("highs", "cpsat", "cbc")
METHODS = [
    f"{b}:method={m}" for b in (*BACKENDS, "scip") for m in ("cutting-plane", "branch-and-cut")
]
METHODS.insert(1, "scip:method=lazy")
# The likely winners come first, since they set the limit for the others.
RIVALS = [f"{m},edges=heaviest{cuts}" for cuts in ("", ",cuts=wheels") for m in METHODS]
RIVALS += [method for method in METHODS if "branch-and-cut" not in method]
HEURISTICS = ("maxcut", "greedy", "camera-cut", "local-search")

_TRIALS = [f"ncr-{name}:trial={trial}" for name in ("ward", "raid") for trial in (1, 2, 3)]
SMALL = [(spec, share) for spec in ("ward:persons=35", "ward", *_TRIALS) for share in ("5%", "15%")]
SPARSE = "sparse:n=1000000,edges=5000000,seed=1"


class Fastest(NamedTuple):
    """The rival with the quickest proof of a case, and its time without model building."""

    seconds: float
    solver: str


class Cost(NamedTuple):
    """A run in a process of its own. The peak includes loading the graph."""

    seconds: float
    gap: float
    peak_bytes: int

    def __str__(self) -> str:
        return f"gap {self.gap:.1e} in {self.seconds:.2f} s, {self.peak_bytes / 1e9:.2f} GB"


def solving_seconds(result: trifree.Result) -> float:
    """The time to a proof without model building, which is infinite if there was no proof."""
    proven = result.status == "optimal"
    return result.seconds - result.figures.get("build_seconds", 0.0) if proven else math.inf


def repeated(graph: trifree.Graph, budget: str | None, solver: str, **options) -> list:
    """Five runs, or as many as begin within a quarter of a second."""
    runs = [trifree.solve(graph, budget, solver, **options)]
    while len(runs) < 5 and sum(run.seconds for run in runs) < 0.25:
        runs.append(trifree.solve(graph, budget, solver, **options))
    return runs


def our_seconds(graph: trifree.Graph, budget: str | None, solver: str, **options) -> float:
    runs = repeated(graph, budget, solver, time_limit=60, **options)
    if any(run.status != "optimal" for run in runs):
        raise RuntimeError(f"{solver} did not prove {graph.spec} at {budget}")
    return min(run.seconds for run in runs)


def fastest(
    graph: trifree.Graph, budget: str | None, solvers: list[str], limit: float = 300, **options
) -> Fastest:
    """A rival is stopped when it has had twice the whole time of the best one so far."""
    best = Fastest(math.inf, "")
    for solver in solvers:
        run = min(repeated(graph, budget, solver, time_limit=limit, **options), key=solving_seconds)
        if solving_seconds(run) < best.seconds:
            best, limit = Fastest(solving_seconds(run), solver), 2 * run.seconds + 0.2
    return best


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


def _summary(ratios: Iterable[float]) -> str:
    ratios = list(ratios)
    return f"{geometric_mean(ratios):,.1f}× (from {min(ratios):,.1f}× to {max(ratios):,.1f}×)"


def small() -> None:
    leads, textbook_leads, wrapped, direct = [], [], [], []
    for spec, budget in SMALL:
        graph = trifree.load(spec)
        ours, count = (
            our_seconds(graph, budget, "primal-dual"),
            parse_budget(budget, graph.edge_count),
        )
        direct.append(min(direct_highs(graph, count).seconds for _ in range(5)))
        wrapped.append(fastest(graph, budget, ["highs:edges=heaviest"]).seconds)
        rival = min(fastest(graph, budget, RIVALS), Fastest(direct[-1], "highspy, directly"))
        textbook = fastest(graph, budget, list(BACKENDS))
        leads.append(min(rival, textbook).seconds / ours)
        textbook_leads.append(textbook.seconds / ours)
        times = f"{1000 * ours:.2f} ms against {1000 * rival.seconds:.2f} ms"
        show(f"{spec} at {budget}", f"{times} for {rival.solver}")
    show(f"{len(SMALL)} small cases, against the fastest rival on each", _summary(leads), "2×")
    show("The same, against the textbook model", _summary(textbook_leads))
    each = _summary(ours / theirs for ours, theirs in zip(wrapped, direct, strict=True))
    total = f"{sum(wrapped) / sum(direct):.2f}× in all; case by case {each}"
    show("`highs:edges=heaviest` over highspy called directly", total, "1.5×")


def ncr() -> None:
    """`loops=paper` is the same program with a third of the rows, which the best two also get."""
    solvers = ["scip:method=lazy", *(f"{b}:method=cutting-plane" for b in BACKENDS), "highs"]
    leads = []
    for spec in TRIALS:
        graph = trifree.load(spec)
        ours = our_seconds(graph, None, "tuples", problem="ncr")
        rival = fastest(graph, None, solvers, problem="ncr")
        rival = min(rival, fastest(graph, None, solvers[:2], rival.seconds + 0.1, problem=PAPER))
        leads.append(rival.seconds / ours)
        show(spec, f"{1000 * ours:.1f} ms against {1000 * rival.seconds:.1f} ms for {rival.solver}")
    show("`tuples` on ten real trials, against the fastest rival on each", _summary(leads), "2×")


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


def sparse() -> None:
    for solver in HEURISTICS:
        spent = cost(SPARSE, "50%", solver, time_limit=20)
        show(f"A million vertices, five million edges, at 50%: {solver}", str(spent), "2 GB")


def main() -> None:
    parts = {part.__name__: part for part in (small, market, ncr, sparse)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    names = parser.parse_args().parts or list(parts)
    if not parts.keys() >= set(names):
        parser.error(f"the parts are {', '.join(parts)}")
    if "scip" not in plugins("backend"):
        load_file(Path(__file__).parents[2] / "examples" / "scip-backend" / "trifree_scip.py")
    for name in names:
        parts[name]()


if __name__ == "__main__":
    main()
