"""The greedy scan: take edges in a given order, and skip each one that closes a triangle."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trifree.arrays import Edges, Vertices
from trifree.graph import Graph
from trifree.jit import kernel
from trifree.kernels.bitsets import empty_bitsets, link, share_neighbour, suits_bitsets


def greedy_scan(graph: Graph, slices: Iterable[Edges], budget: int) -> Edges:
    """Take edges in a given order, and skip each one that closes a triangle.

    Args:
        graph: The instance.
        slices: The order, as one int64 array of edge indices after another, with no edge twice. No
            further array is asked for once the budget is spent, so they can be sorted on demand.
        budget: The most edges to take.

    Returns:
        The indices of the edges, in the order taken.
    """
    chosen = np.empty(min(budget, graph.edge_count), np.int64)
    state: tuple[NDArray[Any], ...]
    if suits_bitsets(graph.vertex_count, len(chosen)):
        scan, state = _scan_bitsets, (empty_bitsets(graph.vertex_count),)
    else:
        scan, state = _scan_lists, _empty_lists(graph.vertex_count, len(chosen))
    count = 0
    for order in slices:
        count = scan(order, graph.u[order], graph.v[order], chosen, count, *state)
        if count == len(chosen):
            break
    return chosen[:count]


@kernel("i8(i8[::1], i4[::1], i4[::1], i8[::1], i8, u8[:, ::1])")
def _scan_bitsets(
    order: Edges, u: Vertices, v: Vertices, chosen: Edges, count: int, bitsets: NDArray[np.uint64]
) -> int:
    for place in range(len(order)):
        if count == len(chosen):
            break
        if not share_neighbour(bitsets, u[place], v[place]):
            link(bitsets, u[place], v[place])
            chosen[count] = order[place]
            count += 1
    return count


def _empty_lists(vertex_count: int, capacity: int) -> tuple[NDArray[Any], ...]:
    """Linked lists of neighbours, and a hash table of the same edges that is at most half full."""
    heads = np.zeros((vertex_count, 2), np.int32)  # a vertex's degree and latest arc
    arcs = np.empty((2 * capacity, 2), np.int32)  # an arc's far end and the arc before it
    table = np.zeros(2 << capacity.bit_length(), np.int64)
    return heads, arcs, table


@kernel(inline="always")
def _slot(table: Edges, a: int, b: int) -> tuple[int, int]:
    """Where the edge is in the table, or would go, and its key, which is never 0."""
    key = np.int64(min(a, b)) << 32 | max(a, b)
    slot = (key * 0x2545F4914F6CDD1D >> 32) & (len(table) - 1)
    while table[slot] != 0 and table[slot] != key:
        slot = (slot + 1) & (len(table) - 1)
    return slot, key  # type: ignore[return-value]


@kernel(inline="always")
def _closes_triangle(heads: Vertices, arcs: Vertices, table: Edges, a: int, b: int) -> bool:
    if heads[a, 0] > heads[b, 0]:
        a, b = b, a
    arc = heads[a, 1]
    for _ in range(heads[a, 0]):
        if table[_slot(table, arcs[arc, 0], b)[0]]:
            return True
        arc = arcs[arc, 1]
    return False


@kernel("i8(i8[::1], i4[::1], i4[::1], i8[::1], i8, i4[:, ::1], i4[:, ::1], i8[::1])")
def _scan_lists(
    order: Edges,
    u: Vertices,
    v: Vertices,
    chosen: Edges,
    count: int,
    heads: Vertices,
    arcs: Vertices,
    table: Edges,
) -> int:
    for place in range(len(order)):
        if count == len(chosen):
            break
        a, b = u[place], v[place]
        if _closes_triangle(heads, arcs, table, a, b):
            continue
        slot, key = _slot(table, a, b)
        table[slot] = key
        for near, far, arc in ((a, b, 2 * count), (b, a, 2 * count + 1)):
            arcs[arc, 0], arcs[arc, 1] = far, heads[near, 1]
            heads[near, 0], heads[near, 1] = heads[near, 0] + 1, arc
        chosen[count] = order[place]
        count += 1
    return count
