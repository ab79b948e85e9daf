"""One solver against another: a baseline, the methods, each swept option, and more threads."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from trifree.report.differences import Difference, speed_up
from trifree.report.document.blocks import Block, ReportTable
from trifree.report.part import Part
from trifree.report.ranking import Ranking
from trifree.report.solvers import NamedSeries
from trifree.report.words import gap_text

_TITLES = ("95% low", "95% high", "Wins", "Ties", "Losses")
_FORMATS = dict.fromkeys(("Gap: Saving", "Gap: 95% low", "Gap: 95% high"), gap_text)


class Pair(NamedTuple):
    """A solver, the one that it is held against, and the option in which they differ."""

    solver: str
    rival: str
    option: str = ""


def option_pairs(ranking: Ranking) -> Iterator[Pair]:
    """Yield the solvers that differ in one option alone. The rival has the first value."""
    solvers = [one for name, one in ranking.part.solvers.items() if name in ranking.places]
    for option in dict.fromkeys(key for solver in solvers for key in solver.options):
        # Only cutting planes have rounds, so their size does not tell the methods apart.
        ignored = (option, "rows_per_round") if option == "method" else (option,)
        groups: dict[object, list[str]] = {}
        for solver in sorted(solvers, key=lambda solver: option in solver.options):
            rest = frozenset(item for item in solver.options.items() if item[0] not in ignored)
            if solver.latest:
                groups.setdefault((solver.plugin, solver.kind, rest), []).append(solver.name)
        values = {solver.name: solver.options.get(option) for solver in solvers}
        for rival, *others in groups.values():
            yield from (Pair(s, rival, option) for s in others if values[s] != values[rival])


def effects(ranking: Ranking) -> list[Block]:
    """Return the tables that these solvers allow: against the baseline, and by option."""
    blocks, baseline = [], ranking.part.selection.baseline
    if baseline in ranking.places:
        pairs = [Pair(name, baseline) for name in ranking.shown() if name != baseline]
        caption = f"Each solver against {baseline}. Times are compared within one kind of solver."
        blocks += _table(ranking, pairs, "baseline", caption)
    caption = "The effect of each method and option. The two in a row differ in that one alone."
    return blocks + _table(ranking, list(option_pairs(ranking)), "options", caption)


def _table(ranking: Ranking, pairs: Sequence[Pair], name: str, caption: str) -> list[Block]:
    part, rows = ranking.part, []
    for solver, rival, option in pairs:
        row: dict[str, object] = {"Solver": solver}
        if option:
            row["Against"] = _setting(part.solvers[rival], option)
        is_alike = part.solvers[solver].kind == part.solvers[rival].kind
        time, gap = ranking.speed_up(solver, rival), ranking.gap_saving(solver, rival)
        row |= _cells("Time", "Speed-up", time, is_alike)
        rows.append(row | _cells("Gap", "Saving", gap, len(gap.leads) > 0, factor=100))
    caption += " Gaps are in percentage points."
    return [ReportTable(name + part.suffix, pd.DataFrame(rows), caption, _FORMATS)] if rows else []


def _setting(solver: NamedSeries, option: str) -> str:
    if option == "method" and solver.method:
        return solver.method
    return f"{option}={solver.options[option]}" if option in solver.options else f"default {option}"


def _cells(
    group: str, title: str, difference: Difference, is_known: bool = True, factor: float = 1
) -> dict[str, float]:
    values = [*(factor * x for x in difference[:3]), *difference.tally]
    cells = zip((title, *_TITLES), values, strict=True)
    return {f"{group}: {key}": value if is_known else np.nan for key, value in cells}


def threads(parts: Sequence[Part]) -> list[Block]:
    """Return each solver's speed-up over its fewest threads, where nothing else differs."""
    rows = []
    fewest: dict[object, Part] = {}
    for part in sorted(parts, key=lambda part: int(part.conditions["threads"])):
        others = tuple(value for key, value in part.conditions.items() if key != "threads")
        for name in part.solvers:
            if (base := fewest.setdefault((others, name), part)) is part:
                continue
            times = [
                pd.Series(p.scores["log_time"][p.rows([name])[0]], p.cases.index)
                for p in (part, base)
            ]
            if len(shared := pd.concat(times, axis=1).dropna()):
                row = {"Solver": name, "Problem": part.conditions["problem"], "Cases": len(shared)}
                row["Threads"] = int(part.conditions["threads"])
                row["Against"] = int(base.conditions["threads"])
                rows.append(row | _cells("Time", "Speed-up", speed_up(*shared.to_numpy().T)))
    caption = "Speed-up by threads. Each solver is held against itself, on the same cases."
    return [ReportTable("threads", pd.DataFrame(rows), caption)] if rows else []
