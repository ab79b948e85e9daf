"""Asking each solver of a suite for its version, and trying its options, before anything runs."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from trifree.errors import InputError
from trifree.graph import Graph
from trifree.running.batch import Pool, completed
from trifree.running.planning import Job, blame
from trifree.running.solve import tiny_case
from trifree.running.solvers import Unavailable
from trifree.running.task import Lost, Order, Outcome


def solver_versions(jobs: list[Job], pool: Pool, say: Callable[[str], None]) -> dict[str, str]:
    """The version for each solver spec, but for those that this machine cannot run."""
    versions, refusals = {}, []
    first_jobs = {job.order.solver: job for job in reversed(jobs)}
    for job, future in completed(pool, _trials([first_jobs[spec] for spec in sorted(first_jobs)])):
        with blame(job.task.origin, "solvers"):
            try:
                reply = future.result()
            except Unavailable as refusal:
                refusals.append(str(refusal))
                continue
            except Lost as loss:
                refusals.append(f"{job.solver.plugin.name} is unavailable: {loss}")
                continue
            if isinstance(reply, Outcome):
                if reply.bad_input:
                    raise InputError(reply.record.message)
                reply = reply.record.solver_version
            versions[job.order.solver] = reply
    if refusals and not versions:
        raise InputError(refusals[0])
    for text in dict.fromkeys(refusals):
        say(f"Skipped a solver: {text}")
    return versions


def _trials(jobs: list[Job]) -> Iterator[tuple[Job, Order, Graph]]:
    """A backend finds a wrong native option only when it is called, so it gets a tiny graph."""
    for job in jobs:
        graph, budget = tiny_case(job.order.budget)
        called = job.solver.plugin.kind == "backend"
        settings = replace(job.order.settings, time_limit=1.0, memory_limit=None)
        yield job, replace(job.order, budget=budget, settings=settings, describe=not called), graph
