"""The process in which a solver runs, once."""

import logging
import os
import random
import sys
import tempfile
import traceback
from contextlib import suppress
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
import numpy.random  # NumPy would load it in every fork

from trifree import linux
from trifree.errors import InputError
from trifree.plugins.discovery import load_file
from trifree.plugins.run import Event
from trifree.problems.catalogue import Instance, pose, problem_class
from trifree.solving.call import timed_call, warm_up
from trifree.solving.solver import Solver, resolve
from trifree.workers.order import Order
from trifree.workers.streams import Outbox, descriptor


@cache
def prepared_solver(spec: str, problem: str, plugin_files: tuple[Path, ...]) -> Solver:
    """The solver with all that it needs. After a fork, that is loaded already."""
    for file in plugin_files:
        load_file(file)
    solver = resolve(spec)
    solver.prepare(problem_class(problem))
    return solver


def work(
    order: Order, instance: Instance, scratch: str, messages: Connection, output: Connection
) -> None:
    """Send "start", then the solver's events, then "end" with how it ended."""
    linux.die_first_without_memory()
    os.environ["TMPDIR"] = tempfile.tempdir = scratch  # a killed solver cannot tidy up
    outbox = Outbox(messages)
    solver = prepared_solver(order.solver, order.problem, order.plugin_files)
    problem = pose(order.problem, instance, order.budget)
    sys.dont_write_bytecode = True
    if solver.warms_up:
        try:
            warm_up(solver, order.problem, problem, order.settings)
        except InputError as refusal:
            outbox.send("end", 0.0, ("bad_input", str(refusal), 0))
            return
    for stream in (1, 2):
        os.dup2(descriptor(output), stream)
    logging.getLogger("trifree").setLevel(logging.INFO)  # backends then print their own logs
    # Every fork would otherwise draw the same numbers, whatever its seed.
    random.seed(order.settings.seed)
    np.random.seed(order.settings.seed)  # noqa: NPY002

    def send(event: Event) -> None:
        if event.kind != "attach" or order.attachments:
            outbox.send(*event)

    outbox.send("start", 0.0, np.arange(1))  # with an array, so the first offer finds pickle warm
    stop = timed_call(solver, problem, order.settings, send)
    ending = "bad_input" if isinstance(stop.error, InputError) else stop.status
    if ending == "error":
        traceback.print_exception(stop.error, file=sys.__stderr__)
    for file in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            file.flush()
    outbox.send("end", stop.seconds, (ending, stop.message[:2000], linux.peak_memory()))
