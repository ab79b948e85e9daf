"""The process that has imported one solver's needs, and forks a worker for each of its runs.

It never solves anything. It watches each worker, checks its answers and writes its record.
"""

import gc
import math
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import Any

from trifree import jit, machine
from trifree.errors import InputError
from trifree.graph import Graph
from trifree.problems.catalogue import Instance, pose
from trifree.results.gaps import finite
from trifree.results.places import scrub
from trifree.results.record import Record, TracePoint
from trifree.results.result import Result
from trifree.solving.solver import Solver
from trifree.solving.versions import Version
from trifree.workers.order import Compiling, Order, Reply
from trifree.workers.supervisor import Supervisor
from trifree.workers.worker import prepared_solver

_TRACE_POINTS = 500


def serve(link: Connection) -> None:
    """Answer each order, until there is None. A reply of None asks for a fresh start."""
    versions: dict[str, Version] = {}
    instance: Any = None  # it comes with the first order
    while request := link.recv():
        order, new_instance, restarted = request
        instance = instance if new_instance is None else new_instance
        if any(version.stale for version in versions.values()):
            link.send(None)
            continue
        try:
            with jit.COMPILATIONS.announced_by(lambda: link.send(Compiling())):
                solver = prepared_solver(order.solver, order.problem, order.plugin_files)
            if order.solver not in versions:
                # Compiling leaves memory behind, which every worker would inherit and be charged.
                if jit.COMPILATIONS.happened and not restarted:
                    link.send(None)
                    continue
                jit.COMPILATIONS.happened = False
                versions[order.solver] = Version.of(solver)
                gc.freeze()  # a collection in a worker would copy every page that it visits
                gc.enable()
            version = versions[order.solver].text
            if order.describe:
                link.send(version)
            else:
                _run(order, instance, solver, version, link)
        except InputError as refusal:
            link.send(refusal)


def _run(order: Order, instance: Instance, solver: Solver, version: str, link: Connection) -> None:
    problem = pose(order.problem, instance, order.budget)
    limit = order.settings.memory_limit or machine.default_memory_limit(order.jobs)
    order = replace(order, settings=replace(order.settings, memory_limit=limit))
    supervisor = Supervisor(order, problem, link)
    with supervisor.run() as result:
        link.send(_reply(order, solver, version, result, supervisor))


def _reply(
    order: Order, solver: Solver, version: str, result: Result, supervisor: Supervisor
) -> Reply:
    problem, instance, settings = result.problem, result.problem.instance, order.settings
    solved = result.objective is not None
    figures = {name: _plain(figure) for name, figure in result.figures.items()}
    build_seconds = figures.pop("build_seconds", 0)
    guarantee = solver.guarantee(problem)
    record = Record(
        **order.names,
        **_sizes(instance),
        sense=problem.sense,
        content_hash=instance.content_hash,
        budget=problem.budget,
        solver_version=version,
        exact=solver.exact,
        guarantee=None if guarantee is None else float(guarantee),
        seed=settings.seed,
        time_limit=settings.time_limit,
        memory_limit=settings.memory_limit,
        tolerance=settings.gap,
        threads=settings.threads,
        jobs=order.jobs,
        status=result.status,
        objective=result.objective,
        rounding=float(problem.rounding(result.solution)) if solved else 0.0,
        selected=problem.selected(result.solution) if solved else None,
        bound=finite(result.bound),
        gap=finite(result.gap),
        seconds=result.seconds,
        build_seconds=float(build_seconds) if isinstance(build_seconds, int | float) else 0.0,
        figures=figures,
        trace=_thinned(result.trace),
        peak_memory=supervisor.peak_memory or None,
        message=scrub(result.message),
        machine=machine.description(),
    )
    return Reply(
        record,
        result.solution if solved else None,
        scrub(supervisor.log.text()),
        result.attachments if order.attachments else {},
        supervisor.bad_input,
    )


def _sizes(instance: Instance) -> dict[str, Any]:
    if isinstance(instance, Graph):
        return {"vertices": int(instance.vertex_count), "edges": instance.edge_count}
    variables, constraints = len(instance.cost), len(instance.rows)
    return {"vertices": 0, "edges": 0, "variables": variables, "constraints": constraints}


def _plain(figure: Any) -> int | float | str | None:
    """A noted figure as a record can hold it."""
    if isinstance(figure, int):
        return int(figure)
    if isinstance(figure, float):
        return figure if math.isfinite(figure) else None
    return None if figure is None else scrub(str(figure)[:1000])


def _thinned(trace: list[TracePoint]) -> list[TracePoint]:
    """An even sample of a long trace, with the first solution and the last point."""
    first = next((at for at, point in enumerate(trace) if point[1] is not None), 0)
    step = len(trace) // _TRACE_POINTS + 1
    return [
        (seconds, objective, bound)
        for at, (seconds, objective, bound) in enumerate(trace)
        if at % step == 0 or at in (first, len(trace) - 1)
    ]
