"""P: the plain Python greedy that the speed figures are measured against."""

import numpy as np

import trifree


def plain_greedy(graph: trifree.Graph, budget: int) -> list[int]:
    """Algorithm 2 on Python sets, after a full `np.argsort`."""
    order = np.argsort(-graph.weight, kind="stable")
    order = order[graph.weight[order] > 0]
    neighbours: list[set[int]] = [set() for _ in range(graph.vertex_count)]
    chosen: list[int] = []
    for edge, a, b in zip(order, graph.u[order].tolist(), graph.v[order].tolist(), strict=True):
        if len(chosen) == budget:
            break
        if neighbours[a].isdisjoint(neighbours[b]):
            neighbours[a].add(b)
            neighbours[b].add(a)
            chosen.append(int(edge))
    return chosen
