import networkx as nx
import numpy as np
import pytest

import trifree
from trifree.kernels.triangles import count_triangles, heaviest_triangles, list_triangles


@pytest.mark.parametrize("spec", ["complete:n=130", "sparse:n=20000,edges=50000,reach=4"])
def test_lists_each_triangle_once(spec):
    graph = trifree.load(spec)
    edges = np.arange(1, graph.edge_count)
    pairs = zip(graph.u[edges].tolist(), graph.v[edges].tolist(), strict=True)
    expected = sum(nx.triangles(nx.Graph(pairs)).values()) // 3
    triangles = list_triangles(graph, edges)
    assert count_triangles(graph, edges) == len(triangles) == expected
    assert len(np.unique(np.sort(triangles), axis=0)) == expected
    ends = np.sort(np.hstack((graph.u[triangles], graph.v[triangles])))
    assert (ends[:, ::2] == ends[:, 1::2]).all()


def test_finds_the_heaviest_triangles_across_batches():
    graph = trifree.load("complete:n=160")
    x = np.random.default_rng(0).uniform(0.5, 1, graph.edge_count)
    totals = np.sort(x[list_triangles(graph, np.arange(graph.edge_count))].sum(axis=1))
    found = x[heaviest_triangles(graph, x, above=2, limit=100)].sum(axis=1)
    assert np.sort(found) == pytest.approx(totals[-100:])
