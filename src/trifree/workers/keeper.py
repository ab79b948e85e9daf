"""The process behind a slot. It imports what all solvers share, and starts one template at a time.

It has a session of its own, so it outlives a killed runner just long enough to kill the rest.
"""

import importlib
import os
import sys
import tempfile
import traceback
from contextlib import suppress
from multiprocessing import connection
from multiprocessing.connection import Connection, wait
from pathlib import Path

from trifree import jit, machine
from trifree.plugins.discovery import plugins, reason
from trifree.problems.catalogue import DEFAULT_PROBLEM, problem_class
from trifree.workers.order import Compiling, Lost
from trifree.workers.processes import START_METHOD, Child
from trifree.workers.template import serve


def main() -> None:
    """Serve the runner, whose two pipes are the command line's arguments."""
    end = getattr(connection, "PipeConnection", Connection)
    link, control = (end(int(handle)) for handle in sys.argv[1:3])
    if os.name == "posix":
        for pipe in (link, control):
            os.set_inheritable(pipe.fileno(), False)
    sys.path[:] = control.recv()
    if START_METHOD == "fork":
        with jit.COMPILATIONS.announced_by(lambda: link.send(Compiling())):
            _load_shared()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # only a failure to start was worth showing
    with suppress(EOFError, OSError):
        while control.recv() and _keep_template(link, control):
            link.send("retired")
    os._exit(0)  # the runner is waiting, and unloading Numba is slow


def _keep_template(link: Connection, control: Connection) -> bool:
    """Start a template, and wait for its end. True if it ended because it was told to."""
    with tempfile.TemporaryDirectory(prefix="trifree-", ignore_cleanup_errors=True) as scratch:
        template = Child(_serve, link, scratch, hidden=[control])
        try:
            while template.process.exitcode is None:
                if control in wait([control, template.process.sentinel], 0.1):
                    return False  # the runner has closed its end, or has died
        finally:
            template.kill()
            template.join()
    if template.process.exitcode:
        link.send(Lost(f"the solver's template {template.cause_of_exit()}"))
    return not template.process.exitcode


def _load_shared() -> None:
    plugins()
    machine.description()
    # Most runs need these, and the first kernel that loads starts all of Numba.
    for module in problem_class(DEFAULT_PROBLEM).needs:
        importlib.import_module(module)


def _serve(link: Connection, scratch: str) -> None:
    tempfile.tempdir = scratch
    try:
        serve(link)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]  # often in a plugin's checker
        place = f"{Path(frame.filename).name}, line {frame.lineno}"
        with suppress(OSError):
            link.send(Lost(f"the process that checks the run failed at {place}: {reason(error)}"))
