"""A run to be made, and what comes of it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

from trifree.arrays import Edges
from trifree.graph import Graph
from trifree.plugins.run import Settings
from trifree.problems.catalogue import DEFAULT_PROBLEM
from trifree.results.record import Record


@dataclass(frozen=True)
class Task:
    instance: str | Graph
    budget: int | str | None
    solver: str | None = None  # the problem's default
    settings: Settings = field(default_factory=Settings)
    problem: str = DEFAULT_PROBLEM
    label: str = ""
    name: str = ""  # the instance as it was typed, where `instance` has a full path
    origin: str = ""  # the suite file and group that asked for it, for messages


@dataclass(frozen=True)
class Order:
    """A checked task, as a template takes it. The graph travels apart, and only once."""

    problem: str
    budget: int | None
    solver: str
    settings: Settings
    plugin_files: tuple[Path, ...]
    names: dict[str, Any]  # the fields of the record that only say what things were called
    jobs: int = 1
    describe: bool = False  # asks only for the solver's version
    attachments: bool = False


class Standing(NamedTuple):
    """How a run is doing."""

    seconds: float
    objective: float | None
    bound: float


@dataclass
class Outcome:
    record: Record
    edges: Edges | None  # None without a valid solution
    log: str
    attachments: dict[str, dict[str, NDArray[Any]]]
    bad_input: bool  # the solver raised an InputError, whose text is the record's message


class Lost(Exception):
    """The process that watched a run ended, so nothing is known of the run."""
