"""The paper's algorithms against their yardsticks, and what the wheel cuts gain."""

from functools import partial

import numpy as np

import trifree

from ..yardstick import plain_greedy
from .measure import MARKET, best_seconds, show, trifree_cost


def published_algorithms() -> None:
    graph = trifree.load(MARKET)
    budget = graph.edge_count * 8 // 100
    plain = best_seconds(lambda: plain_greedy(graph, budget))
    partition = best_seconds(lambda: np.argpartition(graph.weight, graph.edge_count - budget), 9)
    greedy, maxcut = (
        best_seconds(partial(trifree.solve, graph, budget, name), 9)
        for name in ("greedy", "maxcut")
    )
    show("P, Market at 8%", f"{plain:.2f} s")
    show("greedy", f"{greedy:.3f} s, {plain / greedy:.0f} times faster than P", "20 times")
    show("maxcut", f"{maxcut:.3f} s, {maxcut / partition:.2f} × np.argpartition", "2 ×")
    for solver, status in (("greedy", 0), ("maxcut", 0), ("highs", 1)):
        command = "solve", MARKET, "--budget", "8%", "--solver", solver
        seconds, peak = trifree_cost(*command, status=status)
        show(f"`trifree {' '.join(command)}`", f"{seconds:.1f} s, {peak / 1e6:.0f} MB", "1 GB")


def root_bounds() -> None:
    for n in (8, 12, 16):
        plain, wheels = (
            trifree.solve(f"complete:n={n}", "100%", spec, time_limit=2).figures["root_bound"]
            for spec in ("highs:method=cutting-plane", "highs:method=cutting-plane,cuts=wheels")
        )
        show(f"Root bound on K{n}, optimum {n * n // 4}", f"{plain:.1f}, with wheels {wheels:.1f}")


def main() -> None:
    published_algorithms()
    root_bounds()
    show("`trifree --help`", f"{min(trifree_cost('--help')[0] for _ in range(5)):.2f} s", "0.3 s")


if __name__ == "__main__":
    main()
