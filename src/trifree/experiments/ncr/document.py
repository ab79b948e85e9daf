"""The report on NCR's accuracy."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from trifree.experiments.ncr import published
from trifree.experiments.ncr.evaluation import Evaluation, nauc
from trifree.report.document import (
    Block,
    Bullets,
    Document,
    Figure,
    Section,
    Table,
    add_legend,
    new_figure,
    series_styles,
)
from trifree.specs import parse_spec

NAMES = ("nauc-", "cmc-", "accuracy-", "solves")
_MOST_PANELS = 15


def compose(evaluations: Sequence[Evaluation]) -> Document:
    blocks: list[Block] = [
        "Network-consistent re-identification (NCR) matches the persons of all cameras at once, "
        "so that no chain of matches contradicts itself. The measures are those of Das, "
        "Chakraborty and Roy-Chowdhury, “Consistent Re-identification in a Camera Network” "
        "(ECCV 2014), and its supplement."
    ]
    if any(map(_is_the_authors, evaluations)):
        blocks.append(
            "FT stands for the similarity scores that the authors released, from which all our "
            "values are computed. The supplement's other columns (SDALF, WACN, ICT and NCR on ICT) "
            "need scores that are not public, so they are not reproduced."
        )
    solves = pd.DataFrame([row for evaluation in evaluations for row in evaluation.solves])
    if unproven := (solves.status != "optimal").sum():
        warning = (
            f"{unproven} of {len(solves)} programs reached their time limit, with gaps of up to "
            f"{solves.gap.max():.2%}. Their best matches so far are evaluated."
        )
        blocks.append(Bullets([warning], warning=True))
    for number, evaluation in enumerate(evaluations, 1):
        blocks.append((_ranking if evaluation.curves else _accuracy)(evaluation, number))
    return Document("Consistent re-identification", [*blocks, _solves(solves)])


def four_decimals(area: float) -> str:
    """Halves round up, as in the supplement: two of its areas are exactly 0.89425 and 0.91375."""
    return f"{area + 1e-12:.4f}"


def _is_the_authors(evaluation: Evaluation) -> bool:
    return parse_spec(evaluation.spec).name in published.INSTANCES


def _ranking(evaluation: Evaluation, number: int) -> Section:
    scores = "FT" if _is_the_authors(evaluation) else "scores"
    names = [scores, f"NCR on {scores}"]
    return Section(
        published.TITLES.get(evaluation.spec, evaluation.spec),
        [_nauc_table(evaluation, names, number), *_cmc(evaluation, names, number)],
    )


def _nauc_table(evaluation: Evaluation, names: list[str], number: int) -> Table:
    printed = published.NAUC.get(evaluation.spec)
    areas = {}
    for place, name in enumerate(names):
        areas[name] = [nauc(curves[place]) for curves in evaluation.curves.values()]
        if printed:
            areas[f"{name}, published"] = [printed[pair][place] for pair in evaluation.curves]
    caption = (
        f"nAUC: the area under the CMC curve by the trapezoid rule, over the number of persons. "
        f"The curve is the mean of {_trials(evaluation)}. Higher is better."
    )
    if printed:
        agree = [
            four_decimals(ours) == four_decimals(theirs)
            for name in names
            for ours, theirs in zip(areas[name], areas[f"{name}, published"], strict=True)
        ]
        caption += f" {sum(agree)} of {len(agree)} values agree to four decimals."
    frame = pd.DataFrame({"cameras": list(evaluation.curves), **areas})
    return Table(f"nauc-{number}", frame, caption, dict.fromkeys(areas, four_decimals))


def _cmc(evaluation: Evaluation, names: list[str], number: int) -> list[Block]:
    styles, shown = series_styles(names), list(evaluation.curves.items())[:_MOST_PANELS]
    figure, panels = new_figure(len(shown), height=2.8, sharey=True)
    for axes, (pair, curves) in zip(panels, shown, strict=True):
        for name, curve in zip(names, curves, strict=True):
            axes.plot(np.arange(len(curve)) + 1, 100 * curve, markevery=0.1, **styles[name].line)
        axes.set(title=f"cameras {pair}", xlabel="rank", ylim=(0, 102))
        axes.locator_params(axis="x", integer=True)
    for axes in panels[::3]:
        axes.set_ylabel("recognised (%)")
    add_legend(figure, styles)
    caption = (
        "CMC curves: the share of the first camera's persons whose true match in the second has "
        "that rank or better. NCR puts each person's match first, and leaves the rest in order."
    )
    if len(shown) < len(evaluation.curves):
        caption += f" The table below has the pairs after these {len(shown)}."
    points = [
        (pair, rank, *shares)
        for pair, curves in evaluation.curves.items()
        for rank, shares in enumerate(curves.T, 1)
    ]
    frame = pd.DataFrame(points, columns=["cameras", "rank", *names])
    table = Table(f"cmc-{number}", frame, "", dict.fromkeys(names, "{:.1%}"), "The curves' values")
    return [Figure(f"cmc-{number}", figure, caption), table]


def _accuracy(evaluation: Evaluation, number: int) -> Section:
    frame, name = evaluation.accuracy, f"accuracy-{number}"
    styles = series_styles(frame.columns[1:])
    figure, (axes,) = new_figure()
    for series, style in styles.items():
        axes.plot(frame.k, 100 * frame[series], **style.line)
    axes.set(xlabel="k, the score that a match must beat", ylabel="accuracy (%)", ylim=(0, 102))
    add_legend(figure, styles)
    best = frame.loc[frame.NCR.idxmax()]
    caption = (
        "For each two cameras, a person whom both see counts as right if matched with themselves, "
        "and one whom only one sees if left unmatched. Accuracy is the share that is right, over "
        f"all pairs of cameras and {_trials(evaluation)}. NCR is best at k = {best.k:g}, with "
        f"{best.NCR:.1%}; that k is picked with the truth in hand."
    )
    if _is_the_authors(evaluation):
        caption += " The supplement has no values to compare these with."
    formats = {"k": "{:g}"} | dict.fromkeys(styles, "{:.1%}")
    return Section(
        f"Accuracy against k: {evaluation.spec}",
        [Figure(name, figure, caption), Table(name, frame, "", formats, "The curves' values")],
    )


def _solves(solves: pd.DataFrame) -> Section:
    formats = {"objective": "{:.6f}", "independent bound": "{:.6f}", "gap": "{:.2%}"}
    return Section(
        "What consistency costs",
        [
            "Assigning each two cameras independently bounds NCR's objective from above, and "
            "breaks loops: a is matched with b, and b with c, but a is not matched with c.",
            Table("solves", solves, "", formats, "Every program that was solved"),
        ],
    )


def _trials(evaluation: Evaluation) -> str:
    return "one trial" if evaluation.trials == 1 else f"{evaluation.trials} trials"
