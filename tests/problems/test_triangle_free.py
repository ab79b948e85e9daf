import numpy as np
import pytest

import trifree
from tests.support import tiny_case, triangle_free_sets


@pytest.mark.parametrize("vertex_count", [7, 5000])  # the checker has a dense and a sparse search
def test_the_checker_accepts_just_the_triangle_free_sets(vertex_count):
    random = np.random.default_rng(0)
    for seed in range(12):
        tiny, _ = tiny_case(seed)
        graph = trifree.Graph(tiny.u, tiny.v, tiny.weight, vertex_count=vertex_count)
        problem = trifree.TriangleFree(graph, graph.edge_count)
        valid = set(map(tuple, triangle_free_sets(graph).tolist()))
        for x in random.integers(0, 2, (60, graph.edge_count)):
            edges = random.permutation(np.flatnonzero(x))
            if tuple(x) in valid:
                assert problem.check(edges) == pytest.approx(x @ graph.weight, abs=1e-5)
            else:
                with pytest.raises(trifree.InvalidSolution, match="triangle"):
                    problem.check(edges)


@pytest.mark.parametrize(
    ("edges", "cause"),
    [
        ([0, 1, 2, 3], "more than the budget"),
        ([1, 0, 1], "repeated"),
        ([0, 10], "no edge 10"),
        ([-1], "no edge -1"),
        ([0.0, 1.0], "edge indices"),
        ([True, False], "edge indices"),
        ([[0, 1]], "flat"),
    ],
)
def test_the_checker_names_the_fault(edges, cause):
    with pytest.raises(trifree.InvalidSolution, match=cause):
        trifree.TriangleFree(trifree.load("complete:n=5"), 3).check(edges)


def test_repair_is_valid_and_keeps_a_solution():
    for seed in range(60):
        graph, budget = tiny_case(seed)
        problem = trifree.TriangleFree(graph, budget)
        edges = problem.repair(np.random.default_rng(seed).random(graph.edge_count))
        x = np.isin(np.arange(graph.edge_count), edges).astype(float)
        assert problem.check(edges) >= 0
        assert sorted(problem.repair(x)) == sorted(edges)


def test_the_full_model_has_the_counted_rows():
    problem = trifree.TriangleFree(trifree.load("uniform:k=4,persons=3,low=-0.5"), 10)
    model = problem.model()
    assert len(model.triangle) == problem.row_count() > 0
    assert list(model.x) == np.flatnonzero(problem.graph.weight > 0).tolist()
