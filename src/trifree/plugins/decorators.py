"""The decorators. A plugin's keyword-only parameters are its options.

`needs` names the modules that a plugin imports inside its function. They are loaded before any
clock starts, and one that fails to load is the plugin's reason for being unavailable.
"""

import sys
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from trifree.plugins.registry import DEFAULT_PROBLEM, Kind, Plugin, register

Function = TypeVar("Function", bound=Callable[..., Any])
OneOrMore = str | Iterable[str]


def solver(
    name: str,
    *,
    guarantee: float | Callable[[Any], float | None] | None = None,
    exact: bool = False,
    needs: OneOrMore = (),
    problems: OneOrMore = DEFAULT_PROBLEM,
    warm_up: bool = False,
    version: str | Callable[[], str] = "",
) -> Callable[[Function], Function]:
    """Mark `function(problem, run)`, which reports through `run.offer` and `run.prove`.

    The function's keyword-only parameters are its options, as with every plugin.

    Args:
        name: What users type, as in `--solver name:option=value`.
        guarantee: How near it always comes to the optimum, as objective over optimum, or a function
            from the problem to that ratio.
        exact: Whether it proves optimality when given the time.
        needs: The modules that it imports. They are loaded before any clock starts.
        problems: The names of the problems that it solves.
        warm_up: Whether to call it on a tiny instance before the clock starts.
        version: That of any outside code that it calls, or a function that gives it.
    """
    return _mark(
        "solver",
        name,
        needs,
        guarantee=guarantee,
        exact=exact,
        problems=_names(problems),
        warm_up=warm_up,
        version=version,
    )


def backend(
    name: str,
    *,
    general: bool = False,
    callbacks: bool = False,
    needs: OneOrMore = (),
    warm_up: bool = False,
    version: str | Callable[[], str] = "",
) -> Callable[[Function], Function]:
    """Mark `function(matrix, task)`, which solves one LP or integer program.

    Args:
        name: What users type, as in `--solver name:method=cutting-plane`.
        general: Whether it heeds `matrix.lower`, `matrix.upper` and `matrix.integer`. If not, it
            gets only binary programs and their relaxations, and any other is `unsupported`.
        callbacks: Whether it can add rows from a callback, for `method=lazy`.
        needs: The modules that it imports. They are loaded before any clock starts.
        warm_up: Whether to call it on a tiny instance before the clock starts.
        version: That of the solver that it calls, or a function that gives it.
    """
    return _mark(
        "backend",
        name,
        needs,
        exact=True,
        general=general,
        callbacks=callbacks,
        warm_up=warm_up,
        version=version,
    )


def cuts(
    name: str, *, needs: OneOrMore = (), problems: OneOrMore = DEFAULT_PROBLEM
) -> Callable[[Function], Function]:
    """Mark `function(problem, x)`, which returns valid `Rows` that the point `x` violates.

    Args:
        name: What users type, as in `--solver highs:cuts=name`.
        needs: The modules that it imports. They are loaded before any clock starts.
        problems: The names of the problems that it is for.
    """
    return _mark("cuts", name, needs, problems=_names(problems))


def formulation(
    name: str, *, needs: OneOrMore = (), problems: OneOrMore = DEFAULT_PROBLEM
) -> Callable[[Function], Function]:
    """Mark `function(problem)`, which returns another Pyomo model of the problem.

    The model has the binary `x[e]`, and any other variables and rows.

    Args:
        name: What users type, as in `--solver highs:formulation=name`.
        needs: The modules that it imports. They are loaded before any clock starts.
        problems: The names of the problems that it is for.
    """
    return _mark("formulation", name, needs, problems=_names(problems))


def problem(name: str) -> Callable[[Function], Function]:
    """Mark a subclass of `trifree.Problem` as a problem that users can name.

    Its constructor takes the graph, then `budget` if it has one, and then its options.

    Args:
        name: What users type, as in `--problem name:option=value`.
    """
    return _mark("problem", name, ())


def instance(name: str, *, needs: OneOrMore = ()) -> Callable[[Function], Function]:
    """Mark a function that returns a `Graph` or a Pyomo model.

    Args:
        name: What users type, as in `--instance name:option=value`.
        needs: The modules that it imports. They are loaded before any clock starts.
    """
    return _mark("instance", name, needs)


def reader(
    name: str, suffixes: OneOrMore = (), *, needs: OneOrMore = ()
) -> Callable[[Function], Function]:
    """Mark `function(path)`, which returns the `Graph` or the Pyomo model in such a file.

    Args:
        name: The format's name, as in `file:format=name`.
        suffixes: The endings of the file names that it reads without being named, such as ".csv".
        needs: The modules that it imports. They are loaded before any clock starts.
    """
    return _mark("reader", name, needs, suffixes=_names(suffixes))


def _mark(kind: Kind, name: str, needs: OneOrMore, **fields: Any) -> Callable[[Function], Function]:
    if not isinstance(name, str):
        raise TypeError(f'@trifree.{kind} needs a name, as in @trifree.{kind}("mine")')

    def mark(function: Function) -> Function:
        if kind == "problem":
            if not isinstance(function, type):
                raise TypeError("@trifree.problem marks a subclass of trifree.Problem")
            function.name = name  # type: ignore[attr-defined]
        module = sys._getframe(1).f_globals.get("__name__", "")
        register(Plugin(kind, name, function, module, _names(needs), **fields))
        return function

    return mark


def _names(names: OneOrMore) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
