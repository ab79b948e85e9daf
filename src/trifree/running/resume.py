"""Which runs a results folder already holds."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence

import msgspec

from trifree.errors import InputError
from trifree.results.record import Record
from trifree.results.store import Store
from trifree.running.planning import Job
from trifree.specs import unknown


def distinct_jobs(jobs: Iterable[Job]) -> dict[str, Job]:
    """The jobs by key. One that is listed twice runs once, unless it has another name."""
    keyed: dict[str, Job] = {}
    seen = set()
    copies: Counter[str] = Counter()
    labelled: dict[str, Job] = {}
    for job in jobs:
        names, identity = job.order.names, job.identity
        other = labelled.setdefault(job.task.label or job.order.solver, job).solver
        if (other.plugin, other.options) != (job.solver.plugin, job.solver.options):
            raise InputError(
                f"{job.task.origin}, solvers: the label {names['label']!r} stands for both "
                f"{other.spec} and {job.solver.spec}"
            )
        listing = identity, names["instance"], names["budget_typed"], names["label"]
        if listing not in seen:
            seen.add(listing)
            keyed[f"{identity}/{copies[identity]}"] = job
            copies[identity] += 1
    return keyed


def run_id(key: str, version: str) -> str:
    return hashlib.sha256(f"{key} {version}".encode()).hexdigest()[:20]


def solver_names(job: Job) -> set[str]:
    """The names by which `--rerun` knows a job's solver."""
    return {job.solver.plugin.name, job.order.solver, job.order.names["label"]}


def check_rerun(rerun: Sequence[str], jobs: Iterable[Job]) -> None:
    known = {name for job in jobs for name in solver_names(job)}
    for name in rerun:
        if name not in known:
            raise unknown("solver to rerun", name, known)


def reuse(store: Store, record: Record | None, job: Job, default_memory: int) -> Record | None:
    """The stored record under the job's own names, if it can stand in for a new run."""
    if record is None or (record.solution and not (store.folder / record.solution).is_file()):
        return None
    short_of_memory = record.status in ("memory_limit", "too_large")
    by_default = job.order.settings.memory_limit is None
    if short_of_memory and by_default and (record.memory_limit or 0) < default_memory:
        return None
    renamed = msgspec.structs.replace(record, **job.order.names)
    return record if renamed == record else store.add(renamed)
