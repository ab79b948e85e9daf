"""Solvers in order, on the cases that all of them ran."""

from collections.abc import Iterable
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from trifree.arrays import Edges, Floats
from trifree.report.differences import Difference, gap_saving, speed_up
from trifree.report.part import SCORES, Part
from trifree.report.solvers import Kind
from trifree.report.statistics import known_mean, mean_time

MOST_LINES = 8  # in a figure, until the reader asks for more
_MOST_RANKINGS = 12
# Lower is better in each. Lacking a solution counts before the gap, so losing one never pays.
_ORDER = {
    "exact": ("unsolved", "time", "no_solution", "scored_gap", "beyond_cap"),
    "heuristic": ("no_solution", "scored_gap", "beyond_cap", "time"),
    "bound": ("bound_gap", "time"),
}


class Ranking:
    """Some of a part's solvers, on some of its cases. Each of the solvers ran all of the cases.

    `cases` are positions in `part.cases`. `solvers` has the exact ones from the best down, then the
    heuristics, then those that only prove bounds. `places` counts from 1 within each kind, and
    solvers that tie share a place.
    """

    def __init__(self, part: Part, solvers: list[str], cases: Edges) -> None:
        self.part, self.cases = part, cases
        means = {name: known_mean(self.scores(name, solvers)) for name in SCORES}
        means["unsolved"] = 1 - means["solved"]
        means["time"] = mean_time(self.scores("log_time", solvers))
        self.means = {key: dict(zip(solvers, x.tolist(), strict=True)) for key, x in means.items()}
        self.places: dict[str, int] = {}
        for kind, order in _ORDER.items():
            # Rounded, because equal means can differ in their last bits.
            scores = np.nan_to_num(np.round([means[key] for key in order], 12)).T.tolist()
            own = {
                s: x for s, x in zip(solvers, scores, strict=True) if part.solvers[s].kind == kind
            }
            ordered = sorted(own.values())
            self.places |= {s: ordered.index(own[s]) + 1 for s in sorted(own, key=own.__getitem__)}
        self.solvers = list(self.places)

    def scores(self, name: str, solvers: list[str]) -> Floats:
        """Return one of the part's scores, with a row per solver and a column per case."""
        return self.part.scores[name][self.part.rows(solvers)][:, self.cases]

    def count(self, name: str, solver: str) -> int:
        """Return the number of the solver's runs: "solved", with "no_solution", or all "runs"."""
        runs = self.scores("runs", [solver])
        return round((runs if name == "runs" else runs * self.scores(name, [solver])).sum())

    def speed_up(self, solver: str, rival: str) -> Difference:
        """Return how many times as fast the solver is as its rival."""
        return speed_up(*self.scores("log_time", [solver, rival]))

    def gap_saving(self, solver: str, rival: str) -> Difference:
        """Return how far the solver's mean gap is below its rival's."""
        ours, theirs = self.scores("scored_gap", [solver, rival])
        return gap_saving(ours, theirs, self.part.tolerance)

    def ranked(self, *kinds: Kind) -> list[str]:
        """Return the solvers of these kinds, or else all of them, the best first."""
        return [name for name in self.solvers if self.part.solvers[name].kind in (kinds or _ORDER)]

    def by_time(self) -> list[str]:
        """Return the exact solvers, the fastest first."""
        return sorted(self.ranked("exact"), key=lambda name: round(self.means["time"][name], 12))

    def shown(self, *kinds: Kind) -> list[str]:
        """Return the same, but in the order in which the user named them, if so."""
        ranked = self.ranked(*kinds)
        given = [name for name in self.part.solvers if name in ranked]
        return given if self.part.selection.in_given_order else ranked

    def leading(self, *kinds: Kind) -> list[str]:
        """Return the solvers that a figure starts with: each plugin's best, then each method's."""
        ranked = self.ranked(*kinds)
        if self.part.selection.in_given_order:
            return ranked
        solvers = [self.part.solvers[name] for name in ranked]
        plugins, methods = [s.plugin for s in solvers], [(s.plugin, s.method) for s in solvers]
        turns = {
            name: (methods[:at].count(methods[at]), plugins[:at].count(plugins[at]))
            for at, name in enumerate(ranked)
        }
        return sorted(ranked, key=turns.__getitem__)[:MOST_LINES]

    def by_source(self) -> dict[str, "Ranking"]:
        """Return the rankings on the "real" and the "generated" cases alone, if there are any."""
        sources = self.part.cases.source.to_numpy()[self.cases]
        cases = {source: self.cases[sources == source] for source in ("real", "generated")}
        return {s: Ranking(self.part, self.solvers, own) for s, own in cases.items() if len(own)}

    @cached_property
    def runs(self) -> pd.DataFrame:
        """The runs that are ranked here."""
        tried = self.part.tried
        return tried[tried.column.isin(self.cases) & tried.row.isin(self.part.rows(self.solvers))]


def rankings(
    part: Part, solvers: Iterable[str], cases: Iterable[int] | None = None
) -> list[Ranking]:
    """Return rankings on shared cases, from the one with most solvers to the one with fewest.

    There is just one if every solver ran every case. Otherwise there is one for the cases of each
    solver, and for those that any two or all of them share, with every solver that ran them.
    """
    within = frozenset(range(len(part.cases)) if cases is None else cases)
    solvers = list(solvers)
    covered = {
        name: within.intersection(np.flatnonzero(part.ran[row]).tolist())
        for name, row in zip(solvers, part.rows(solvers), strict=True)
    }
    own = [each for each in dict.fromkeys(covered.values()) if each]
    common = [within.intersection(*own), *(a & b for a, b in combinations(own, 2))] if own else []
    shared = [each for each in dict.fromkeys(common) if each and each not in own]
    found = [
        ([name for name in solvers if each <= covered[name]], sorted(each))
        for each in (*own, *shared[:_MOST_RANKINGS])
    ]
    found.sort(key=lambda pair: (-len(pair[0]), -len(pair[1])))
    return [Ranking(part, names, np.array(numbers)) for names, numbers in found]
