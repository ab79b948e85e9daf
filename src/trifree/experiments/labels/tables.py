"""Our means, beside the paper's figures."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from trifree.experiments.labels import paper
from trifree.experiments.labels.measuring import ALL_LABELS, NO_LABELS
from trifree.experiments.labels.methods import SELECT_WITH_RULE
from trifree.report.document.blocks import ReportTable

GOALS = (50, 90, 99)  # % of the matches
LEAST_PRECISION = 98  # %, for a goal to count as reached
_SHARES = ["labels", "positives", "paper's labels", "paper's positives", "rank 1", "difference"]
FORMATS = {
    **dict.fromkeys([*_SHARES, "all labels", "no labels"], "{:.1f}"),
    **dict.fromkeys(["precision", "recall"], "{:.1f}%"),
    **dict.fromkeys(["budget", "wrong answers", "smallest budget", "holds from"], "{:g}%"),
    **dict.fromkeys(["questions", *(f"questions to find: {x}%" for x in GOALS)], "{:,.0f}"),
    "share of pairs": "{:.2f}%",
    "proven gap": "{:.3%}",
}


def means(runs: pd.DataFrame, keys: Sequence[str], values: Sequence[str]) -> pd.DataFrame:
    return runs.groupby(["data", *keys], sort=False, as_index=False)[list(values)].mean()


def questions_needed(points: pd.DataFrame) -> pd.DataFrame:
    """For each run, the fewest questions tried that reach each goal with precise matches."""
    keys = ["data", "wrong answers", "strategy"]
    is_precise = points["precision"] >= LEAST_PRECISION
    needed = {
        f"questions to find: {goal}%": points["questions"].where(
            is_precise & (points["recall"] >= goal)
        )
        for goal in GOALS
    }
    frame = points[keys].assign(**needed).groupby(keys, sort=False, as_index=False).min()
    data = pd.factorize(frame["data"])[0]
    return frame.iloc[np.lexsort((frame["wrong answers"], data))]


def advised_stops(points: pd.DataFrame) -> pd.DataFrame:
    """Where each of our runs was first advised to stop."""
    keys = ["data", "wrong answers", "strategy"]
    return points[points["stop"]].drop_duplicates(keys)[[*keys, "questions", "recall", "precision"]]


def label_gains(gains: pd.DataFrame, budgets: Mapping[str, float]) -> pd.DataFrame:
    chosen = gains[gains["budget"] == gains["data"].map(budgets)]
    frame = means(chosen, ["budget", "strategy"], ["questions", "labels", "positives"])
    frame[["paper's labels", "paper's positives"]] = [
        paper.GAINS.get((row.data, row.budget), {}).get(row.strategy, (np.nan, np.nan))
        for row in frame.itertuples()
    ]
    return frame.assign(difference=frame["labels"] - frame["paper's labels"])


def complete_labels(gains: pd.DataFrame) -> pd.DataFrame:
    """For each data set, the least budget with which the one-per-camera rule labels all pairs."""
    ruled = gains[gains["strategy"] == SELECT_WITH_RULE]
    frame = means(ruled, ["budget"], ["questions", "pairs", "labels", "positives"])
    frame = frame[frame["labels"] == 100].drop_duplicates("data")
    frame.insert(3, "share of pairs", 100 * frame["questions"] / frame.pop("pairs"))
    return frame


def seconds(times: pd.DataFrame) -> pd.DataFrame:
    theirs = [
        paper.SECONDS.get((row.data, row.budget), {}).get(row.strategy, np.nan)
        for row in times.itertuples()
    ]
    return times.rename(columns={"gap": "proven gap"}).assign(**{"paper's seconds": theirs})


def smallest_budgets(curves: pd.DataFrame) -> pd.DataFrame:
    """Where each strategy's mean rank-1 comes within one point of that with all labels."""
    rows = []
    for data, runs in curves.groupby("data", sort=False):
        by_strategy = dict(list(runs.groupby("strategy", sort=False)))
        full, none = (by_strategy.pop(name)["rank 1"].item() for name in (ALL_LABELS, NO_LABELS))
        for strategy, sweep in by_strategy.items():
            near = sweep["rank 1"] >= full - 1
            rows.append(
                {
                    "data": data,
                    "no labels": none,
                    "all labels": full,
                    "strategy": strategy,
                    "smallest budget": sweep["budget"][near].min(),
                    "holds from": sweep["budget"][near[::-1].cummin()[::-1]].min(),
                    "paper": paper.ENOUGH.get(data, {}).get(strategy),
                }
            )
    return pd.DataFrame(rows)


def table(name: str, frame: pd.DataFrame, caption: str, folded: str = "") -> ReportTable:
    """Without the paper's columns where it has no figure for any row."""
    filled = frame.dropna(axis="columns", how="all") if len(frame) else frame
    theirs = [column for column in frame if column.startswith(("paper", "difference"))]
    frame = frame.drop(columns=[column for column in theirs if column not in filled])
    return ReportTable(name, frame, caption, FORMATS, folded)
