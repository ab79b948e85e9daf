"""A cut family. Try `--plugin examples/mantel_cuts.py --solver highs:cuts=mantel`."""

import numpy as np

import trifree


@trifree.cuts("mantel")
def mantel(problem: trifree.TriangleFree, x: np.ndarray) -> trifree.Rows:
    """Any n vertices hold at most ⌊n²/4⌋ edges without a triangle."""
    graph = problem.graph
    load = np.bincount(graph.u, x, graph.vertex_count) + np.bincount(graph.v, x, graph.vertex_count)
    rank = np.argsort(np.argsort(-load))
    # An edge lies among the n busiest vertices from this n on.
    joins = np.maximum(rank[graph.u], rank[graph.v]) + 1
    inside = np.bincount(joins, x).cumsum()
    sizes = np.flatnonzero(inside > np.arange(len(inside)) ** 2 // 4 + 1e-6)
    members = [np.flatnonzero(joins <= size) for size in sizes]
    return trifree.Rows.of(graph.edge_count, members, upper=sizes**2 // 4)
