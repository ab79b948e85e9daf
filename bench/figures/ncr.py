"""NCR: `tuples` against the stock solvers on the ten real trials, and on generated networks.

A stock run that reaches its limit counts as the limit, so those ratios are lower bounds.
"""

from statistics import geometric_mean

import trifree
from bench.figures.measure import show, trifree_cost

TRIALS = [f"ncr-{data}:trial={trial}" for data in ("ward", "raid") for trial in range(1, 6)]
PAPER = "ncr:loops=paper"  # the same program, with a third of the rows
# The solver, the problem, the seconds that a trial gets, and the speed-up that we aim for.
STOCK = [
    ("highs", "ncr", 3, 25),
    ("highs", PAPER, 2, 25),
    ("cpsat", PAPER, 1, 2),
    ("cbc", PAPER, 1, 2),
    *(
        (f"{backend}:method=cutting-plane", problem, 1, 2)
        for backend in ("highs", "cpsat", "cbc")
        for problem in ("ncr", PAPER)
    ),
]
NETWORKS = [
    f"cameras:k=6,persons=100,noise={noise},seed={seed}"
    for seed, noise in enumerate((0.4, 0.7, 1.0, 1.5, 3.0), 11)
]


def main() -> None:
    real_trials()
    generated_networks()
    seconds, peak = trifree_cost("solve", TRIALS[0], "--problem", "ncr")
    show(f"`trifree solve {TRIALS[0]} --problem ncr`", f"{seconds:.1f} s, {peak / 1e6:.0f} MB")


def real_trials() -> None:
    graphs = [trifree.load(spec) for spec in TRIALS]
    ours, proven = mean_seconds(graphs, "tuples", "ncr", 60)
    show("`tuples`, ten real trials", f"{1000 * ours:.0f} ms, {proven} proven")
    for solver, problem, limit, target in STOCK:
        theirs, proven = mean_seconds(graphs, solver, problem, limit)
        ratio = f"{'' if proven == len(graphs) else '≥ '}{theirs / ours:.0f} times as long"
        measured = f"{theirs:.2f} s, {proven} proven in {limit} s: {ratio}"
        show(f"`{solver}` on `{problem}`", measured, f"{target} times")


def mean_seconds(
    graphs: list[trifree.Graph], solver: str, problem: str, limit: float
) -> tuple[float, int]:
    """The geometric mean of the time to a proof, and the number of proofs."""
    results = [trifree.solve(g, solver=solver, problem=problem, time_limit=limit) for g in graphs]
    proven = [result.seconds for result in results if result.status == "optimal"]
    return geometric_mean(proven + [limit] * (len(graphs) - len(proven))), len(proven)


def generated_networks() -> None:
    for spec in NETWORKS:
        result = trifree.solve(spec, problem="ncr", gap=0.01, time_limit=60)
        measured = f"gap {result.gap:.2%} in {result.seconds:.2f} s"
        show(f"`tuples` on `{spec}`, asked for 1%", measured, "1% in 60 s")


if __name__ == "__main__":
    main()
