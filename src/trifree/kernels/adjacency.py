"""Adjacency lists in compressed rows."""

from typing import NamedTuple

import numpy as np

from trifree.arrays import Edges, Vertices
from trifree.jit import kernel


class Adjacency(NamedTuple):
    """Adjacency lists, in which vertex `a` has the arcs `start[a]:start[a + 1]`.

    Attributes:
        start: Each vertex's first arc, and at the end the number of arcs.
        neighbour: Each arc's far end.
        edge: Each arc's edge, by its place in the arrays that the lists were made from.
    """

    start: Edges
    neighbour: Vertices
    edge: Edges


def arcs(vertex_count: int, tail: Vertices, head: Vertices) -> Adjacency:
    """Lists with each edge at its tail alone. Each list keeps the order of the edges.

    Args:
        vertex_count: The number of vertices.
        tail: The vertex at which each edge is listed.
        head: The other end of each edge.
    """
    return Adjacency(*_group(vertex_count, tail, head))


def neighbours(vertex_count: int, u: Vertices, v: Vertices) -> Adjacency:
    """Each edge at both of its ends. Edges in a graph's order give sorted neighbours.

    Args:
        vertex_count: The number of vertices.
        u: One end of each edge.
        v: The other end of each edge.
    """
    both = arcs(vertex_count, np.concatenate((v, u)), np.concatenate((u, v)))
    both.edge[both.edge >= len(u)] -= len(u)
    return both


def oriented(vertex_count: int, u: Vertices, v: Vertices) -> Adjacency:
    """Each edge at its end of lower degree, which leaves no list longer than √(2m).

    Args:
        vertex_count: The number of vertices.
        u: One end of each edge.
        v: The other end of each edge.
    """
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
