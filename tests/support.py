"""What the tests share: real data, tiny graphs, brute force, and the command line."""

import os
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import trifree


def data_file(name):
    """A file in TRIFREE_DATA. The test is skipped where it is absent."""
    path = Path(os.environ.get("TRIFREE_DATA", "")) / name
    if "TRIFREE_DATA" not in os.environ or not path.exists():
        pytest.skip(f"{name} is not in TRIFREE_DATA")
    return path


def cli(*arguments, **options):
    """Run the real command in a new process."""
    command = [sys.executable, "-m", "trifree", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def tiny_case(seed):
    """A graph of at most 15 edges and a budget. Any 60 seeds in a row cover each awkward kind."""
    random = np.random.default_rng(seed)
    count = int(random.integers(4, 8))
    camera = np.sort(random.integers(0, 5, count)) if seed % 7 < 3 else None
    pairs = [
        (a, b) for a, b in combinations(range(count), 2) if camera is None or camera[a] != camera[b]
    ]
    pairs = random.permutation(np.array(pairs, int).reshape(-1, 2))[: 0 if seed % 29 == 28 else 15]
    weight = [
        random.random(len(pairs)),
        random.integers(1, 3, len(pairs)),  # ties
        random.integers(-1, 4, len(pairs)),  # zero and negative weights
        np.ones(len(pairs)),
    ][seed % 4] * [1, 1e-9, 1e9][seed % 3]
    budget = (
        0 if seed % 11 == 10 else len(pairs) + 3 if seed % 5 < 2 else int(random.integers(3, 12))
    )
    return trifree.Graph(*pairs.T, weight, vertex_count=count, camera=camera), budget


def triangle_free_sets(graph):
    """Every triangle-free set of edges, as rows of 0 and 1."""
    sets = np.arange(2**graph.edge_count)[:, None] >> np.arange(graph.edge_count) & 1
    for three in combinations(range(graph.edge_count), 3):
        if len({*graph.u[list(three)], *graph.v[list(three)]}) == 3:
            sets = sets[sets[:, three].sum(axis=1) < 3]
    return sets


def brute_force(graph, budget):
    """The optimum."""
    sets = triangle_free_sets(graph)
    return float((sets[sets.sum(axis=1) <= budget] @ graph.weight).max())
