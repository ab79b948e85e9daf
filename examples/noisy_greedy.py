import numpy as np

import trifree


@trifree.solver("noisy-greedy", needs="trifree.kernels.greedy")
def noisy_greedy(problem: trifree.TriangleFree, run: trifree.Run, *, tries: int = 20) -> None:
    """Greedy on shaken weights, several times over."""
    from trifree.kernels.greedy import greedy_scan

    graph, random = problem.graph, np.random.default_rng(run.seed)
    for _ in range(tries):
        order = np.argsort(-graph.weight * random.uniform(0.98, 1, graph.edge_count))
        run.offer(greedy_scan(graph, [order[graph.weight[order] > 0]], problem.budget))
