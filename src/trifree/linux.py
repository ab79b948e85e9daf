"""What only Linux offers. Elsewhere each function does nothing, or says that it does not know."""

import ctypes
import io
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

_LINUX = sys.platform == "linux"
_LISTS_CHILDREN = Path("/proc/thread-self/children").exists()
_PR_SET_CHILD_SUBREAPER = 36

if _LINUX:
    import fcntl


def adopt_orphans() -> None:
    """Become the parent of each descendant whose own parent ends, so that none can hide."""
    if _LINUX:
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def die_with(lifeline: int) -> None:
    """Have the kernel kill this process's group when the pipe's other end closes.

    That works during a hang in native code, and when no process is left to do the killing.
    """
    if _LINUX:
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def die_first_without_memory() -> None:
    with suppress(OSError), io.FileIO("/proc/self/oom_score_adj", "w") as score:
        score.write(b"1000")


def widen(pipe: int) -> None:
    """Let a large offer pass in few steps."""
    if _LINUX:
        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 2**20)


def descendants(pid: int) -> list[int] | None:
    """Parents first. It reads only their own entries, where psutil reads every process's."""
    if not _LISTS_CHILDREN:
        return None
    found = [pid]
    for parent in found:
        with suppress(OSError):
            for thread in os.listdir(f"/proc/{parent}/task"):  # noqa: PTH208
                found += map(int, _read(f"/proc/{parent}/task/{thread}/children").split())
    return found[1:]


def peak_memory() -> int:
    """The most bytes that this process has held, or 0."""
    words = _read("/proc/self/status").partition("VmHWM:")[2].split()
    return int(words[0]) * 1024 if words else 0


def processor() -> str:
    return _read("/proc/cpuinfo").partition("model name\t: ")[2].partition("\n")[0]


def granted_memory() -> list[int]:
    """The limits that a container or a batch system has set, in bytes."""
    texts = (_read(group / name) for group in _groups() for name in _MEMORY_FILES)
    return [int(text) for text in texts if text.strip().isdigit()]


def granted_cores() -> list[int]:
    counts = [len(os.sched_getaffinity(0))] if _LINUX else []
    for group in _groups():
        quota = _read(group / "cpu.max") or "".join(_read(group / name) for name in _QUOTA_FILES)
        if quota[:1].isdigit():
            allowed, period = map(int, quota.split())
            counts.append(max(allowed // period, 1))
    return counts


_MEMORY_FILES = ("memory.max", "memory.limit_in_bytes")
_QUOTA_FILES = ("cpu.cfs_quota_us", "cpu.cfs_period_us")


def _groups() -> list[Path]:
    """This process's control groups, and those above them."""
    groups = []
    for line in _read("/proc/self/cgroup").splitlines():
        _, controller, name = line.split(":", 2)
        own = Path(name.lstrip("/"))
        groups += [Path("/sys/fs/cgroup", controller, level) for level in (own, *own.parents)]
    return groups


def _read(path: Path | str) -> str:
    """Each run reads several of these files, so this avoids the cost of `Path` and of buffers."""
    try:
        with io.FileIO(path) as file:
            return file.readall().decode(errors="replace")
    except OSError:
        return ""
