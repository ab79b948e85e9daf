"""One run in a worker, and the files that `trifree solve` writes of it."""

import os
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from trifree.errors import InputError
from trifree.plugins.loading import spec_file
from trifree.results.best import refuted
from trifree.results.record import Record
from trifree.running.planning import Planner, tell, tell_broken_plugins
from trifree.running.progress import live_standing, new_best, percent, refutation, typed_command
from trifree.running.slot import Slot
from trifree.running.task import Outcome, Task
from trifree.tables.files import replacing


@dataclass(frozen=True)
class Outputs:
    pairs: Path | None = None
    certificate: Path | None = None
    identities: Path | None = None

    def check(self, problem: Any, source: Path | None) -> None:
        """Refuse now what would fail after the solve."""
        if self.identities and not hasattr(problem, "identities"):
            raise InputError(f"--identities: a solution of {problem.name} gives no identities")
        taken = [source.resolve()] if source else []
        for path in filter(None, (self.pairs, self.certificate, self.identities)):
            if path.is_dir() or not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
                raise InputError(f"{path}: not a file in a folder that exists and can be written")
            if path.resolve() in taken:
                raise InputError(f"{path}: writing it would replace the input or another output")
            taken.append(path.resolve())

    def write(self, problem: Any, outcome: Outcome) -> bool:
        """Whether the run gave all that was asked for."""
        if outcome.edges is not None and (self.pairs or self.identities):
            from trifree.tables import write_table

            if self.pairs:
                write_table(problem.graph.pairs(outcome.edges), self.pairs)
            if self.identities:
                write_table(problem.identities(outcome.edges), self.identities)
        if self.certificate:
            if "certificate" not in outcome.attachments:
                tell(f"trifree: {outcome.record.solver} gave no certificate")
                return False
            arrays: dict[str, Any] = outcome.attachments["certificate"]
            with replacing(self.certificate) as draft, draft.open("wb") as file:
                np.savez_compressed(file, **arrays)
        return outcome.edges is not None


def solve_task(task: Task, outputs: Outputs, announcement: str = "") -> tuple[Record, bool]:
    """The record, and whether the run is a success."""
    with closing(Slot(task.settings.threads)) as slot:
        planner = Planner()
        job, problem = planner.plan(task), planner.problem(task)
        outputs.check(problem, spec_file(str(task.instance)))
        order = replace(job.order, attachments=outputs.certificate is not None)
        with live_standing(announcement) as show:
            outcome = slot.ask(order, problem.graph, show)
    record = outcome.record
    record.command = typed_command()
    if outcome.bad_input:
        raise InputError(record.message)
    tell_broken_plugins()
    if record.failed and outcome.log:
        tell("\n".join(outcome.log.splitlines()[-20:]))
    if text := new_best(record):
        tell(f"This {text}.")
    refutations = refuted([record])
    for _, rival in refutations:
        tell(refutation(record, rival))
    sound = outputs.write(problem, outcome) and not refutations
    return record, sound and record.status in ("optimal", "feasible", "time_limit")


def summary(record: Record) -> str:
    size = f"{record.vertices:,} vertices, {record.edges:,} edges"
    budget = "" if record.budget is None else f", budget {record.budget:,}"
    lines = {
        "instance": f"{record.instance}: {size}{budget}",
        "solver": record.solver,
        "status": f"{record.status}: {record.message}" if record.message else record.status,
        "objective": "none" if record.objective is None else f"{record.objective:.10g}",
        "bound": f"{record.bound:.10g}",
        "gap": "none" if record.gap is None else percent(record.gap),
        "selected": f"{record.selected or 0:,} edges",
        "seconds": f"{record.seconds:.3g}, with a limit of {record.time_limit:g} s",
    }
    return "\n".join(f"{name:<10}{text}" for name, text in lines.items())
