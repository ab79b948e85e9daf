"""The two algorithms of Roy et al. (CVPR 2018), exactly as published."""

import trifree


@trifree.solver("maxcut", guarantee=0.5, needs="trifree.solvers.paper.half_cut")
def maxcut(problem: trifree.TriangleFree, run: trifree.Run) -> None:
    """Algorithm 1: those of the B heaviest edges that cross a greedy cut."""
    from trifree.kernels.ranking import heaviest

    from .paper.half_cut import crossing_edges

    graph = problem.graph
    top = heaviest(graph.weight, problem.budget)
    run.offer(crossing_edges(graph.vertex_count, graph.u, graph.v, graph.weight, top))


@trifree.solver("greedy", needs="trifree.kernels.greedy")
def greedy(problem: trifree.TriangleFree, run: trifree.Run) -> None:
    """Algorithm 2: edges by falling weight, skipping each one that closes a triangle."""
    from trifree.kernels.greedy import greedy_scan
    from trifree.kernels.ranking import falling_slices

    order = falling_slices(problem.graph.weight, first=2 * problem.budget)
    run.offer(greedy_scan(problem.graph, order, problem.budget))
