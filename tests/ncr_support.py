"""Tiny camera networks, and NCR by brute force."""

from itertools import combinations, permutations

import numpy as np

import trifree


def network(sizes, weight, kept=slice(None)):
    """Cameras of these sizes. `weight` maps the count of cross-camera pairs to their scores."""
    camera = np.repeat(np.arange(1, len(sizes) + 1), sizes)
    u, v = np.nonzero(camera[:, None] < camera)
    scores = np.asarray(weight(len(u)), float)
    return trifree.Graph(u[kept], v[kept], scores[kept], camera=camera)


def tiny_network(seed):
    """A graph and a problem's spec. Any 60 seeds in a row cover each awkward kind."""
    random = np.random.default_rng(seed)
    same = seed % 5 < 2
    shapes = [(2, 2, 2, 2), (3, 3, 3), (4, 4), (2,) * 5, (1, 1, 1)]
    if not same:
        shapes = [(2, 2, 2), (3, 2, 1), (3, 4), (2, 1, 2, 1), (1,) * 5, (2, 3, 2)]
    sizes = shapes[random.integers(len(shapes))]
    scale = [1, 1e-9, 1e9][seed % 3]
    weight = [
        lambda count: scale * random.random(count),
        lambda count: scale * random.integers(0, 2, count),
        lambda count: scale * random.integers(-2, 3, count),
        lambda count: scale * (random.random(count) - 0.7),
    ][seed % 4]
    count = sum(a * b for a, b in combinations(sizes, 2))
    kept = random.random(count) < (0.7 if seed % 5 == 4 else 1)
    options = [] if same else [f"k={scale * random.choice([0, 0.3, -0.2])}"]
    options += ["loops=paper"] * (seed % 7 < 2)
    return network(sizes, weight, kept), f"ncr:{','.join(options)}".rstrip(":")


def solutions(problem):
    """Every solution as a row of 0 and 1, straight from the constraints of the supplement."""
    graph, camera = problem.graph, problem.graph.camera
    edge = {pair: e for e, pair in enumerate(zip(graph.u.tolist(), graph.v.tolist(), strict=True))}
    sets = np.zeros((1, graph.edge_count + 1), np.int8)  # the last column is for missing pairs
    for p, q in combinations(np.unique(camera), 2):
        ours, theirs = np.flatnonzero(camera == p), np.flatnonzero(camera == q)
        nobody = [] if problem.k is None else [-1] * len(ours)
        choices = []
        for partners in set(permutations([*theirs, *nobody], len(ours))):
            chosen = [edge.get((a, b)) for a, b in zip(ours, partners, strict=True) if b >= 0]
            if None not in chosen:
                choices.append(np.bincount(np.array(chosen, int), minlength=sets.shape[1]))
        sets = (sets[:, None] + np.array(choices, np.int8)).reshape(-1, sets.shape[1])
    for a, b, c in combinations(range(graph.vertex_count), 3):
        if camera[a] < camera[b] < camera[c]:
            ab, bc, ac = (sets[:, edge.get(pair, -1)] for pair in ((a, b), (b, c), (a, c)))
            valid = ab + bc - ac <= 1
            if problem.loops == "all":
                valid &= (ab + ac - bc <= 1) & (ac + bc - ab <= 1)
            sets = sets[valid]
    return sets[:, :-1]


def optimum(problem):
    return float((solutions(problem) @ (problem.graph.weight - (problem.k or 0))).max())
