"""The report's first part: the strategies, and the matches that they find."""

from collections.abc import Mapping, Sequence

import pandas as pd

from trifree.experiments.labels import figures, methods, tables
from trifree.experiments.labels.cases import Dataset
from trifree.experiments.labels.measuring import ERROR_RATE
from trifree.experiments.labels.tables import table
from trifree.report.document.blocks import Section, Topics
from trifree.report.document.charts import Chart, Style

Styles = Mapping[str, Style]


def chart(name: str, case: Dataset, points: pd.DataFrame, styles: Styles) -> Chart:
    """Matches found against questions asked on one data set."""
    return Chart(
        name,
        figures.finding(points[points["data"] == case.name]),
        styles,
        f"{case.name}, with {case.graphs[0].edge_count:,} pairs to choose from. Higher and further "
        "left is better. With true answers, every strategy's precision is 100%.",
        f"Matches found and precision against questions asked on {case.name}, for each strategy.",
    )


def headlines(points: pd.DataFrame) -> list[str]:
    """Ours beside greedy on one data set, with true answers and with mistakes."""
    lines = []
    for wrong, runs in points.groupby("wrong answers"):
        ours, theirs = (runs[runs["strategy"] == s] for s in (methods.SELECT, methods.GREEDY))
        stop = ours[ours["questions"] >= ours["questions"][ours["stop"]].min()].iloc[0]
        level = theirs.iloc[(theirs["questions"] - stop["questions"]).abs().argmin()]
        answers = f"{wrong:g}% wrong" if wrong else "true"
        lines.append(
            f"With {answers} answers, select advises stopping once it has {_outcome(stop)}. The "
            f"paper's greedy method has {_outcome(level)}, and {_outcome(theirs.iloc[-1])}."
        )
    return lines


def _outcome(point: pd.Series) -> str:
    found = f"{point['recall']:.1f}% of the matches after {point['questions']:,} questions"
    return found + f" (precision {point['precision']:.1f}%)" * bool(point["wrong answers"])


def strategies() -> Section:
    """Each strategy in words."""
    theirs = {
        methods.BASELINE: "Asks the B pairs that look most alike.",
        methods.MAXCUT: "Takes those B pairs, splits the images into two sides, and asks only the "
        "pairs between the sides. Those hold no triangle, and are often fewer than B. This is the "
        "paper's Algorithm 1.",
        methods.GREEDY: "Goes through the pairs from the most alike down, and takes each that "
        "closes no triangle, until it has 70% of B (the paper's Algorithm 2). After their "
        "answers, it asks the most alike pairs that are still unknown.",
        methods.EXACT: "The same two stages, but the first takes the set of pairs without a "
        "triangle that has the highest total score. The solver primal-dual looks for it, and "
        f"stops after {methods.TIME_LIMIT:g} s or within a proven 0.01% ({methods.LARGE_GAP:.1%} "
        f"above {methods.LARGE:,} pairs). A solver that you add gets these two stages too.",
    }
    ours = {
        methods.SELECT: "The command trifree select. It asks in batches, and after each it learns "
        "from the answers which images look like one person. It weighs answers against each other, "
        "and asks again where they are in doubt. With true answers it is told that they are true. "
        "Otherwise it estimates how many are wrong.",
        methods.SELECT_WITH_RULE: "The same, told that no camera has a person twice. The paper "
        "does not assume that.",
    }
    return Section(
        "Strategies",
        [
            "Answers imply further answers. If A is B and B is C, then A is C; if B is not C, then "
            "neither is A. So asking all three pairs of a triangle is often a waste. Roy, Paul, "
            "Young and Roy-Chowdhury build on this in “Exploiting Transitivity for Learning Person "
            "Re-identification Models on a Budget” (CVPR 2018). Their strategies get a budget of B "
            "questions and a fixed score for how alike each pair looks, and believe every yes.",
            Topics(theirs),
            "Ours need no budget in advance. Like the paper's, they see only the answers that they "
            "asked for.",
            Topics(ours),
        ],
    )


def matches_found(others: Sequence[Dataset], points: pd.DataFrame, styles: Styles) -> Section:
    """The tables for all data sets, and the charts of the `others` that do not lead."""
    return Section(
        "Matches found",
        [
            "Recall is the share of the true matches across cameras that a strategy found, by "
            "asking or by inference. Precision is the share of its matches that are true. One "
            "wrong yes that is believed joins two people, and so makes many wrong matches. Enough "
            "of them join everybody, which finds every match and is of no use.",
            f"With mistakes, each answer is wrong with a chance of {ERROR_RATE:.0%}, "
            "independently. Each line is one simulation. A point of the paper's strategies is a "
            "run with a budget of its own. A point of ours is a batch, which adds 15% to the "
            "questions so far, and at least one question for every ten images. Questions that "
            "check an answer count too.",
            table(
                "finding-questions",
                tables.questions_needed(points),
                "The fewest questions tried that find so many of the matches, at a precision of "
                f"{tables.LEAST_PRECISION}% or more. A dash means that no run did.",
            ),
            table(
                "finding-stops",
                tables.advised_stops(points),
                "Where select, which does not know the truth, advises stopping.",
            ),
            *(
                chart(f"finding-{number}", case, points, styles)
                for number, case in enumerate(others, 1)
            ),
            table("finding-curves", points, "Every point of these charts.", "The plotted values"),
        ],
    )
