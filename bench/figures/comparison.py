"""Our exact solvers against the best stock setting on each case of the published comparison.

`python -m bench.figures.comparison [DIR]` only reads the results, by default reports/full. It also
prints the rows of the README's table.
"""

import math
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np
import pandas as pd

import trifree
from bench.figures.measure import show

PUBLISHED = Path(__file__).parents[2] / "reports" / "full"
OURS = ("primal-dual", "tuples")
STOCK = ("highs", "cpsat", "cbc", "scip")


def by_case(runs: pd.DataFrame) -> pd.DataFrame:
    """For each case, our solver's means over the seeds, and the best that any stock setting has.

    A time is that of a proof, without a rival's model building, and infinite if a seed has none.
    """
    is_ours = runs.label.isin(OURS)
    solving = runs.seconds - runs.build_seconds.where(~is_ours, 0)
    runs = runs.assign(seconds=solving.where(runs.status == "optimal", np.inf))
    runs = runs.fillna({"gap": 1.0, "objective": -np.inf})
    means = runs.groupby(["case", "label"])[["seconds", "gap", "objective"]].mean().reset_index()
    ours = means[means.label.isin(OURS)].set_index("case")
    stock = means[means.label.str.startswith(STOCK)]
    best = stock.groupby("case").agg({"seconds": "min", "gap": "min", "objective": "max"})
    best["label"] = stock.sort_values(["seconds", "gap"]).groupby("case").label.first()
    return ours.join(best.add_suffix("_rival"))


def readme_rows(folder: Path = PUBLISHED) -> Iterator[str]:
    """The main rows of the report's tables on the triangle-free problem."""
    exact, heuristic, ratios = (
        pd.read_csv(folder / "tables" / f"{name}-1.csv", index_col="Solver")
        for name in ("ranking-exact", "ranking-heuristics", "approximation")
    )

    def solved(name: str) -> str:
        return f"{exact.Solved[name]} in {exact['Time (s)'][name]:#.2g} s"

    for backend in ("HiGHS", "CP-SAT", "CBC"):
        settings = "branch-and-cut", "cutting-plane", "cutting-plane, wheel cuts, heaviest edges"
        yield f"| {backend} | {' | '.join(solved(f'{backend}, {one}') for one in settings)} |"
    yield f"| **Primal-dual (ours)** | | | **{solved('Primal-dual (ours)')}** |"
    for name in ("Max-cut", "Greedy", "Local search (ours)"):
        worst = math.floor(100 * ratios["Worst ratio"][name]) / 100
        yield f"| {worst:.2f} | {heuristic['Optimality gap (%)'][name]:.1f}% |"


def main() -> None:
    folder = Path(sys.argv[1]) if sys.argv[1:] else PUBLISHED
    cases = by_case(trifree.read_results(folder))
    for solver, own in cases.groupby("label"):
        closed, by_rival = np.isfinite(own.seconds), np.isfinite(own.seconds_rival)
        counts = f"{closed.sum()} of {len(own)} cases, and any stock setting {by_rival.sum()}"
        show(f"`{solver}` closes", counts)
        leads = (own.seconds_rival / own.seconds)[closed & by_rival]
        lead = f"{geometric_mean(leads):.1f}× (from {leads.min():.2f}× to {leads.max():,.0f}×)"
        show(f"Its lead on the {len(leads)} that both close", lead)
        if len(shares := (own.gap / own.gap_rival)[~closed & ~by_rival]):
            share = f"median {median(shares):.2f}, largest {max(shares):.2f}"
            show(f"Its gap over theirs on the {len(shares)} that neither closes", share)
    for case, run in cases.iterrows():
        if run.seconds > run.seconds_rival:
            times = f"{1000 * run.seconds:.2f} ms against {1000 * run.seconds_rival:.2f} ms"
            show(f"Slower: {case}", times, run.label_rival)
        elif np.isinf(run.seconds) and (
            run.gap > run.gap_rival or run.objective < run.objective_rival
        ):
            gaps = f"gap {run.gap:.1e} against {run.gap_rival:.1e}"
            objectives = f"objective {run.objective:.4f} against {run.objective_rival:.4f}"
            show(f"Worse: {case}", f"{gaps}, {objectives}", run.label_rival)
    print(*readme_rows(folder), sep="\n")


if __name__ == "__main__":
    main()
