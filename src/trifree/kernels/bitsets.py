"""Adjacency as one row of bits per vertex, so that a triangle test is an AND of two rows."""

from typing import Any

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from trifree.arrays import Vertices
from trifree.jit import kernel

Bitsets = NDArray[np.uint64]
"""A row of 64-bit words for each vertex, in which bit `b` is set if `b` is a neighbour."""


def suits_bitsets(vertex_count: int, edge_count: int) -> bool:
    """Whether the n²/8 bytes of bitsets are at most 8 MB, or at most 128 for each edge.

    Args:
        vertex_count: The number of vertices, n.
        edge_count: The number of edges that they would hold.
    """
    return vertex_count**2 // 8 <= max(1 << 23, 128 * edge_count)


def empty_bitsets(vertex_count: int) -> Bitsets:
    """A row of bits for each of `vertex_count` vertices, with no edge set."""
    return np.zeros((vertex_count, (vertex_count + 63) // 64), np.uint64)


@intrinsic
def popcount(typing_context: Any, word: Any) -> Any:
    """The number of set bits in a `word`. Call it inside a kernel, as `popcount(word)`."""
    return word(word), lambda context, builder, signature, args: builder.ctpop(args[0])


@kernel(inline="always")
def link(bitsets: Bitsets, a: int, b: int) -> None:
    """Set the edge between the vertices `a` and `b` in `bitsets`, inside a kernel."""
    bitsets[a, b >> 6] |= np.uint64(1) << np.uint64(b & 63)
    bitsets[b, a >> 6] |= np.uint64(1) << np.uint64(a & 63)


@kernel(inline="always")
def share_neighbour(bitsets: Bitsets, a: int, b: int) -> bool:
    """Whether an edge between `a` and `b` would close a triangle in `bitsets`, inside a kernel."""
    common = np.uint64(0)
    for word in range(bitsets.shape[1]):  # no early exit, so that the loop is vectorised
        common |= bitsets[a, word] & bitsets[b, word]
    return bool(common)


@kernel("void(u8[:, ::1], i4[::1], i4[::1])")
def link_all(bitsets: Bitsets, u: Vertices, v: Vertices) -> None:
    """Set the edge between each `u` and its `v` in `bitsets`."""
    for edge in range(len(u)):
        link(bitsets, u[edge], v[edge])
