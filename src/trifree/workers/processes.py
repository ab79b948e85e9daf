"""Starting child processes, and weighing and killing all that descend from this one."""

import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import psutil

from trifree import linux

# Apple's libraries, which NumPy calls, can crash after a fork.
START_METHOD = os.environ.get("TRIFREE_START_METHOD") or (
    "fork" if sys.platform == "linux" else "spawn"
)
_CONTEXT: Any = multiprocessing.get_context(START_METHOD)
_KILL = getattr(signal, "SIGKILL", signal.SIGTERM)


class Child:
    """A process with a group of its own. Killing it kills all that it started.

    A process has one child at a time, so every new descendant belongs to that child.
    """

    def __init__(
        self, work: Callable[..., None], *arguments: Any, hidden: Iterable[Connection] = ()
    ) -> None:
        """`hidden` are the parent's connections, which the child must not keep open."""
        linux.adopt_orphans()
        if START_METHOD == "spawn" and os.name == "posix":
            from multiprocessing import resource_tracker

            resource_tracker.ensure_running()  # or else it would count as the child's
        self._earlier = set(_descendants())
        theirs, self._lifeline = multiprocessing.Pipe(duplex=False)
        inherited = [self._lifeline, *hidden] if START_METHOD == "fork" else []
        self.process = _CONTEXT.Process(target=_enter, args=(theirs, inherited, work, arguments))
        self.process.start()
        theirs.close()

    def members(self) -> list[int]:
        """The process ids of the child and of all that it started."""
        return [pid for pid in _descendants() if pid not in self._earlier]

    def memory(self) -> int:
        """The bytes that the child holds, and those that its descendants hold beyond them."""
        own = self.process.pid
        return sum(_resident(pid) if pid == own else _private(pid) for pid in self.members())

    def interrupt_programs(self) -> bool:
        """Pass Ctrl-C on to what the child has started, and say whether there is any such."""
        programs = [pid for pid in self.members() if pid != self.process.pid]
        self._signal(programs, signal.SIGINT)
        return bool(programs)

    def kill(self) -> None:
        """Stop the whole tree. Only the dead child itself may be left for `join` to wait for."""
        members = self.members()
        if hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self._signal(members, _KILL)
        if members != [self.process.pid]:
            self.join()

    def join(self) -> None:
        """Wait until the killed tree is gone, and kill what it started at the last moment."""
        self.process.join()
        self._lifeline.close()
        patience = time.monotonic() + 10  # a process that waits for a dead disk cannot be killed
        while (members := self.members()) and time.monotonic() < patience:
            self._signal(members, _KILL)
            for pid in members:
                with suppress(psutil.Error):
                    psutil.Process(pid).wait(0.002)

    def cause_of_exit(self) -> str:
        """How the child ended, as the end of a sentence."""
        self.process.join()
        code = self.process.exitcode
        if code >= 0:
            return f"exited with status {code}"
        name = signal.Signals(-code).name if -code in iter(signal.Signals) else -code
        return f"was ended by signal {name} ({signal.strsignal(-code)})"

    @staticmethod
    def _signal(pids: list[int], number: int) -> None:
        for pid in pids:
            with suppress(OSError):
                os.kill(pid, number)


def _enter(
    lifeline: Connection, inherited: list[Connection], work: Callable[..., None], arguments: Any
) -> None:
    if hasattr(os, "setpgid"):
        os.setpgid(0, 0)
    linux.die_with(lifeline.fileno())
    for connection in inherited:
        connection.close()
    work(*arguments)


def _descendants() -> list[int]:
    found = linux.descendants(os.getpid())
    return [p.pid for p in psutil.Process().children(recursive=True)] if found is None else found


def _resident(pid: int) -> int:
    try:
        return psutil.Process(pid).memory_info().rss
    except psutil.Error:
        return 0


def _private(pid: int) -> int:
    """The bytes that a process shares with no other."""
    try:
        process = psutil.Process(pid)
        parent = psutil.Process(process.ppid())
        is_fork = process.exe() == parent.exe()
        usage = process.memory_info()
        if not is_fork:
            return usage.rss - getattr(usage, "shared", 0)
        # On its way to another program, a new process still lives in its parent's memory.
        if usage.vms == parent.memory_info().vms and usage.rss == parent.memory_info().rss:
            return 0
        return process.memory_full_info().uss  # which is slow to count
    except psutil.AccessDenied:
        return _resident(pid)
    except psutil.Error:
        return 0
