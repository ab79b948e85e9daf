"""The report on NCR's accuracy."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from trifree.experiments.ncr import published
from trifree.experiments.ncr.evaluation import Evaluation, nauc
from trifree.report.document.blocks import (
    Block,
    Bullets,
    Document,
    ReportTable,
    Section,
    SideBySide,
    Topics,
)
from trifree.report.document.charts import COLOURS, Axis, Chart, Line, Panel, Style
from trifree.report.words import listed
from trifree.specs import parse_spec
from trifree.units import counted

NAMES = ("nauc-", "cmc-", "accuracy-", "solves", "instances")
_MOST_PANELS = 15
_WITH, _WITHOUT = Style(COLOURS[0], "o", "-"), Style(COLOURS[1], "s", "--")


def compose(evaluations: Sequence[Evaluation]) -> Document:
    """Return the report on these evaluations, with a section for each kind of them."""
    solves = pd.DataFrame([row for evaluation in evaluations for row in evaluation.solves])
    findings = {
        _title(each): (_ranking_finding if each.curves else _accuracy_finding)(each)
        for each in evaluations
    }
    introduction: list[Block] = [
        "Person re-identification finds the same person in the pictures of different cameras. "
        "Matching each two cameras on their own gives contradictions: a is b, b is c, and yet a is "
        "not c. Network-consistent re-identification (NCR) matches all cameras at once, for the "
        "highest total similarity score without such a contradiction. It is the method of Das, "
        "Chakraborty and Roy-Chowdhury, “Consistent Re-identification in a Camera Network” "
        "(ECCV 2014).",
        _instances(evaluations),
    ]
    answer = [*_warnings(solves), Topics(findings | {"What consistency costs": _cost(solves)})]
    numbered = list(enumerate(evaluations, 1))
    sections = [Section("The answer", [SideBySide(introduction, answer)])]
    if ranked := [_ranking(each, number) for number, each in numbered if each.curves]:
        sections.append(Section("Same persons", [*_ranking_terms(evaluations), *ranked]))
    if swept := [_accuracy(each, number) for number, each in numbered if not each.curves]:
        sections.append(Section("Missing persons", [*_accuracy_terms(evaluations), *swept]))
    return Document("Consistent re-identification", [*sections, _solves(solves)])


def four_decimals(area: float) -> str:
    """Halves round up, as in the supplement: two of its areas are exactly 0.89425 and 0.91375."""
    return f"{area + 1e-12:.4f}"


def _is_the_authors(evaluation: Evaluation) -> bool:
    return parse_spec(evaluation.spec).name in published.INSTANCES


def _title(evaluation: Evaluation) -> str:
    return published.TITLES.get(evaluation.spec, evaluation.spec)


def _warnings(solves: pd.DataFrame) -> list[Block]:
    if not (unproven := (solves.status != "optimal").sum()):
        return []
    warning = (
        f"{unproven} of {len(solves)} programs reached their time limit, with gaps of up to "
        f"{solves.gap.max():.2%}. Their best matches so far are evaluated."
    )
    return [Bullets([warning], warning=True)]


def _shares_right(evaluation: Evaluation) -> tuple[float, float]:
    """The share of the persons that are decided rightly, without NCR and with it."""
    if evaluation.curves:
        without, with_ncr = np.array(list(evaluation.curves.values()))[:, :, 0].mean(axis=0)
    else:
        with_ncr, without = evaluation.accuracy.drop(columns="k").max()
    return without, with_ncr


def _instances(evaluations: Sequence[Evaluation]) -> ReportTable:
    frame = pd.DataFrame(
        [
            (_title(e), e.spec, len(e.persons), listed(map(str, e.persons)), e.trials)
            for e in evaluations
        ],
        columns=["Data", "Instance", "Cameras", "Persons in each", "Trials"],
    )
    caption = (
        "The instances. Each has a similarity score for pairs of persons in different cameras. A "
        "trial is one set of such scores, and every result is the mean over the trials."
    )
    if any(map(_is_the_authors, evaluations)):
        caption += (
            " WARD and RAiD are public sets of pictures of people, and the scores are those that "
            "NCR's authors released for them."
        )
    return ReportTable("instances", frame, caption)


def _names(evaluation: Evaluation) -> list[str]:
    scores = "FT" if _is_the_authors(evaluation) else "scores"
    return [scores, f"NCR on {scores}"]


def _ranking_finding(evaluation: Evaluation) -> str:
    curves = np.array(list(evaluation.curves.values()))
    before, after = _shares_right(evaluation)
    improved = sum(nauc(ours) > nauc(plain) for plain, ours in curves)
    text = (
        f"NCR matches {after:.1%} of the persons rightly, where taking the highest score matches "
        f"{before:.1%}. It ranks the true matches better for {improved} of "
        f"{counted(len(curves), 'camera pair')}."
    )
    if printed := published.NAUC.get(evaluation.spec):
        agree = [
            four_decimals(nauc(curve)) == four_decimals(area)
            for pair, both in evaluation.curves.items()
            for curve, area in zip(both, printed[pair], strict=True)
        ]
        text += f" {sum(agree)} of {len(agree)} published values are reproduced to four decimals."
    return text


def _ranking_terms(evaluations: Sequence[Evaluation]) -> list[Block]:
    blocks: list[Block] = [
        "Here every camera sees the same persons. For each person in one camera, those of another "
        "are ranked by score. NCR moves its match to the front, and leaves the rest in order. The "
        "cumulative matching characteristic (CMC) is the share of persons whose true match has a "
        "given rank or better. Its normalised area (nAUC) is the area under that curve by the "
        "trapezoid rule, over the number of persons. Higher is better for both."
    ]
    if any(map(_is_the_authors, evaluations)):
        blocks.append(
            "The paper calls its released scores FT, and the published values are from Tables 1 "
            "and 2 of its supplement. Those tables' other columns need scores that are not public."
        )
    return blocks


def _ranking(evaluation: Evaluation, number: int) -> Section:
    names, printed = _names(evaluation), published.NAUC.get(evaluation.spec)
    areas = {}
    for place, name in enumerate(names):
        areas[name] = [nauc(curves[place]) for curves in evaluation.curves.values()]
        if printed:
            areas[f"{name}, published"] = [printed[pair][place] for pair in evaluation.curves]
    frame = pd.DataFrame({"cameras": list(evaluation.curves), **areas})
    formats = dict.fromkeys(areas, four_decimals)
    table = ReportTable(f"nauc-{number}", frame, "nAUC for each two cameras.", formats)
    return Section(_title(evaluation), [table, *_cmc(evaluation, names, number)])


def _cmc(evaluation: Evaluation, names: list[str], number: int) -> list[Block]:
    shown = list(evaluation.curves.items())[:_MOST_PANELS]
    panels = [
        Panel(
            f"Cameras {pair}",
            Axis("Rank"),
            Axis("Persons matched", unit="%", limits=(0, 100)),
            [
                Line(name, np.arange(len(curve)) + 1, 100 * curve)
                for name, curve in zip(names, curves, strict=True)
            ],
        )
        for pair, curves in shown
    ]
    caption = "CMC curves, from the first camera of each pair to the second."
    if len(shown) < len(evaluation.curves):
        caption += f" The table below has the pairs after these {len(shown)}."
    alt = f"Persons matched against rank, with and without NCR. {_ranking_finding(evaluation)}"
    styles = dict(zip(names, (_WITHOUT, _WITH), strict=True))
    points = [
        (pair, rank, *shares)
        for pair, curves in evaluation.curves.items()
        for rank, shares in enumerate(curves.T, 1)
    ]
    frame = pd.DataFrame(points, columns=["cameras", "rank", *names])
    name, formats = f"cmc-{number}", dict.fromkeys(names, "{:.1%}")
    return [
        Chart(name, panels, styles, caption, alt),
        ReportTable(name, frame, "", formats, "The curves' values"),
    ]


def _accuracy_finding(evaluation: Evaluation) -> str:
    alone, ours = _shares_right(evaluation)
    return (
        f"NCR decides rightly for {ours:.1%} of the persons, and matching each two cameras on "
        f"their own for {alone:.1%}. Each has its best threshold for a match, which is picked with "
        "the truth in hand."
    )


def _accuracy_terms(evaluations: Sequence[Evaluation]) -> list[Block]:
    text = (
        "Here a person may have no match, so a match must beat a threshold k. For each two "
        "cameras, a person whom both see counts as right if matched with themselves, and one whom "
        "only one sees if left unmatched. Accuracy is the share that is right. Independent "
        "assignments match each two cameras on their own."
    )
    if any(map(_is_the_authors, evaluations)):
        text += " The supplement has no values to compare these with."
    return [text]


def _accuracy(evaluation: Evaluation, number: int) -> Section:
    frame, name = evaluation.accuracy, f"accuracy-{number}"
    styles = dict(zip(frame.columns[1:], (_WITH, _WITHOUT), strict=True))
    lines = [Line(series, frame.k, 100 * frame[series]) for series in styles]
    panel = Panel("", Axis("Threshold k"), Axis("Accuracy", unit="%", limits=(0, 100)), lines)
    caption = f"NCR is best at k = {frame.k[frame.NCR.idxmax()]:g}."
    alt = f"Accuracy against the threshold. {_accuracy_finding(evaluation)}"
    formats = {"k": "{:g}"} | dict.fromkeys(styles, "{:.1%}")
    table = ReportTable(name, frame, "", formats, "The curves' values")
    return Section(_title(evaluation), [Chart(name, [panel], styles, caption, alt), table])


def _cost(solves: pd.DataFrame) -> str:
    bound = solves["independent bound"]
    loss = ((bound - solves.objective) / bound.abs()).where(bound != 0, 0).clip(lower=0)
    return (
        f"Matching each two cameras on their own contradicts itself in "
        f"{(solves['broken loops'] > 0).sum()} of {counted(len(solves), 'program')}. NCR gives up "
        f"{loss.mean():.1%} of that total score on average, and {loss.max():.1%} at most."
    )


def _solves(solves: pd.DataFrame) -> Section:
    formats = {"objective": "{:.6f}", "independent bound": "{:.6f}", "gap": "{:.2%}"}
    explanation = (
        "A program is one trial at one threshold. Its objective is the total score of NCR's "
        "matches, less the threshold for each. The independent bound is that total when each two "
        "cameras are matched on their own, and the broken loops are its contradictions."
    )
    table = ReportTable("solves", solves, "", formats, "Every program that was solved")
    return Section("The programs", [explanation, table])
