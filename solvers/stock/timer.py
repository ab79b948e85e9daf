"""Stopping a solver from outside."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def after(seconds: float, stop: Callable[[], None]) -> Iterator[None]:
    """Call `stop` if the block takes that long."""
    timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), stop)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
