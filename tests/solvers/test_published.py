"""The paper's two algorithms."""

import numpy as np
import pytest

import trifree
from bench.yardstick import plain_greedy
from tests.support import brute_force, data_file, tiny_case


def plain_maxcut(graph, budget):
    top = [e for e in np.argsort(-graph.weight, kind="stable")[:budget] if graph.weight[e] > 0]
    side = {}
    for vertex in range(graph.vertex_count):
        towards = [0.0, 0.0]
        for edge in sorted(e for e in top if graph.v[e] == vertex):
            towards[side[graph.u[edge]]] += graph.weight[edge]
        side[vertex] = int(towards[0] > towards[1])
    return [edge for edge in top if side[graph.u[edge]] != side[graph.v[edge]]]


@pytest.mark.parametrize(("solver", "plain"), [("greedy", plain_greedy), ("maxcut", plain_maxcut)])
def test_chooses_what_the_published_steps_choose(solver, plain):
    cases = [tiny_case(seed) for seed in range(120)]
    cases += [(trifree.load("cameras:k=4,persons=25"), budget) for budget in (1, 300, 5000)]
    for graph, budget in cases:
        assert trifree.solve(graph, budget, solver).edges.tolist() == sorted(plain(graph, budget))


def test_greedy_on_a_graph_too_sparse_for_bitsets():
    graph = trifree.load("sparse:n=20000,edges=60000,reach=5")
    assert trifree.solve(graph, 40000, "greedy").edges.tolist() == sorted(
        plain_greedy(graph, 40000)
    )


def test_bounds_and_the_guarantee_hold_against_brute_force():
    for seed in range(120):
        graph, budget = tiny_case(seed)
        optimum = brute_force(graph, budget)
        maxcut, greedy = (trifree.solve(graph, budget, name) for name in ("maxcut", "greedy"))
        assert maxcut.objective >= optimum / 2 * (1 - 1e-12)
        assert max(maxcut.objective, greedy.objective) <= optimum * (1 + 1e-12)
        assert greedy.bound >= optimum * (1 - 1e-12)


def test_the_half_is_tight_for_maxcut():
    assert trifree.solve("maxcut-tight:n=50", "100%", "maxcut").objective == 51
    assert trifree.solve("maxcut-tight:n=50", "100%", "highs").objective == 100


def test_greedy_falls_below_half_in_its_trap():
    assert trifree.solve("greedy-trap:n=10", "100%", "greedy").objective == pytest.approx(20.2)
    assert trifree.solve("greedy-trap:n=10", "100%", "highs").objective > 100


@pytest.mark.parametrize(
    ("instance", "budget", "top", "greedy"),
    [
        ("ward:persons=35", "5%", 162.443531, 161.377572),
        ("ward:persons=35", "15%", 446.795649, 435.997466),
        ("ward", "15%", 1803.365654, 1769.295366),
        ("ncr-ward:trial=2", "15%", 252.635867, 235.3016),
        ("ncr-raid:trial=3", "15%", 187.0372, 173.6108),
        ("market1501-train.npz", "8%", 301256.91, 272762.7329),
    ],
)
def test_greedy_on_real_graphs(instance, budget, top, greedy):
    if not instance.startswith("ward"):
        data_file("ncr" if instance.startswith("ncr") else instance)
    result = trifree.solve(instance, budget, "greedy")
    assert (result.bound, result.objective) == pytest.approx((top, greedy), rel=1e-8)
