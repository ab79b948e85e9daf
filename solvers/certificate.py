"""Rechecking a certificate, with NumPy alone and none of the code that made it.

docs/algorithms.md describes the arrays, and shows why each kind gives a bound.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

import trifree
from trifree.arrays import Edges, Floats

Certificate = Mapping[str, Any]
"""A certificate's arrays, by name."""


def certified_bound(graph: trifree.Graph, budget: int, certificate: Certificate) -> float:
    """The upper bound that a certificate proves for the triangle-free problem.

    Args:
        graph: The instance.
        budget: The most edges to choose, as a count.
        certificate: Maps names to arrays, as `np.load` does for a file from `--certificate`.

    Raises:
        InputError: If a multiplier is negative, if the arrays do not fit together, or if they name
            an edge that the graph lacks.
    """
    ledger = _Ledger(graph)
    for rows, prices, size in (
        ("triangles", "multipliers", 3),
        ("cliques", "clique_multipliers", 5),
    ):
        vertices = _table(certificate, rows, size)
        _pay_cliques(ledger, rows, vertices, _multipliers(certificate, prices, rows, len(vertices)))
    _pay_large_cliques(ledger, certificate)
    _pay_rings(ledger, certificate)
    if "stars" in certificate:
        _pay_squares(ledger, certificate)
    if not (np.isfinite(ledger.reduced).all() and np.isfinite(ledger.paid)):
        raise trifree.InputError("the certificate's numbers must be finite")
    bound = float(ledger.paid + np.sort(ledger.reduced[ledger.reduced > 0])[::-1][:budget].sum())
    return _rounded_down(bound, float(certificate.get("step", 0)), graph.weight, budget)


class _Ledger:
    """No solution weighs more than `paid` plus the `reduced` weights of its edges."""

    def __init__(self, graph: trifree.Graph) -> None:
        self.graph, self.reduced, self.paid = graph, graph.weight.copy(), 0.0

    def edges(self, name: str, a: Edges, b: Edges) -> Edges:
        count = self.graph.vertex_count
        if ((a >= 0) & (a < count) & (b >= 0) & (b < count)).all():
            edges = self.graph.find_edges(a, b)
            if (edges >= 0).all():
                return edges
        raise trifree.InputError(f"the certificate's {name} are not all in this graph")

    def load(self, edges: Edges, amounts: Floats) -> None:
        np.subtract.at(self.reduced, edges, amounts)


def _table(certificate: Certificate, name: str, width: int) -> Edges:
    vertices = np.asarray(certificate.get(name, ()), np.int64)
    if vertices.size % width:
        raise trifree.InputError(f"{name} must hold {width} vertices in each line")
    return vertices.reshape(-1, width)


def _multipliers(certificate: Certificate, name: str, rows: str, count: int) -> Floats:
    multipliers = np.asarray(certificate.get(name, ()), np.float64)
    if multipliers.shape != (count,) or not (multipliers >= 0).all():
        raise trifree.InputError(f"{name} must hold a number ≥ 0 for each of the {rows}")
    return multipliers


def _sizes(certificate: Certificate, name: str, total: int) -> Edges:
    sizes = np.asarray(certificate.get(name, ()), np.int64).ravel()
    if sizes.sum() != total or not ((sizes > 0) & (sizes <= total)).all():
        raise trifree.InputError(f"{name} must hold positive numbers that add up to {total}")
    return sizes


def _pay_cliques(ledger: _Ledger, name: str, vertices: Edges, multipliers: Floats) -> None:
    size = vertices.shape[1]
    ledger.paid += size * size // 4 * multipliers.sum()
    for later in range(size):
        for earlier in range(later):
            ledger.load(ledger.edges(name, vertices[:, earlier], vertices[:, later]), multipliers)


