"""The runner's end of a chain of processes that makes one run at a time.

runner ─▶ keeper ─▶ template ─▶ worker
           a slot    a solver    a run
"""

from __future__ import annotations

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from multiprocessing import Pipe
from typing import TYPE_CHECKING, Any

from trifree.console import tell_compiling
from trifree.plugins.discovery import FILES
from trifree.specs import parse_spec
from trifree.workers.order import Compiling, Lost, Order, RunProgress

if TYPE_CHECKING:  # a slot starts its keeper before NumPy is loaded here
    from trifree.problems.catalogue import Instance

_THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
)
# Not a fork of the runner, which may have threads, or have solved something.
# Collecting garbage would only slow its imports, so that waits until a template is ready.
_START = "import gc; gc.disable(); from trifree.workers.keeper import main; main()"
_KEEPER = [sys.executable, "-u", "-P", "-c", _START]
_EARLY: list[Slot] = []


class Slot:
    """Makes one run at a time, each with the same number of `threads`."""

    def __init__(self, threads: int) -> None:
        """Start the keeper, which loads its libraries while the caller goes on."""
        self.threads = threads
        self.closed = False
        self._lock = threading.Lock()
        self._start()

    def _start(self) -> None:
        self._template: object = None
        self._instance: Instance | None = None
        (self._link, link), (self._control, control) = Pipe(), Pipe()
        with link, control:
            handles = [link.fileno(), control.fileno()]
            self._keeper = subprocess.Popen(
                [*_KEEPER, *map(str, handles)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                env={"PYTHONHASHSEED": "0", **os.environ}
                | dict.fromkeys(_THREAD_VARIABLES, str(self.threads)),
                **_detached(handles),
            )
        beside_plugins = {str(file.parent) for file in FILES}  # a template adds them in its order
        self._control.send([folder for folder in sys.path if folder not in beside_plugins])

    def ask(
        self, order: Order, instance: Instance, watch: Callable[[RunProgress], None] | None = None
    ) -> Any:
        """The `Reply` of the order, or the solver's version if it asks for that.

        `watch` hears how the run is doing, and may end it by raising `Lost`.
        """
        try:
            restarted = False
            while (reply := self._exchange(order, instance, watch, restarted)) is None:
                with self._lock:
                    if self.closed:
                        raise Lost("the runner has stopped")
                    self._end()
                    self._start()
                restarted = True
        except (EOFError, OSError):
            reply = Lost("the process that kept the solver's limits has died")
        except Lost as abandoned:
            reply = abandoned
        if isinstance(reply, Lost):
            self.close()
        if isinstance(reply, Exception):
            raise reply
        return reply

    def close(self) -> None:
        """End every process of the slot. Another thread may be waiting in `ask`."""
        with self._lock:
            self.closed = True
            self._end()

    def interrupt(self) -> None:
        """End the run that is under way. `ask` then returns what it had found."""
        self._link.send(None)

    def _end(self) -> None:
        self._control.close()
        if self._template is None:
            self._keeper.terminate()  # it has started nothing, and may still be importing
        self._keeper.wait()

    def _exchange(
        self,
        order: Order,
        instance: Instance,
        watch: Callable[[RunProgress], None] | None,
        restarted: bool,
    ) -> Any:
        wanted = parse_spec(order.solver).name, order.problem, order.plugin_files
        if self._template != wanted:
            if self._template is not None:
                self._link.send(None)
                self._link.recv()  # the keeper says when the old template is gone
            self._template, self._instance = wanted, None
            self._control.send("start")
        self._link.send((order, None if instance is self._instance else instance, restarted))
        self._instance = instance
        while isinstance(reply := self._link.recv(), RunProgress | Compiling):
            if isinstance(reply, Compiling):
                tell_compiling()
            elif watch is not None:
                watch(reply)
        return reply


@contextmanager
def early_slot() -> Iterator[None]:
    """Start a slot for the first `Slots` that wants one. It loads while the caller does."""
    with closing(Slot(threads=1)) as slot:
        _EARLY.append(slot)
        try:
            yield
        finally:
            _EARLY.clear()


class Slots:
    """Lends each thread a slot, and replaces one that was lost or has another thread count."""

    def __init__(self) -> None:
        self._idle: list[Slot] = []
        self._all: list[Slot] = []
        self._closed = False
        self._lock = threading.Lock()

    def open(self, count: int, threads: int) -> None:
        """Start `count` slots ahead of need, each for runs with that many `threads`."""
        self._idle += [self._new(threads) for _ in range(count)]

    def ask(
        self, order: Order, instance: Instance, watch: Callable[[RunProgress], None] | None = None
    ) -> Any:
        """`Slot.ask` on an idle slot, or a new one. Raises `Lost` once the slots are closed."""
        threads = order.settings.threads
        with self._lock:
            if self._closed:
                raise Lost("the runner has stopped")
            slot = self._idle.pop() if self._idle else self._new(threads)
            if slot.closed or slot.threads != threads:
                slot.close()
                slot = self._new(threads)
        try:
            return slot.ask(order, instance, watch)
        finally:
            self._idle.append(slot)

    def close(self) -> None:
        """End every slot's processes."""
        with self._lock:
            self._closed = True
            for slot in self._all:
                slot.close()

    def _new(self, threads: int) -> Slot:
        new = _EARLY.pop() if _EARLY else None
        if new and new.threads != threads:
            new.close()
        new = Slot(threads) if new is None or new.closed else new
        self._all = [*(slot for slot in self._all if not slot.closed), new]
        return new


def _detached(handles: list[int]) -> dict[str, Any]:
    """Options for a process that gets these pipes, and not the terminal's Ctrl-C."""
    if sys.platform == "win32":
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        return {
            "startupinfo": subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
            "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP,
        }
    return {"pass_fds": handles, "start_new_session": True}
