"""From a solver's spec to something that can be called."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from trifree.errors import InputError
from trifree.plugins.discovery import find
from trifree.plugins.registry import Plugin
from trifree.plugins.run import Run
from trifree.problems.problem import Problem
from trifree.specs import bind_options, parse_spec


@dataclass(frozen=True)
class Solver:
    """A solver plugin with its options, or a backend with its method and cut families."""

    spec: str
    parts: tuple[Plugin, ...]  # the plugin that the spec names, then any cut families
    options: dict[str, Any]
    call: Callable[[Problem, Run], None]

    @property
    def plugin(self) -> Plugin:
        return self.parts[0]

    def accept(self, problem: Problem) -> None:
        """Refuse a problem that some part was not written for."""
        for part in self.parts:
            if part.problems is not None and problem.name not in part.problems:
                raise InputError(
                    f"the {part.kind} {part.name!r} is for {' and '.join(part.problems)}, "
                    f"not for {problem.name}"
                )

    def needs(self, problem: Problem) -> list[str]:
        """The modules to load before the clock starts."""
        modules = [*problem.needs, *(module for part in self.parts for module in part.needs)]
        if self.plugin.kind == "backend":
            modules += [*problem.model_needs, "trifree.mip.compiler"]
        return modules

    def prepare(self, problem: Problem) -> None:
        self.accept(problem)
        for module in self.needs(problem):
            try:
                importlib.import_module(module)
            except ImportError as error:
                raise InputError(f"{self.plugin.name} is unavailable: {error}") from error

    def guarantee(self, problem: Problem) -> float | None:
        declared = self.plugin.guarantee
        return declared(problem) if callable(declared) else declared


def resolve(spec: str) -> Solver:
    name, texts = parse_spec(spec)
    plugin = find(name, "solver", "backend")
    if plugin.kind == "solver":
        options = bind_options(name, plugin.function, texts)
        return Solver(spec, (plugin,), options, partial(plugin.function, **options))

    from trifree.mip.methods import Method

    method = Method.from_options(plugin, texts)
    return Solver(spec, (plugin, *method.cuts), method.options, method)