def _pay_large_cliques(ledger: _Ledger, certificate: Certificate) -> None:
    vertices = _table(certificate, "large_cliques", 1).ravel()
    sizes = _sizes(certificate, "large_clique_sizes", len(vertices))
    multipliers = _multipliers(certificate, "large_clique_multipliers", "large_cliques", len(sizes))
    for size in np.unique(sizes):
        table = vertices[sizes.repeat(sizes) == size].reshape(-1, size)
        _pay_cliques(ledger, "large_cliques", table, multipliers[sizes == size])


def _pay_rings(ledger: _Ledger, certificate: Certificate) -> None:
    """Each of r triangles loses an edge. Halving their sum and rounding up keeps that true."""
    triangles = _table(certificate, "rings", 3)
    sizes = _sizes(certificate, "ring_sizes", len(triangles))
    multipliers = _multipliers(certificate, "ring_multipliers", "rings", len(sizes))
    edges = ledger.edges("rings", triangles, np.roll(triangles, 1, axis=1))
    count = ledger.graph.edge_count
    keys = np.arange(len(sizes)).repeat(sizes)[:, None] * count + edges
    keys, uses = np.unique(keys, return_counts=True)
    amounts = (uses + 1) // 2 * multipliers[keys // count]
    ledger.load(keys % count, amounts)
    ledger.paid += amounts.sum() - (sizes + 1) // 2 @ multipliers


def _pay_squares(ledger: _Ledger, certificate: Certificate) -> None:
    """Add each star's squares to the objective, and bound their products triple by triple."""
    stars = np.asarray(certificate["stars"], np.int64)
    factors = np.asarray(certificate.get("star_factors", ()), np.float64)
    if (
        stars.ndim != 2
        or factors.ndim != 3
        or factors.shape[:2] != stars.shape
        or not stars.shape[1]
    ):
        raise trifree.InputError("star_factors must hold a line for each entry of stars")
    gram = factors @ factors.transpose(0, 2, 1)
    spokes = stars >= 0
    spokes[:, 0] = False
    star, i = np.nonzero(spokes)
    ledger.paid += gram[:, 0, 0].sum()
    linear = 2 * gram[star, 0, i] + gram[star, i, i]  # x² = x
    ledger.load(ledger.edges("stars", stars[star, 0], stars[star, i]), -linear)

    star, i, j = np.nonzero(np.triu(spokes[:, :, None] & spokes[:, None, :], 1))
    corners = np.column_stack((stars[star, 0], stars[star, i], stars[star, j]))
    if (corners[:, 1] == corners[:, 2]).any():
        raise trifree.InputError("a line of stars names a vertex twice")
    triples, triple = np.unique(np.sort(corners), axis=0, return_inverse=True)
    products: NDArray[Any] = np.zeros(triples.shape)  # of the two edges at each vertex of a triple
    hub = (corners[:, 1:] < corners[:, :1]).sum(axis=1)
    np.add.at(products, (triple.ravel(), hub), 2 * gram[star, i, j])

    shares = np.asarray(certificate.get("triple_shares", ()), np.float64)
    if shares.shape != triples.shape:
        raise trifree.InputError(f"triple_shares must have {len(triples)} lines of 3 numbers")
    a, b = (np.roll(triples, shift, axis=1)[shares != 0] for shift in (1, 2))
    ledger.load(ledger.edges("triple_shares", a, b), shares[shares != 0])
    # A solution has none of a triple's edges, or one, or the two at one vertex.
    pairs = shares.sum(axis=1, keepdims=True) - shares + products
    ledger.paid += np.hstack((shares, pairs)).max(axis=1, initial=0).sum()


def _rounded_down(bound: float, step: float, weight: Floats, budget: int) -> float:
    """This holds for any step, since it allows for how far the weights are off its multiples."""
    if not 0 < step < np.inf or bound / step == np.inf:
        return bound
    weight = weight[weight > 0]
    off = np.abs(weight - step * np.rint(weight / step)).max(initial=0)
    error = min(budget, len(weight)) * off
    return min(bound, float(np.floor((bound * (1 + 1e-12) + error) / step) * step + error))
