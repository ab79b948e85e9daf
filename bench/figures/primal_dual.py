"""Where `primal-dual` is weakest: many cameras, and sparse and large graphs.

    python -m bench.figures.primal_dual [complete] [cameras] [many] [sparse] [large] [largest]

With no argument it measures every part, which takes about two minutes. Everything runs on one
thread unless it says otherwise.
"""

import argparse
from statistics import geometric_mean, median

import numpy as np

import trifree
from bench.figures.measure import show
from bench.figures.own_solvers import cost, repeated, solving_seconds

SEEDS = range(1000, 1030)  # nothing was tuned on these


def camera_case(
    seed: int, cameras: range, most_vertices: int, least_percent: int
) -> tuple[str, str]:
    """A graph with as many persons as that many vertices allow, and a budget."""
    random = np.random.default_rng(seed)
    k = random.choice(cameras)
    persons = most_vertices // k
    family = ("cameras:", "cameras:noise=1.2,", "uniform:", "uniform:low=0.9,")[seed % 4]
    return f"{family}k={k},persons={persons},seed={seed}", f"{random.integers(least_percent, 101)}%"


def complete() -> None:
    runs = [
        trifree.solve(f"complete:n={n}", f"{percent}%", time_limit=1)
        for n in range(2, 61)
        for percent in (10, 30, 50, 52, 55, 60, 80, 100)
    ]
    show("`complete:n=2` to 60, at eight budgets", _closed(runs), "all in 1 s")


def cameras() -> None:
    runs = [trifree.solve(*camera_case(seed, range(5, 8), 70, 50), time_limit=2) for seed in SEEDS]
    show("5 to 7 cameras, to 70 vertices, 50% and more", _closed(runs), "9 in 10 in 2 s")


def many() -> None:
    runs = []
    for seed in SEEDS[:12]:
        spec, budget = camera_case(seed, range(8, 16), 50, 70)
        runs.append(trifree.solve(spec, budget, time_limit=60))
        show(f"`{spec}` at {budget}", f"gap {runs[-1].gap:.1e} in {runs[-1].seconds:.2f} s")
    show("8 to 15 cameras, to 50 vertices, 70% and more", _closed(runs), "aim: all in 60 s")


def sparse() -> None:
    leads = []
    for seed in SEEDS[:10]:
        graph = trifree.load(f"power-law:n=1500,m=3,closure=0.8,weights=unit,seed={seed}")
        ours, theirs = (
            min(map(solving_seconds, repeated(graph, "100%", solver, time_limit=10)))
            for solver in ("primal-dual", "highs:presolve=on")
        )
        leads.append(theirs / ours)
    measured = f"{geometric_mean(leads):.1f}× (from {min(leads):.1f}× to {max(leads):.1f}×)"
    show("Ten power-law graphs, against `highs:presolve=on`", measured, "faster; aim 5×")


def large() -> None:
    spec = "cameras:k=6,persons=800,seed=1"
    for threads in (1, 2):
        spent = cost(spec, "3%", gap=3e-4, threads=threads, time_limit=120)
        show(f"`{spec}` at 3%, to 3e-4, on {threads} thread(s)", str(spent))


def largest() -> None:
    spent = cost("cameras:k=6,persons=1707,seed=1", "3%", gap=1e-3, threads=2, time_limit=300)
    show("Ten times Market's edges at 3%, to 1e-3, on two threads", str(spent), "aim: 60 s")


def _closed(runs: list[trifree.Result]) -> str:
    seconds = [run.seconds for run in runs if run.status == "optimal"]
    times = f"median {median(seconds):.3f} s, longest {max(seconds):.3f} s"
    return f"{len(seconds)} of {len(runs)} closed: {times}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parts = {part.__name__: part for part in (complete, cameras, many, sparse, large, largest)}
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    arguments = parser.parse_args()
    if not parts.keys() >= set(arguments.parts):
        parser.error(f"the parts are {', '.join(parts)}")
    for name in arguments.parts or parts:
        parts[name]()


if __name__ == "__main__":
    main()
