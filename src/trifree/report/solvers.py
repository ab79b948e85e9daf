"""What a report calls each solver, whose it is, and how its lines look."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import cycle
from typing import Literal, NamedTuple

import pandas as pd

from trifree.report.document.charts import COLOURS, MARKERS, Style
from trifree.report.names import canonical_solver
from trifree.specs import parse_spec

Origin = Literal["backend", "published", "ours", "other"]
Kind = Literal["exact", "heuristic", "bound"]
DEFAULT_METHOD = "branch-and-cut"

_TITLES: dict[Origin, dict[str, str]] = {
    "backend": {"highs": "HiGHS", "cpsat": "CP-SAT", "cbc": "CBC", "scip": "SCIP", "pulp": "PuLP"},
    "published": {"maxcut": "Max-cut", "greedy": "Greedy"},
    "ours": {
        "primal-dual": "Primal-dual (ours)",
        "local-search": "Local search (ours)",
        "camera-cut": "Camera cut (ours)",
        "semidefinite": "Semidefinite (ours)",
        "tuples": "Tuples (ours)",
        "hub": "Hub (ours)",
        "greedy-merge": "Greedy merge (ours)",
        "pairwise": "Pairwise (ours)",
    },
}
_KNOWN = {name: (origin, title) for origin, own in _TITLES.items() for name, title in own.items()}
# These keep their colours from one report to the next.
_COLOURED = ("highs", "cpsat", "cbc", "maxcut", "greedy", "local-search", "primal-dual")
METHODS = {
    DEFAULT_METHOD: ("branch-and-cut", "-"),
    "cutting-plane": ("cutting-plane", "--"),
    "lazy": ("lazy rows", "-."),
    "lp": ("relaxation only", ":"),
}
_OPTIONS = {
    "edges": "{} edges",
    "start": "{} start",
    "formulation": "{} formulation",
    "cuts": "{} cuts",
    "solver=ipm": "interior point",
    "cuts=wheels": "wheel cuts",
    "interleave_search=true": "portfolio",
}


class NamedSeries(NamedTuple):
    """One series of the results. `title` names its plugin, and `name` adds the options."""

    name: str
    title: str
    plugin: str
    options: dict[str, str]
    origin: Origin
    kind: Kind
    latest: bool

    @property
    def method(self) -> str:
        """A backend's method, and "" for any other solver."""
        return self.options.get("method", DEFAULT_METHOD) if self.origin == "backend" else ""


def describe(runs: pd.DataFrame) -> dict[str, NamedSeries]:
    """Return the solver of each series, in order of appearance. No two have one name."""
    solvers = {series: _solver(series, own) for series, own in runs.groupby("series", sort=False)}
    uses = Counter(solver.name for solver in solvers.values())
    return {
        series: solver._replace(name=series) if uses[solver.name] > 1 else solver
        for series, solver in solvers.items()
    }


def _solver(series: str, runs: pd.DataFrame) -> NamedSeries:
    last = runs.iloc[-1]
    plugin, options = parse_spec(canonical_solver(last.solver))
    is_backend = any("backend" in noted for noted in runs.figures)
    origin, title = _KNOWN.get(plugin, ("backend" if is_backend else "other", plugin))
    only_bounds = runs.objective.isna().all() and (runs.outcome == "bound_only").any()
    kind: Kind = "exact" if last.exact else "heuristic"
    if only_bounds or (origin == "backend" and options.get("method") == "lp"):
        kind = "bound"
    solver = NamedSeries(series, title, plugin, options, origin, kind, last.latest)

    version = "" if last.latest else f" [{last.solver_version}]"
    label = series.removesuffix(version)
    is_short_form = re.fullmatch(rf"{re.escape(plugin)}-(bc|cp|lp|lazy)(-.*)?", label)
    if not is_short_form and label not in set(runs.solver):
        return solver  # the user has named it
    words = [title, METHODS[solver.method][0]] if solver.method in METHODS else [title]
    words += [
        _OPTIONS.get(f"{key}={value}")
        or (_OPTIONS[key].format(value) if key in _OPTIONS and solver.method else f"{key}={value}")
        for key, value in options.items()
        if key != "method" or solver.method not in METHODS
    ]
    return solver._replace(name=", ".join(words) + version)


def styles(solvers: Sequence[NamedSeries]) -> dict[str, Style]:
    """Return each solver's look: a colour per plugin, dashes per method, a marker per setting."""
    plugins = list(dict.fromkeys(solver.plugin for solver in solvers))
    colours = {name: COLOURS[_COLOURED.index(name)] for name in plugins if name in _COLOURED}
    free = [colour for colour in COLOURS if colour not in colours.values()]
    others = [name for name in plugins if name not in colours]
    colours |= dict(zip(others, cycle([*free, *colours.values()]), strict=False))
    seen: Counter[str] = Counter()
    looks = {}
    for number, solver in enumerate(solvers):
        # The settings of a single plugin would otherwise all look alike.
        colour = colours[solver.plugin] if len(plugins) > 1 else COLOURS[number % len(COLOURS)]
        dashes = METHODS[solver.method][1] if solver.method in METHODS else "-"
        looks[solver.name] = Style(colour, MARKERS[seen[colour] % len(MARKERS)], dashes)
        seen[colour] += 1
    return looks
