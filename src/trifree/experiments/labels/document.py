"""The report's text."""

from collections.abc import Sequence

import pandas as pd

from trifree.experiments.labels import figures, finding, methods, tables
from trifree.experiments.labels.cases import Dataset
from trifree.experiments.labels.measuring import ALL_LABELS, NO_LABELS, RANKS, Findings
from trifree.experiments.labels.tables import means, table
from trifree.report.document.blocks import Block, Bullets, Document, Section
from trifree.report.document.charts import Chart, Style, series_styles

# How our files' names begin, with those of earlier versions.
NAMES = ["finding", "gains", "matching", "time", "objective", "mistakes"]
_DIFFERS = 5  # points
_REFERENCES = {ALL_LABELS: Style("#777777", "", "--"), NO_LABELS: Style("#777777", "", ":")}


def document(cases: Sequence[Dataset], absent: Sequence[str], findings: Findings) -> Document:
    """The report. It leads with the largest data set. `absent` has a line on each missing one."""
    main = tables.label_gains(findings.gains, {case.name: case.main for case in cases})
    high = tables.label_gains(findings.gains, {case.name: case.high for case in cases})
    points, styles = findings.finding, series_styles(findings.finding["strategy"])
    lead = max(cases, key=lambda case: case.graphs[0].edge_count)
    blocks: list[Block] = [
        "To train a model that recognises people across cameras, somebody must first say which "
        "images show the same person. A question shows two images and gets a yes or a no, and a "
        "yes is a match. This report compares strategies for choosing the questions. All answers "
        "are simulated from each data set's true identities: no person answered.",
        finding.chart("finding", lead, points, styles),
        Bullets(finding.headlines(points[points["data"] == lead.name])),
        *([Bullets(absent, warning=True)] if absent else []),
        finding.strategies(),
        finding.matches_found([case for case in cases if case is not lead], points, styles),
        _data(cases),
        _gains(main, high, findings.gains),
        *([_matching(cases, findings.matching, styles)] if len(findings.matching) else []),
        _objective(findings.objectives, main),
        _time(findings.times),
    ]
    return Document("Labelling on a budget", blocks)


def _data(cases: Sequence[Dataset]) -> Section:
    data = [f"{c.name}: {c.described}; {c.graphs[0].edge_count:,} pairs." for c in cases]
    limits = [
        "Our features are not the paper's. For WARD and Market they are LOMO-like descriptors, "
        "averaged over a person's images in one camera and reduced to 100 dimensions by PCA. So "
        "expect the paper's trends, not its numbers.",
        "Its Table 2 and Figure 4 need the RAiD images, which we lack. For RAiD we only count "
        "labels, on the scores of Das et al. (ECCV 2014): 20 persons, where the paper has 25.",
        "We have features of Market's training persons only, so matching splits those in two.",
    ]
    return Section(
        "Data",
        [
            "Here an image stands for all that one camera saw of one person, and a pair is two "
            "images from different cameras.",
            Bullets(data),
            Section("What differs from the paper", [Bullets(limits)]),
        ],
    )


def _gains(main: pd.DataFrame, high: pd.DataFrame, gains: pd.DataFrame) -> Section:
    both = pd.concat([main, high])
    far = both[both["difference"].abs() > _DIFFERS].groupby(["data", "budget"], sort=False)
    differences = [
        f"{data} at {budget:g}%: "
        + ", ".join(f"{row.strategy} {row.difference:+.1f}" for row in rows.itertuples())
        for (data, budget), rows in far
    ]
    lead = f"Our share of labels is more than {_DIFFERS} points above or below the paper's here:"
    departures: list[Block] = [lead, Bullets(differences)]
    return Section(
        "Labels gained",
        [
            "From here on, the report repeats the paper's experiments, with true answers. A budget "
            "is a share of all pairs. To compare at the paper's budgets, select spends each in ten "
            "batches, and goes on past its advice to stop.",
            "Labels is the % of all pairs that are answered or inferred, and positives the % of "
            "true matches that are. Difference is our labels minus the paper's.",
            table("gains-table-4", main, "The paper's Table 4."),
            table("gains-table-5", high, "The paper's Table 5."),
            *(departures if differences else []),
            table(
                "gains-complete",
                tables.complete_labels(gains),
                "The smallest budget tried at which select with one per camera labels every pair.",
            ),
        ],
    )


