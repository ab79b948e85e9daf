"""Every case and every run, with the reason for each failure."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

from trifree.arrays import Floats
from trifree.report.document.blocks import MISSING, Format, ReportTable, significant
from trifree.report.part import Part
from trifree.report.statistics import mean_time
from trifree.report.words import gap_text, percent

_LONGEST_REASON = 200  # characters; the record keeps the whole message
_FORMATS: dict[str, Format] = {
    **dict.fromkeys(("Objective", "Bound", "Best objective", "Best bound"), "{:.8g}"),
    **dict.fromkeys(("Optimality gap (%)", "Proven gap (%)", "Root gap (%)"), gap_text),
    "Seed": "{}",
}
_STATUSES = {
    "optimal": "proved optimal",
    "feasible": "solution, no proof",
    "bound_only": "bound only",
    "infeasible": "proved infeasible",
    "unbounded": "proved unbounded",
    "unsupported": "cannot take it",
    "time_limit": "out of time",
    "memory_limit": "out of memory",
    "too_large": "model too large",
    "invalid": "invalid answer",
    "error": "error",
    "refuted": "false claim",
}


def case_tables(part: Part, order: list[str]) -> dict[str, ReportTable]:
    """Return the tables of the cases and of the runs, with the solvers in that `order`."""
    tables = {}
    if exact := [name for name in order if part.solvers[name].kind == "exact"]:
        tables["times"] = _times(part, exact)
    if solvers := [name for name in order if part.solvers[name].kind != "bound"]:
        tables["gaps"] = _gaps(part, solvers, folded=bool(exact))
    runs = _runs(part, order)
    unfinished = runs[~part.runs.finished.loc[runs.index]].groupby(["Solver", "Status"])
    failures = unfinished.Case.agg(["size", "first"]).set_axis(["Runs", "First case"], axis=1)
    failures = failures.assign(Reason=unfinished.Reason.first()).reset_index()
    for name, frame, folded in (
        ("cases", _cases(part), "Each case's size, best solution and best bound"),
        ("failures", failures, "Runs that did not finish, and why"),
        ("runs", runs, "Every run"),
    ):
        if len(frame):
            tables[name] = ReportTable(name + part.suffix, frame, "", _FORMATS, folded)
    return tables


def _runs(part: Part, order: list[str]) -> pd.DataFrame:
    runs = part.runs.assign(place=pd.Index(order).get_indexer(part.runs.name))
    runs = runs.sort_values(["column", "place", "seed"], kind="stable")
    refuted = runs.refuted_by.dropna().map("a checked solution has {:.10g}".format)
    reasons = runs.message.mask(runs.outcome == "refuted", refuted)
    reasons = reasons.mask(runs.guarantee_broken, "its guarantee is broken")
    cut = reasons.str[:_LONGEST_REASON] + "…"
    columns = {
        "Case": runs.case,
        "Solver": runs.name,
        "Seed": runs.seed,
        "Status": runs.outcome.map(_STATUSES),
        "Time (s)": runs.seconds,
        "Objective": runs.objective,
        "Bound": runs.bound,
        "Optimality gap (%)": 100 * runs.optimality_gap,
        "Proven gap (%)": 100 * runs.gap.where(runs.proven_gap.notna()),
        "Memory (MB)": runs.peak_memory / 1e6,
        "Reason": reasons.mask(reasons.str.len() > _LONGEST_REASON, cut),
    }
    return pd.DataFrame(columns)


def _times(part: Part, solvers: list[str]) -> ReportTable:
    rows = part.rows(solvers)
    solved = part.scores["solved"][rows] == 1
    times = np.where(solved, mean_time(part.scores["log_time"][rows][..., None]), np.nan)
    gaps = _known_gaps(part, "proven_gap", rows)
    texts = np.where(solved, _texts(times, significant), _texts(gaps, lambda x: f"({percent(x)})"))
    caption = (
        "Seconds to a proof. The best of all solvers is in bold. Where not every seed ended in a "
        "proof, the proven gap is in brackets. “none” means that a seed found no solution."
    )
    # Any proof beats any gap.
    merit = np.where(solved, times - 2 * part.horizon, gaps)
    return _by_case(part, "times", solvers, times, texts, merit, caption)


def _gaps(part: Part, solvers: list[str], folded: bool) -> ReportTable:
    gaps = 100 * _known_gaps(part, "scored_gap", part.rows(solvers))
    caption = "Optimality gaps in per cent. The best of all solvers is in bold."
    line = "The optimality gap of each solver on each case" * folded
    return _by_case(part, "gaps", solvers, gaps, _texts(gaps, gap_text), gaps, caption, line)


def _known_gaps(part: Part, score: str, rows: list[int]) -> Floats:
    return np.where(part.scores["no_solution"][rows] > 0, np.nan, part.scores[score][rows])


def _texts(values: Floats, show: Callable[[float], str]) -> np.ndarray:
    return np.array(
        [[MISSING if math.isnan(x) else show(x) for x in row] for row in values.tolist()], object
    )


def _by_case(
    part: Part,
    name: str,
    solvers: list[str],
    values: Floats,
    texts: np.ndarray,
    merit: Floats,
    caption: str,
    folded: str = "",
) -> ReportTable:
    """A row per case and a column per solver. What reads the same as the lowest merit is bold."""
    texts[(part.scores["no_solution"][part.rows(solvers)] > 0)] = "none"
    best = np.nan_to_num(merit, nan=np.inf).argmin(axis=0)
    is_best = (texts == texts[best, np.arange(len(best))]) & ~np.isnan(merit)
    frame = pd.DataFrame(values.T, columns=solvers)
    frame.insert(0, "Case", part.cases.index, allow_duplicates=True)
    shown = dict(zip(solvers, texts.tolist(), strict=True))
    bold = {s: set(np.flatnonzero(row).tolist()) for s, row in zip(solvers, is_best, strict=True)}
    return ReportTable(name + part.suffix, frame, caption, folded=folded, texts=shown, bold=bold)


def _cases(part: Part) -> pd.DataFrame:
    known, runs = part.cases, part.runs
    # Cut families tighten the root, so the plain relaxation speaks for a case if it can.
    plain = [name for name, one in part.solvers.items() if one.method and "cuts" not in one.options]
    rooted = runs[runs.root_gap.notna()]
    rooted = rooted[rooted.name.isin(plain)] if rooted.name.isin(plain).any() else rooted
    root_gap = rooted.groupby("case").root_gap.min()
    typed = runs[["case", "instance"]].drop_duplicates()
    claims = runs[runs.outcome.isin(("infeasible", "unbounded"))].groupby("case").outcome.first()
    columns = {
        "Source": known.source,
        "Vertices": known.vertices.where(known.vertices > 0).astype("Int64"),
        "Edges" if known.edges.any() else "Variables": known["size"],
        "Budget": known.budget,
        "Goal": known.sense,
        "Best objective": known.best_objective,
        "Best bound": known.best_bound,
        "Optimum": claims.reindex(known.index).fillna("open").mask(known.optimum_proven, "proven"),
        "Root gap (%)": 100 * root_gap,
        "Closed at root": (root_gap <= part.tolerance).map({True: "yes", False: "no"}),
        "Same graph as": typed[typed.case.duplicated()].groupby("case").instance.agg(", ".join),
    }
    return pd.DataFrame(columns, known.index).dropna(axis=1, how="all").reset_index(names="Case")
