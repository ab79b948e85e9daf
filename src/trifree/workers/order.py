"""What the runner and the workers say to each other."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:  # a slot starts its keeper before NumPy is loaded here
    from numpy.typing import NDArray

    from trifree.plugins.run import Settings
    from trifree.problems.problem import Solution
    from trifree.problems.sense import Sense
    from trifree.results.record import Record


@dataclass(frozen=True)
class Order:
    """A checked run, as a template takes it. The instance travels apart, and only once."""

    problem: str
    budget: int | None
    solver: str
    settings: Settings
    plugin_files: tuple[Path, ...]
    names: dict[str, Any]  # the fields of the record that only say what things were called
    jobs: int = 1
    describe: bool = False  # asks only for the solver's version
    attachments: bool = False


class Compiling:
    """Word that the answer will take a while, since kernels are being compiled."""


class RunProgress(NamedTuple):
    """How a run is doing."""

    seconds: float
    objective: float | None
    bound: float
    sense: Sense


@dataclass
class Reply:
    """What came of an order."""

    record: Record
    solution: Solution | None  # None without a valid solution
    log: str
    attachments: dict[str, dict[str, NDArray[Any]]]
    bad_input: bool  # the solver raised an InputError, whose text is the record's message


class Lost(Exception):
    """The process that watched a run ended, so nothing is known of the run."""
