"""The runs and solvers that a report is asked to show."""

from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase

import pandas as pd

from trifree.errors import InputError
from trifree.report.names import canonical_solver
from trifree.report.solvers import NamedSeries, describe
from trifree.specs import Spec


class Selection:
    """The chosen `runs`, with each one's solver in the column `name`, and those `solvers`.

    The options are those of `write_report`. Raises InputError if one names what the runs lack.
    """

    def __init__(
        self,
        runs: pd.DataFrame,
        solvers: Sequence[str] = (),
        instances: Sequence[str] = (),
        groups: Sequence[str] = (),
        rename: Mapping[str, str] | None = None,
        baseline: str | None = None,
        all_versions: bool = False,
    ) -> None:
        self._known = describe(runs)
        self._renamed: dict[str, str] = {}
        self._renamed = {self._one(old, "--rename"): new for old, new in (rename or {}).items()}
        wanted = [series for name in solvers for series in self._matches(name, "--solver")]
        if all_versions:
            specs = [_spec(self._known[series]) for series in wanted]
            wanted = [s for spec in specs for s, one in self._known.items() if _spec(one) == spec]
        if not solvers:
            wanted = [s for s, one in self._known.items() if one.latest or all_versions]
        baseline = baseline and self._one(baseline, "--baseline")
        wanted = list(dict.fromkeys([*wanted, *([baseline] if baseline else [])]))

        runs = runs[_of_instances(runs, instances) & _of_groups(runs, groups)]
        present = set(runs.series)
        if not present.intersection(wanted) or (baseline and baseline not in present):
            who = "the baseline has" if baseline else "the chosen solvers have"
            raise InputError(f"{who} no run on the chosen instances and groups")
        names = {s: self._renamed.get(s, self._known[s].name) for s in wanted if s in present}
        if len(set(names.values())) < len(names) or not all(map(str.strip, names.values())):
            raise InputError("--rename must leave each solver with a name of its own")

        self.solvers = {name: self._known[s]._replace(name=name) for s, name in names.items()}
        self.baseline = names[baseline] if baseline else None
        self.in_given_order = bool(solvers)
        self.older_left_out = [] if solvers else sorted(present - set(names))
        self.runs = runs[runs.series.isin(names)].reset_index(drop=True)
        self.runs["name"] = self.runs.series.map(names)

    def _matches(self, name: str, option: str) -> list[str]:
        """The series with that label, name or spec. A plugin's name stands for all its settings."""
        known, renamed = self._known.items(), self._renamed
        latest = [(series, solver) for series, solver in known if solver.latest]
        settings = [series for series, solver in latest if name in (solver.plugin, solver.title)]
        named = [s for s, solver in known if name in (s, solver.name, renamed.get(s))]
        named = named or [s for s, solver in latest if _spec(solver) == canonical_solver(name)]
        if found := (settings or named) if option == "--solver" else (named or settings):
            return found
        raise InputError(f"{option} {name}: no such solver; there are {_some(self._known)}")

    def _one(self, name: str, option: str) -> str:
        first, *others = self._matches(name, option)
        if others:
            raise InputError(f"{option} {name} could be any of {_some([first, *others])}")
        return first


def _spec(solver: NamedSeries) -> str:
    return str(Spec(solver.plugin, solver.options))


def _some(names: Iterable[str]) -> str:
    distinct = [repr(name) for name in dict.fromkeys(names) if name]
    return ", ".join(distinct[:30]) + ", …" * (len(distinct) > 30) or "none"


def _of_instances(runs: pd.DataFrame, patterns: Sequence[str]) -> pd.Series:
    chosen = pd.Series(not patterns, runs.index)
    for pattern in patterns:
        specs = [x for x in runs.instance.unique() if x == pattern or fnmatchcase(x, pattern)]
        if not specs:
            raise InputError(f"--instance {pattern} matches none of {_some(runs.instance)}")
        chosen |= runs.case.isin(runs.case[runs.instance.isin(specs)])
    return chosen


def _of_groups(runs: pd.DataFrame, groups: Sequence[str]) -> pd.Series:
    """By case, since a run that two groups ask for is stored under one of them."""
    for group in groups:
        if group not in set(runs.group):
            raise InputError(f"--group {group}: no such group; there are {_some(runs.group)}")
    return runs.case.isin(runs.case[runs.group.isin(groups)]) | (not groups)
