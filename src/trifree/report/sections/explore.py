"""The sections that follow the page's filters, worked out for each choice of instances."""

from collections.abc import Sequence

import numpy as np

from trifree.report import figures
from trifree.report.document.blocks import Block, Explorer, ExplorerPart, Scope, Section, View
from trifree.report.part import Part
from trifree.report.ranking import Ranking, rankings
from trifree.report.sections.cases import case_tables
from trifree.report.sections.effects import effects
from trifree.report.sections.rankings import approximation, left_out, ranking_tables, search, seeds
from trifree.units import counted

_MOST_FAMILIES = 20  # a folder of files has a family for each


def explorer(parts: Sequence[Part]) -> Explorer:
    """Return the views of every part, and the ones among them that are printed."""
    built = [_part(part) for part in parts]
    if len(parts) == 1:
        return Explorer([built[0][0]], built[0][1])
    return Explorer([one for one, _ in built], [Section(one.title, shown) for one, shown in built])


def _part(part: Part) -> tuple[ExplorerPart, list[Block]]:
    scopes = []
    views: dict[tuple[int, ...], list[View]] = {}  # a family may be all of the real cases
    for key, (title, cases) in _choices(part).items():
        if cases not in views:
            views[cases] = [_view(one, cases) for one in rankings(part, part.solvers, cases)]
        title = f"{title} ({counted(len(cases), 'case')})"
        nothing = [View("", [], ["No solver can take these cases."])]
        names = list(part.cases.index[list(cases)])
        scopes.append(Scope(key, title, names, views[cases] or nothing))

    found = rankings(part, part.solvers)
    ranked = [] if part.selection.in_given_order else [s for one in found for s in one.solvers]
    order = list(dict.fromkeys([*ranked, *part.solvers]))
    hint = "On the page, click a case to see every solver on it, and a heading to sort a table."
    tables = case_tables(part, order)
    blocks: list[Block] = [Section("Cases", [hint, *tables.values()])]
    charts = figures.case_charts(part, found[0].leading() if found else [])
    details = tables["cases"].name, tables["runs"].name

    # The README has no menu of shared cases, so it prints the other rankings too.
    printed = list(scopes[0].views[0].blocks)
    for number, ranking in enumerate(found[1:], start=2):
        title = f"Ranking of {scopes[0].views[number - 1].title}"
        printed.insert(number - 1, Section(title, ranking_tables(ranking, f"-shared-{number}")))
    return ExplorerPart(part.title, order, scopes, blocks, details, charts), printed + blocks


def _choices(part: Part) -> dict[str, tuple[str, tuple[int, ...]]]:
    """Each choice of instances, by its key in the page's address, with its title and its cases."""
    cases = part.cases
    masks = {"all": ("All instances", np.ones(len(cases), bool))}
    if cases.source.nunique() > 1:
        masks |= {
            s: (f"{s.capitalize()} instances", cases.source == s) for s in ("real", "generated")
        }
    sizes = cases.family.value_counts()
    sizes = sizes if len(sizes) <= _MOST_FAMILIES else sizes[sizes > 1][:_MOST_FAMILIES]
    for family in cases.family.unique():
        if family in sizes and sizes[family] < len(cases):
            masks[f"family-{family}"] = f"Family {family}", cases.family == family
    return {key: (title, tuple(np.flatnonzero(x).tolist())) for key, (title, x) in masks.items()}


def _view(ranking: Ranking, cases: Sequence[int]) -> View:
    tables = [*left_out(ranking, cases), *ranking_tables(ranking)]
    ratios = figures.ratio_chart(ranking, "approximation-ratio")
    sections: dict[str, Sequence[Block]] = {
        "Ranking": [*tables, *figures.profile_chart(ranking)],
        "Head to head": effects(ranking),
        "Approximation": [*ratios, *approximation(ranking)],
        "Progress": [*figures.convergence_chart(ranking), *search(ranking), *seeds(ranking)],
    }
    title = f"{counted(len(ranking.solvers), 'solver')} on {counted(len(ranking.cases), 'case')}"
    return View(title, ranking.solvers, [Section(*item) for item in sections.items() if item[1]])
