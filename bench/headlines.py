"""A sample of each headline figure, as a ratio within one run. Lower is better throughout."""

import os
from collections.abc import Callable
from functools import wraps

from trifree.plugins.loading import MissingData

from .figures import own_solvers
from .figures.measure import MARKET


def tracked(unit: str, *params: list) -> Callable:
    """An asv benchmark. It is skipped without its data, and when `TRIFREE_SUITE` is set."""

    def mark(measure: Callable[..., float]) -> Callable[..., float]:
        @wraps(measure)
        def benchmark(*arguments: object) -> float:
            try:
                return float("nan") if "TRIFREE_SUITE" in os.environ else measure(*arguments)
            except MissingData:
                return float("nan")

        benchmark.__dict__ |= {"unit": unit, "params": list(params), "timeout": 600, "version": "1"}
        benchmark.param_names = measure.__code__.co_varnames[: len(params)]
        return benchmark

    return mark


@tracked("our time ÷ theirs", ["5%", "15%"], ["branch-and-cut", "any method"])
def track_proof_on_ward(budget: str, rival: str) -> float:
    full, fastest = own_solvers.speedups("ward:persons=35", budget)
    return 1 / (full if rival == "branch-and-cut" else fastest).whole


@tracked("P", [3, 8])
def track_certificate_of_market(percent: int) -> float:
    seconds = own_solvers.cost(MARKET, f"{percent}%", gap={3: 1e-4, 8: 5e-4}[percent]).seconds
    return seconds / own_solvers.yardstick_seconds(MARKET, percent)


@tracked("bytes")
def track_memory_at_ten_times_market() -> float:
    return own_solvers.cost(own_solvers.LARGE[-1], "3%", time_limit=30).peak_bytes


@tracked("bytes", list(own_solvers.HEURISTICS))
def track_memory_at_a_million_vertices(solver: str) -> float:
    return own_solvers.cost(own_solvers.SPARSE, "50%", solver, time_limit=5).peak_bytes


@tracked("our gap ÷ their best")
def track_gap_on_a_hard_case() -> float:
    ours, theirs = own_solvers.hard_runs(*own_solvers.HARD[3])
    return ours.gap / min(1.0 if result.gap is None else result.gap for result in theirs)
