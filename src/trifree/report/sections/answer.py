"""Which solver to use, and how sure that is."""

import pandas as pd

from trifree.report.comparison import Comparison
from trifree.report.document import Block, Bullets
from trifree.report.ranking import best_first
from trifree.report.statistics import SHIFT, fewest_cases
from trifree.report.words import duration, listed, percent
from trifree.units import counted


def answer(part: Comparison) -> list[Block]:
    if part.runs.optimality_gap.isna().all():
        findings = ["No run gave a solution that counts, so no solver can be recommended."]
    else:
        findings = [*_fastest(part), *_best_solutions(part), *_best_heuristic(part)]
    return [Bullets([*findings, *_shortfalls(part)])]


def _fastest(part: Comparison) -> list[str]:
    if part.exact.empty:
        return []
    if not part.exact.solved.any():
        return ["Fastest to a proof: no exact solver proved an optimum."]
    table = part.exact[part.exact.solved > 0]
    name = table.time.idxmin()
    text = (
        f"Fastest to a proof: {name}{_only(part.exact, 'exact solver')}. It solved "
        f"{table.solved[name]:,} of {counted(table.runs[name], 'run')}, in "
        f"{duration(table.time[name])} (geometric mean, shifted by {duration(SHIFT)})."
    )
    if len(rest := table.time.drop(name)):
        text += f" Next is {rest.idxmin()}, with {duration(rest.min())}."
    if table.share.iloc[0] > table.share[name] + 1e-12:
        most = table.index[0]
        text += f" But {most} solved more: {table.solved[most]:,} of {table.runs[most]:,}."
    return [text + _certainty(part, part.time_tests, name, part.exact.index)]


def _best_solutions(part: Comparison) -> list[str]:
    if part.exact.empty:
        return []  # the best heuristic says it all
    table = best_first(pd.concat([part.exact, part.heuristics]), by_proof=False)
    level = table[table.gap <= table.gap.iloc[0] + part.tolerance]
    text = (
        f"Best solutions{f' at the limit of {part.horizon:g} s' * part.limited}: "
        f"{listed(level.index)}, with a mean optimality gap of {percent(table.gap.iloc[0])}"
        f"{', to within the tolerance' * (len(level) > 1)}."
    )
    return [text + _certainty(part, part.gap_tests, table.index[0], table.index[len(level) :])]


def _best_heuristic(part: Comparison) -> list[str]:
    table = part.heuristics
    if table.empty:
        return []
    name, best = table.index[0], table.iloc[0]
    if part.runs.optimality_gap[~part.runs.exact].isna().all():
        return ["Best heuristic: none gave a solution that counts."]
    text = (
        f"Best heuristic: {name}{_only(table, 'heuristic')}, with a mean optimality gap of "
        f"{percent(best.gap)} in {duration(best.time)}."
    )
    if open_cases := int((~part.cases.optimum_proven).sum()):
        text += (
            f" No optimum is proven on {counted(open_cases, 'case')}, so the true gap may be less."
        )
    return [text + _certainty(part, part.gap_tests, name, table.index)]


def _only(table: pd.DataFrame, kind: str) -> str:
    return f" (the only {kind})" * (len(table) == 1)


def _certainty(part: Comparison, tests: pd.DataFrame, leader: str, rivals: pd.Index) -> str:
    """What the paired tests say of the leader against each rival."""
    others = [name for name in rivals if name != leader]
    if not others:
        return ""
    if len(part.cases) < (needed := fewest_cases(len(tests))):
        return (
            f" Any difference may be only noise: the paired tests need at least {needed} cases to "
            "rule that out."
        )
    own = tests[(tests["first"] == leader) | (tests.second == leader)]
    better = dict(
        zip(own.second.where(own.second != leader, own["first"]), own.better, strict=True)
    )
    sentences = {
        " The difference from {} may be only noise.": [n for n in others if better.get(n) == ""],
        " On the cases that both ran, {} did better.": [n for n in others if better.get(n) == n],
        " No case was shared with {}.": [name for name in others if name not in better],
    }
    text = "".join(sentence.format(listed(names)) for sentence, names in sentences.items() if names)
    if beaten := [name for name in others if better.get(name) == leader]:
        rest = listed(beaten) if len(beaten) < 3 else f"each of the other {len(beaten)}"
        text += f" The lead of {leader} over {rest} is more than noise."
    return text


def _shortfalls(part: Comparison) -> list[str]:
    totals = part.scores[["timed_out", "failed", "missing"]].sum()
    kinds = {"timed_out": "stopped at the time limit", "failed": "failed", "missing": "missing"}
    found = [f"{totals[kind]:,} {words}" for kind, words in kinds.items() if totals[kind]]
    if not found:
        return []
    text = (
        f"Unfinished runs: {listed(found)}, of {len(part.runs):,}. Each counts against its solver, "
        'and has its reason under "Every instance".'
    )
    if totals.missing:
        text += " Where solvers ran on different families, read the ranking by family."
    return [text]
