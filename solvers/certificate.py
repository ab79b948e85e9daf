"""Rechecking a certificate, with NumPy alone and none of the code that made it."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np

import trifree

# The arrays of each kind of row, and the most edges without a triangle on that many vertices.
_KINDS = (("triangles", "multipliers", 3, 2), ("cliques", "clique_multipliers", 5, 6))


def certified_bound(graph: trifree.Graph, budget: int, certificate: Mapping[str, Any]) -> float:
    """The upper bound that a certificate proves for this graph and budget."""
    keys = graph.u.astype(np.int64) * graph.vertex_count + graph.v
    reduced, paid = graph.weight.copy(), 0.0
    for rows, prices, size, most in _KINDS:
        vertices = np.sort(np.asarray(certificate.get(rows, ()), np.int64).reshape(-1, size))
        multipliers = np.asarray(certificate.get(prices, ()), np.float64)
        if multipliers.shape != (len(vertices),) or not (multipliers >= 0).all():
            raise trifree.InputError(f"{prices} must hold a number ≥ 0 for each of the {rows}")
        paid += most * multipliers.sum()
        for a, b in combinations(vertices.T, 2):
            edges = np.searchsorted(keys, a * graph.vertex_count + b)
            if (edges == len(keys)).any() or ((graph.u[edges] != a) | (graph.v[edges] != b)).any():
                raise trifree.InputError(f"the certificate's {rows} are not all in this graph")
            reduced -= np.bincount(edges, multipliers, len(keys))
    return float(paid + np.sort(reduced[reduced > 0])[::-1][:budget].sum())
