"""Watching one worker: its limits, its output, and the check of all that it says."""

import math
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import Pipe
from multiprocessing.connection import Connection, wait
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from trifree import linux
from trifree.plugins.discovery import reason
from trifree.plugins.run import Event
from trifree.problems.problem import Problem
from trifree.results.result import Result
from trifree.solving.referee import Referee
from trifree.workers.order import Order, RunProgress
from trifree.workers.processes import Child
from trifree.workers.streams import Inbox, Log, has_room, read_some
from trifree.workers.worker import work

Pipes = dict[Any, Callable[[bytes], None]]  # each open pipe, with what takes its bytes

_TICK = 0.02  # seconds between looks at the worker's memory
_GRACE = 0.2  # past the limit, for an offer that was made in time to arrive
_HAND_OVER = 2.0  # after Ctrl-C, for a program such as CBC to write the solution that it holds
_WARM_UP_LIMIT = 120.0
# Checks wait, so that they seldom hold up a solver or compete with it.
_CHECK_EVERY = 0.25
_MOST_WAITING = 500
_MOST_WAITING_BYTES = 2**26

_EMPTY_FOLDERS: list[TemporaryDirectory[str]] = []


class Supervisor:
    """The worker has its own copy of the instance, so it cannot alter the one that is checked."""

    def __init__(self, order: Order, problem: Problem, link: Connection) -> None:
        self.log = Log()
        self.peak_memory = 0
        self.bad_input = False
        self._order = order
        self._link = link
        self._memory_limit = order.settings.memory_limit or 2**63
        self._referee = Referee(problem, order.settings)
        self._inbox = Inbox()
        self._waiting: deque[Event] = deque()
        self._waiting_bytes = 0
        self._killed = False
        self._start: float | None = None
        self._deadline = time.perf_counter() + _WARM_UP_LIMIT
        self._end: tuple[float, Any, str] | None = None  # seconds, ending and message
        self._interrupted: tuple[float, Any, str] | None = None  # the same, whatever follows Ctrl-C

    @contextmanager
    def run(self) -> Iterator[Result]:
        """Start the worker, watch it to its end, and give the checked result.

        The system clears away the killed worker during the block, whose end waits for that.
        """
        (messages, to_messages), (output, to_output) = Pipe(duplex=False), Pipe(duplex=False)
        linux.widen(messages.fileno())
        pipes: Pipes = {messages: self._receive, output: self.log.add}
        with messages, output, _scratch_folder() as scratch:
            with to_messages, to_output:
                instance = self._referee.problem.instance
                arguments = self._order, instance, scratch, to_messages, to_output
                worker = Child(work, *arguments, hidden=[self._link, messages, output])
            try:
                try:
                    self._watch(worker, pipes)
                    stopped = 0.0 if self._start is None else time.perf_counter() - self._start
                finally:
                    worker.kill()
                for _ in range(64):  # what was still in the pipes
                    if not self._read(pipes, timeout=0):
                        break
                yield self._verdict(worker, stopped)
            finally:
                worker.join()

    def _verdict(self, worker: Child, stopped: float) -> Result:
        self._deadline = math.inf
        self._check_waiting()
        seconds, ending, message = self._interrupted or self._end or (stopped, *self._cause(worker))
        if self.peak_memory > self._memory_limit:
            ending = "memory_limit"
            message = (
                f"stopped at {self.peak_memory / 1e6:,.0f} MB, "
                f"past the memory limit of {self._memory_limit / 1e6:,.0f} MB"
            )
        self.bad_input = ending == "bad_input"
        return self._referee.verdict(seconds, "error" if self.bad_input else ending, message)

    def _watch(self, worker: Child, pipes: Pipes) -> None:
        weighed = checked = time.perf_counter()
        while self._end is None:
            self._read(pipes, _TICK)
            now = time.perf_counter()
            if now > weighed + _TICK:
                if worker.process.exitcode is not None:
                    return
                self.peak_memory = max(self.peak_memory, worker.memory())
                weighed = time.perf_counter()
            if self._link.poll():  # during a run, the runner says only "stop"
                self._link.recv()
                self._interrupted = now - (self._start or now), "interrupted", "interrupted"
                if not worker.interrupt_programs():
                    return
                self._deadline = min(self._deadline, now + _HAND_OVER)
            if now > self._deadline or self.peak_memory > self._memory_limit:
                self._killed = True
                return
            if now > checked + _CHECK_EVERY and self._start is not None and self._end is None:
                self._check_waiting()
                referee = self._referee
                if has_room(self._link):  # a suspended runner must not suspend the limits
                    figures = referee.objective, referee.bound, referee.problem.sense
                    self._link.send(RunProgress(now - self._start, *figures))
                checked = time.perf_counter()

    def _read(self, pipes: Pipes, timeout: float) -> bool:
        ready: list[Any] = wait(list(pipes), timeout)
        for pipe in ready:
            if piece := read_some(pipe):
                pipes[pipe](piece)
            else:
                del pipes[pipe]
        return bool(ready)

    def _receive(self, piece: bytes) -> None:
        for body in self._inbox.add(piece):
            try:
                kind, seconds, value = pickle.loads(body)
            except Exception as error:
                self._end = 0.0, "error", f"the solver sent something unreadable ({reason(error)})"
                return
            if kind == "start":
                self._start = time.perf_counter()
                self._deadline = self._start + self._referee.time_limit + _GRACE
            elif kind == "end":
                ending, message, peak = value
                self._end = seconds, ending, message
                self.peak_memory = max(self.peak_memory, peak)
            elif kind == "offer" or not self._interrupted:  # a search cut short proves nothing
                self._waiting.append(Event(kind, seconds, value))
                self._waiting_bytes += len(body)
        if len(self._waiting) > _MOST_WAITING or self._waiting_bytes > _MOST_WAITING_BYTES:
            self._check_waiting()

    def _check_waiting(self) -> None:
        """Check what has been said. While the worker lives, its deadline comes first."""
        while self._waiting and time.perf_counter() < self._deadline:
            self._referee.hear(self._waiting.popleft())
        self._waiting_bytes = 0

    def _cause(self, worker: Child) -> tuple[Any, str]:
        """How a worker ended that did not say so itself."""
        if not self._killed:
            last = self.log.text().strip().rpartition("\n")[2][-200:]
            said = f"; its last output was: {last}" if last else ""
            return "error", f"the solver's process {worker.cause_of_exit()}{said}"
        if self._start is None:
            return "error", f"its warm-up on a tiny graph took over {_WARM_UP_LIMIT:g} s"
        return "time_limit", f"killed at the time limit of {self._referee.time_limit:g} s"


@contextmanager
def _scratch_folder() -> Iterator[str]:
    """An empty folder for a worker. One that stays empty serves again, as removing it is slow."""
    scratch = (
        _EMPTY_FOLDERS.pop() if _EMPTY_FOLDERS else TemporaryDirectory(ignore_cleanup_errors=True)
    )
    yield scratch.name
    if Path(scratch.name).is_dir() and not any(Path(scratch.name).iterdir()):
        _EMPTY_FOLDERS.append(scratch)
    else:
        scratch.cleanup()
