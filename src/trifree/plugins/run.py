"""What a solver is handed beside its problem."""

import copy
import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from trifree.errors import InputError


@dataclass(frozen=True)
class Settings:
    """What every solver in a comparison gets alike. Raises InputError for a value out of range."""

    time_limit: float | None = None  # seconds
    memory_limit: int | None = None  # bytes
    gap: float = 1e-4
    seed: int = 0
    threads: int = 1

    def __post_init__(self) -> None:
        if not 0 <= self.gap < 1:
            raise InputError(f"gap {self.gap} must be at least 0 and below 1, such as 1e-4")
        if not 0 <= self.seed < 2**31 - 1:
            raise InputError(f"seed {self.seed} must be from 0 to {2**31 - 2}")
        if self.threads < 1:
            raise InputError(f"threads {self.threads} must be at least 1")


class Event(NamedTuple):
    """One thing that a solver said, and when."""

    kind: Literal["offer", "prove", "declare", "note", "attach"]
    seconds: float
    value: Any


class Run:
    """A solver's limits, and its way of reporting. The clock starts when the run is made.

    trifree makes the run, and hands it to the solver.

    Args:
        settings: The limits, the gap, the seed and the number of threads.
        listener: The function that gets each report, as an event.

    Attributes:
        seed: The seed for all of the solver's random choices.
        threads: How many threads it may use.
        gap: The relative gap at which it may stop.
        memory_limit: The bytes that it may use, or None.
    """

    def __init__(self, settings: Settings, listener: Callable[[Event], None]) -> None:
        self.seed = settings.seed
        self.threads = settings.threads
        self.gap = settings.gap
        self.memory_limit = settings.memory_limit
        self._time_limit = math.inf if settings.time_limit is None else settings.time_limit
        self._listener = listener
        self._start = time.perf_counter()

    @property
    def seconds(self) -> float:
        """The time since the run began."""
        return time.perf_counter() - self._start

    @property
    def seconds_left(self) -> float:
        """The time to the limit, or infinity. Nothing reported once it reaches 0 counts."""
        return max(self._time_limit - self.seconds, 0.0)

    def offer(self, edges: ArrayLike) -> None:
        """Report a solution. Each one is checked, and the best one counts.

        Args:
            edges: The chosen edges or vertices by index, or for a program each variable's value.
        """
        self._listener(Event("offer", self.seconds, np.array(edges)))

    def prove(self, bound: float) -> None:
        """Report a `bound` on the optimum, an upper one for a maximum. The tightest counts."""
        self._listener(Event("prove", self.seconds, float(bound)))

    def declare(self, status: Literal["infeasible", "unbounded"]) -> None:
        """Report a proof that there is no optimum.

        Args:
            status: "infeasible" if there is no solution, or "unbounded" if there is no best one.
        """
        self._listener(Event("declare", self.seconds, status))

    def note(self, **figures: float | str) -> None:
        """Record `figures` such as `build_seconds`, `rounds`, `rows`, `nodes` and `root_bound`."""
        plain = {name: np.asarray(figure).item() for name, figure in figures.items()}
        self._listener(Event("note", self.seconds, plain))

    def attach(self, name: str, arrays: Mapping[str, ArrayLike]) -> None:
        """Keep arrays with the result, in `Result.attachments`.

        Args:
            name: What they are together, such as "certificate". The last of each name counts.
            arrays: The arrays by name. They are copied.
        """
        copies = {key: np.array(array) for key, array in arrays.items()}
        self._listener(Event("attach", self.seconds, (name, copies)))

    def nested(self, listener: Callable[[Event], None], seconds: float = math.inf) -> "Run":
        """A run with this one's clock and limits, whose reports go to `listener` instead.

        Its time limit comes after at most that many more `seconds`.
        """
        inner = copy.copy(self)
        inner._time_limit = min(self._time_limit, self.seconds + seconds)
        inner._listener = listener
        return inner

    def relay(self, event: Event) -> None:
        """Pass on an `event` that a nested run reported."""
        self._listener(event)
