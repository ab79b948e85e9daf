"""The tables with a row for each solver of a ranking, and what the ranking leaves out."""

from collections.abc import Sequence

import pandas as pd

from trifree.report.document.blocks import Block, Bullets, Format, ReportTable
from trifree.report.ranking import Ranking
from trifree.report.solvers import Kind
from trifree.report.words import gap_text, listed, ratio_text, share_text
from trifree.units import counted

# For each kind of solver: the name of its files, its caption, and its columns.
_TABLES: dict[Kind, tuple[str, str, tuple[str, ...]]] = {
    "exact": (
        "ranking-exact",
        "Exact solvers on {}. They are ranked by the runs solved, and then by time.",
        ("Solved", "Time (s)", "No solution", "Optimality gap (%)", "Primal integral (s)"),
    ),
    "heuristic": (
        "ranking-heuristics",
        "Heuristics on {}. They are ranked by the runs without a solution, and then by their gap.",
        ("No solution", "Optimality gap (%)", "Time (s)", "Primal integral (s)"),
    ),
    "bound": (
        "ranking-bounds",
        "Solvers for bounds on {}. They are ranked by bound gap.",
        ("Bound gap (%)", "Time (s)"),
    ),
}
_FORMATS: dict[str, Format] = {
    **dict.fromkeys(("Optimality gap (%)", "Bound gap (%)", "Root gap (%)"), gap_text),
    **dict.fromkeys(("Worst ratio", "Median ratio"), ratio_text),
    "Widest range of gaps (points)": gap_text,
}


def ranking_tables(ranking: Ranking, suffix: str = "") -> list[Block]:
    """Return a table for each kind of solver. `suffix` follows the name of its files."""
    blocks: list[Block] = []
    for kind, (name, caption, titles) in _TABLES.items():
        if rows := {solver: _row(ranking, solver) for solver in ranking.shown(kind)}:
            frame = pd.DataFrame.from_dict(rows, "index")[["Rank", "Runs", *titles]]
            text = caption.format(counted(len(ranking.cases), "case"))
            blocks += _by_solver(ranking, name + suffix, frame, text)
    return blocks


def _row(ranking: Ranking, solver: str) -> dict[str, float]:
    means = {score: values[solver] for score, values in ranking.means.items()}
    return {
        "Rank": ranking.places[solver],
        "Runs": ranking.count("runs", solver),
        "Solved": ranking.count("solved", solver),
        "No solution": ranking.count("no_solution", solver),
        "Time (s)": means["time"],
        "Optimality gap (%)": 100 * means["scored_gap"],
        "Bound gap (%)": 100 * means["bound_gap"],
        "Primal integral (s)": means["primal_integral"],
    }


def below(runs: pd.DataFrame, line: float) -> int:
    """Count the cases where a checked solution shows a finished run to be below that share."""
    return runs.case[runs.finished & (runs.ratio_at_most < line - 1e-9)].nunique()


def approximation(ranking: Ranking) -> list[Block]:
    """Return how near each heuristic comes to the optimum, and how far it can fall."""
    rated = ranking.runs[ranking.runs.name.isin(ranking.ranked("heuristic"))].dropna(subset="ratio")
    worst = rated.sort_values("ratio", kind="stable").drop_duplicates("name").set_index("name")
    columns = {
        "Median ratio": rated.groupby("name").ratio.median(),
        "Worst ratio": worst.ratio,
        "It is": worst.optimum_proven.map({True: "proven", False: "at least"}),
        "Worst case": worst.case,
    }
    if line := ranking.part.guarantee:
        counts = {name: below(own, line) for name, own in rated.groupby("name")}
        columns[f"Cases below {share_text(line)}"] = pd.Series(counts)
    caption = (
        "Approximation ratios. They cover all runs that have one. A case counts as below a "
        "share only where a checked solution shows it."
    )
    return _by_solver(ranking, "approximation", pd.DataFrame(columns), caption)


def search(ranking: Ranking) -> list[Block]:
    """Return root bounds, nodes and rounds, for the solvers that noted any."""
    runs = ranking.runs.dropna(subset=["root_gap", "nodes", "rounds"], how="all")
    closed = (runs.root_gap <= ranking.part.tolerance).astype(float).where(runs.root_gap.notna())
    columns = {
        "Root gap (%)": 100 * runs.root_gap,
        "Closed at root (%)": 100 * closed,
        "Nodes": runs.nodes,
        "Rounds": runs.rounds,
    }
    frame = pd.DataFrame(columns).groupby(runs.name).mean().dropna(axis=1, how="all")
    caption = "Inside the search. Means over the runs that noted each figure, solved or not."
    return _by_solver(ranking, "search", frame, caption)


def seeds(ranking: Ranking) -> list[Block]:
    """Return how far the seeds of one solver differ on one case, where there are several."""
    cells = ranking.runs.groupby(["name", "case"])[["time", "scored_gap", "solved"]]
    if not (several := cells.size() > 1).any():
        return []
    least, most = cells.min()[several].astype(float), cells.max()[several].astype(float)
    spread = (most.time / least.time).groupby("name")
    columns = {
        "Cases": spread.size(),
        "Slowest over fastest seed: Median": spread.median(),
        "Slowest over fastest seed: Largest": spread.max(),
        "Slowest over fastest seed: On case": spread.idxmax().str[1],
        "Solved by only some seeds": (most.solved > least.solved).groupby("name").sum(),
        "Widest range of gaps (points)": 100 * (most - least).scored_gap.groupby("name").max(),
    }
    caption = "The spread between seeds. Each is compared with the same solver's on the same case."
    return _by_solver(ranking, "seeds", pd.DataFrame(columns), caption)


def _by_solver(ranking: Ranking, name: str, frame: pd.DataFrame, caption: str) -> list[Block]:
    """A table of a frame whose index has the solvers, unless it is empty."""
    solvers = [solver for solver in ranking.shown() if solver in frame.index]
    frame = frame.loc[solvers].reset_index(names="Solver")
    return [ReportTable(name + ranking.part.suffix, frame, caption, _FORMATS)] if solvers else []


def left_out(ranking: Ranking, cases: Sequence[int]) -> list[Block]:
    """Return a warning if some solver or some of `cases` is not in the ranking."""
    part, notes = ranking.part, []
    ran = dict(zip(part.solvers, part.ran[:, cases].sum(axis=1), strict=True))
    if missed := sorted(set(cases) - set(ranking.cases)):
        fewer = [name for name in ranking.solvers if ran[name] < len(cases)]
        notes.append(
            f"Left out, since {listed(fewer, 3)} did not run or cannot take all of them: "
            f"{counted(len(missed), 'case')} ({listed(part.cases.index[missed], 2)})."
        )
    if absent := [name for name in part.solvers if name not in ranking.solvers]:
        notes.append(f"Not ranked here, for lack of runs on these cases: {listed(absent, 3)}.")
    return [Bullets(notes, warning=True)] if notes else []