def _matching(cases: Sequence[Dataset], runs: pd.DataFrame, styles: finding.Styles) -> Section:
    curves = means(runs, ["strategy", "budget"], ["questions", "labels", "positives", *RANKS])
    plots = [
        Chart(
            f"matching-{number}",
            figures.matching(case, curves),
            {**styles, **_REFERENCES},
            f"{case.name}, the mean of {case.split_count} splits, like the paper's Figures 3 and "
            "5.",
            f"CMC curves, and rank-1 against the budget, on {case.name}.",
        )
        for number, case in enumerate(cases, 1)
        if case.split_count
    ]
    return Section(
        "Matching held-out persons",
        [
            "Are the labels good enough to train on? The persons are split at random into halves. "
            "KISSME, a method of metric learning, is trained on the answered and inferred labels "
            "of one half. Each image of the other half, a probe, then ranks the images of another "
            "camera. CMC is the share of probes "
            "whose match is within a given rank, over all pairs of cameras. The paper's main claim "
            "is that a small budget matches as well as all labels do.",
            "KISSME also learns from pairs of different persons. Without one per camera, select "
            "labels only those that it asked about, which look alike. So it can have found every "
            "match, and still fall short of all labels.",
            table(
                "matching-budgets",
                tables.smallest_budgets(curves),
                "Mean rank-1 in % with no labels and with all. Then the smallest budget tried that "
                "comes within one point of all labels, and the one from which every larger budget "
                "does too. A dash means that none did. The curves are nearly flat there, so a "
                "difference of a step or two between strategies can be chance.",
            ),
            *plots,
            table("matching-curves", curves, "Means over the splits.", "CMC at every budget"),
        ],
    )


def _objective(runs: pd.DataFrame, main: pd.DataFrame) -> Section:
    frame = means(runs, ["budget", "solver"], ["objective", "labels", "positives"])
    adaptive = main[main["strategy"] == methods.SELECT].set_index("data")["labels"].to_dict()
    verdicts = []
    for data, rows in frame.groupby("data", sort=False):
        best, most = (rows.loc[rows[column].idxmax()] for column in ("objective", "labels"))
        verdicts.append(
            f"{data}: the highest objective labels {best['labels']:.1f}% of the pairs. The most "
            f"labels of any solver is {most['labels']:.1f}%, from {most['solver']} with "
            f"{most['objective'] / best['objective']:.1%} of that objective. select labels "
            f"{adaptive[data]:.1f}%."
        )
    caption = "The first stage's objective, and the labels known after the second."
    return Section(
        "Objective against labels",
        [
            "The objective is the total score of the first stage's pairs, which the solvers "
            "maximise. A higher one need not give more labels. Here every solver, maxcut too, "
            "gets the same two stages, at the budget of Table 4.",
            Bullets(verdicts),
            Chart(
                "objective",
                figures.objective_against_labels(frame, adaptive),
                series_styles(frame["solver"]),
                caption,
                "Each solver's objective against the pairs that it labels, for each data set.",
            ),
            table("objective", frame, caption, "The plotted values"),
        ],
    )


def _time(runs: pd.DataFrame) -> Section:
    caption = (
        "The paper's Tables 1 and 3: seconds to choose B pairs, on one thread. The time of select "
        "is for all ten batches, with inference. The paper's times are from its own code and "
        "computer."
    )
    return Section("Time", [table("time", tables.seconds(runs), caption)])
