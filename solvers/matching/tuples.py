"""The `tuples` solver."""

from functools import partial
from itertools import count

import numpy as np

import trifree

from ..stock import highs
from .annealing import anneal
from .baselines import independent_matches
from .core import solve_core
from .generation import generate, price_tuples
from .incumbent import Incumbent

_STEPS = 2e8  # of one pricing, at first
_MOVES_PER_VERTEX = 500
_MOST_COLUMNS = 500_000


def solve(problem: trifree.NCR, run: trifree.Run) -> None:
    if problem.transitive:
        _solve_over_tuples(Incumbent(problem, run))
    else:
        _solve_over_pairs(problem, run)


def _solve_over_tuples(incumbent: Incumbent) -> None:
    """Generate columns. While a gap is left, anneal and solve cores with ever more effort."""
    run, random = incumbent.run, np.random.default_rng(incumbent.run.seed)
    inconsistent = incumbent.bound
    rounds, priced, each = 0, None, 16
    for effort in (2.0**turn for turn in count()):
        if incumbent.done:
            return
        if priced is None or not priced.exact:
            for latest in generate(incumbent, _STEPS * effort):
                priced = latest if priced is None or latest.bound <= priced.bound else priced
                run.note(rounds=(rounds := rounds + 1), root_bound=incumbent.bound)
        if incumbent.done:
            return
        start = run.seconds
        # What consistency costs a vertex is about the size of the moves that matter.
        heat = (inconsistent - incumbent.objective) / incumbent.vertex_count
        heat *= random.uniform(0.6, 1.4)
        moves = _MOVES_PER_VERTEX * incumbent.vertex_count * effort
        anneal(incumbent, latest.columns.union(incumbent.columns), heat, moves, random)
        if incumbent.done or not priced.exact:
            continue
        floor = priced.best - (priced.bound - incumbent.objective)
        core = price_tuples(incumbent, priced.price, floor, each, 4 * _STEPS * effort)
        bound = solve_core(incumbent, core.columns, max(run.seconds - start, 0.25 * effort))
        incumbent.prove(max(bound, core.bound_of_others))
        if incumbent.meets(bound) and 4 * each * len(floor) <= _MOST_COLUMNS:
            each *= 4


def _solve_over_pairs(problem: trifree.NCR, run: trifree.Run) -> None:
    """Cutting planes on the problem's own model, whose solutions need not be tuples at all."""
    from trifree.mip.compiler import compile_model
    from trifree.mip.search import Search

    x = independent_matches(problem)
    run.prove(problem.gain @ x)
    run.offer(problem.repair(x))
    matrix = compile_model(problem.model(rows=problem.separate(x, len(x))))
    search = Search(problem, run, partial(highs.solve, native={}), matrix)
    for integer in (False, True):
        while not search.closed and (points := search.solve(integer)):
            if not (violated := problem.separate(points[-1], len(x))):
                break
            search.add(violated)
