"""Counting and listing triangles. A triangle is a row of three edge indices."""

from collections.abc import Iterator

import numpy as np

from trifree.arrays import Edges, Floats, Vertices
from trifree.graph import Graph
from trifree.jit import kernel
from trifree.kernels.adjacency import oriented
from trifree.kernels.bitsets import Bitsets, empty_bitsets, link_all, popcount, suits_bitsets

_BATCH = 1 << 18


def count_triangles(graph: Graph, edges: Edges) -> int:
    """The number of triangles among these `edges` of the `graph`, without storing them."""
    if not suits_bitsets(graph.vertex_count, len(edges)):
        return sum(len(batch) for batch in _batches(graph, edges, np.ones(len(edges)), np.zeros(1)))
    u, v = graph.u[edges], graph.v[edges]
    bitsets = empty_bitsets(graph.vertex_count)
    link_all(bitsets, u, v)
    return _count_common(bitsets, u, v)


def list_triangles(graph: Graph, edges: Edges) -> Edges:
    """Every triangle among these `edges` of the `graph`, as a row of three edge indices."""
    return edges[np.concatenate(list(_batches(graph, edges, np.ones(len(edges)), np.zeros(1))))]


def heaviest_triangles(graph: Graph, value: Floats, above: float, limit: int) -> Edges:
    """The triangles of the largest total value, each as a row of three edge indices.

    Args:
        graph: The instance.
        value: A number for each edge, such as a fractional point.
        above: The total that a triangle must exceed.
        limit: The most triangles to return.
    """
    edges = np.flatnonzero(value > above - 2 * value.max(initial=0))
    value = value[edges]
    floor = np.array([above])
    best = np.empty((0, 3), np.int64)
    for batch in _batches(graph, edges, value, floor):
        best = np.concatenate((best, batch))
        if len(best) > limit:
            totals = value[best].sum(axis=1)
            # Ties are spread over the graph, or they would all come from its first few vertices.
            scatter = best @ [0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D] % 2**24 * 2.0**-54
            kept = np.argpartition(-totals - scatter, limit)[:limit]
            best, floor[0] = best[kept], max(above, totals[kept].min(initial=np.inf) - 1e-9)
    return edges[best]


def _batches(graph: Graph, edges: Edges, value: Floats, floor: Floats) -> Iterator[Edges]:
    """Triangles of a total value over `floor[0]`, which the caller may raise between batches."""
    start, neighbour, edge = oriented(graph.vertex_count, graph.u[edges], graph.v[edges])
    marks = np.full(graph.vertex_count, -1, np.int64)
    arc = 0
    while True:
        batch = np.empty((_BATCH, 3), np.int64)
        count, arc = _scan(start, neighbour, edge, value, floor[0], arc, marks, batch)
        yield batch[:count]
        if arc == len(edge):
            return


@kernel("UniTuple(i8, 2)(i8[::1], i4[::1], i8[::1], f8[::1], f8, i8, i8[::1], i8[:, ::1])")
def _scan(
    start: Edges,
    neighbour: Vertices,
    edge: Edges,
    value: Floats,
    floor: float,
    first_arc: int,
    marks: Edges,
    batch: Edges,
) -> tuple[int, int]:
    """Fill the batch from `first_arc` on. Return its length, and the arc to go on from."""
    count = 0
    for a in range(len(start) - 1):
        if start[a + 1] <= first_arc:
            continue
        for arc in range(start[a], start[a + 1]):
            marks[neighbour[arc]] = arc
        for arc in range(max(start[a], first_arc), start[a + 1]):
            b = neighbour[arc]
            if count + start[b + 1] - start[b] > len(batch):
                return count, arc
            for onward in range(start[b], start[b + 1]):
                closing = marks[neighbour[onward]]
                if closing >= start[a]:  # smaller marks are those of earlier vertices
                    ab, bc, ac = edge[arc], edge[onward], edge[closing]
                    batch[count, 0], batch[count, 1], batch[count, 2] = ab, bc, ac
                    count += value[ab] + value[bc] + value[ac] > floor
    return count, len(edge)


@kernel("i8(u8[:, ::1], i4[::1], i4[::1])")
def _count_common(bitsets: Bitsets, u: Vertices, v: Vertices) -> int:
    total = np.uint64(0)
    for edge in range(len(u)):
        a, b = u[edge], v[edge]
        for word in range(bitsets.shape[1]):
            total += popcount(bitsets[a, word] & bitsets[b, word])
    return int(total) // 3
