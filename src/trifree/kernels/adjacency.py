"""Adjacency lists in compressed rows."""

from typing import NamedTuple

import numpy as np

from trifree.arrays import Edges, Vertices
from trifree.jit import kernel


class Adjacency(NamedTuple):
    """Vertex `a` has the arcs `start[a]:start[a + 1]`, each with its far end and its edge."""

    start: Edges
    neighbour: Vertices
    edge: Edges


def arcs(vertex_count: int, tail: Vertices, head: Vertices) -> Adjacency:
    """Each edge at its tail alone. Edges are numbered by their place in `tail`, and keep order."""
    return Adjacency(*_group(vertex_count, tail, head))


def neighbours(vertex_count: int, u: Vertices, v: Vertices) -> Adjacency:
    """Each edge at both of its ends. Edges in a graph's order give sorted neighbours."""
    both = arcs(vertex_count, np.concatenate((v, u)), np.concatenate((u, v)))
    both.edge[both.edge >= len(u)] -= len(u)
    return both


def oriented(vertex_count: int, u: Vertices, v: Vertices) -> Adjacency:
    """Each edge at its end of lower degree, which leaves no list longer than √(2m)."""
    degree = np.bincount(u, minlength=vertex_count) + np.bincount(v, minlength=vertex_count)
    forward = degree[u] <= degree[v]
    return arcs(vertex_count, np.where(forward, u, v), np.where(forward, v, u))


@kernel("Tuple((i8[::1], i4[::1], i8[::1]))(i8, i4[::1], i4[::1])")
def _group(vertex_count: int, tail: Vertices, head: Vertices) -> tuple[Edges, Vertices, Edges]:
    start = np.zeros(vertex_count + 2, np.int64)
    for vertex in tail:
        start[vertex + 2] += 1
    for vertex in range(vertex_count):
        start[vertex + 2] += start[vertex + 1]
    neighbour, edges = np.empty(len(tail), np.int32), np.empty(len(tail), np.int64)
    for edge in range(len(tail)):
        arc = start[tail[edge] + 1]
        neighbour[arc], edges[arc] = head[edge], edge
        start[tail[edge] + 1] += 1
    return start[:-1], neighbour, edges
