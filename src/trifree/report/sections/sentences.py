"""Differences between solvers, in words."""

import math
from collections.abc import Sequence

from trifree.report.differences import Difference, Verdict, verdicts
from trifree.report.ranking import Ranking
from trifree.report.words import duration, out_of, percent
from trifree.units import counted

_FEWEST_CASES = 6  # at which a clean sweep has p < 0.05


def speeds(differences: Sequence[Difference], rivals: Sequence[str] = ()) -> list[str]:
    """Return words such as "3.1 times as fast as CBC (2.2 to 4.5)" for one finding's speed-ups."""
    names = rivals or [""] * len(differences)
    return list(map(_speed, differences, verdicts(differences), names))


def _speed(difference: Difference, verdict: Verdict, rival: str) -> str:
    size, low, high, _, (least, most) = difference
    if verdict == "tie":
        return f"tied with {rival}" if rival else "tied"
    than = f" as {rival}" * bool(rival)
    if verdict != "clear" and least <= size <= most:
        return f"about as fast{than}{_bracket(difference, low, high, verdict)}"
    word = "fast" if size >= 1 else "slow"
    size, low, high = (size, low, high) if size >= 1 else (1 / size, 1 / high, 1 / low)
    return f"{_rounded(size)} times as {word}{than}{_bracket(difference, low, high, verdict)}"


def _bracket(difference: Difference, low: float, high: float, verdict: Verdict) -> str:
    notes = [] if math.isnan(low) else [f"{_rounded(low)} to {_rounded(high)}"]
    if verdict == "not settled":
        # Too few cases for any test to settle it, and yet they leave little doubt.
        cases, (wins, _, losses) = len(difference.leads), difference.tally
        is_sweep = 2 < cases < _FEWEST_CASES and cases in (wins, losses)
        notes.append(f"all {cases} cases agree" if is_sweep else verdict)
    return f" ({'; '.join(notes)})" if notes else ""


def _rounded(value: float) -> str:
    if abs(value) >= 9.95 or not round(value, 4):
        return f"{round(value):,}"
    digits = 3 if 1 <= value < 1.15 else 2  # or a small speed-up would read as none
    return f"{round(value, 4):#.{digits}g}".replace("-", "−")


def solved(ranking: Ranking, solver: str) -> str:
    """Return words such as "solved 9 of 12 runs, in 2 s (geometric mean)"."""
    runs = counted(ranking.count("runs", solver), "run")
    time = duration(ranking.means["time"][solver])
    return f"solved {ranking.count('solved', solver):,} of {runs}, in {time} (geometric mean)"


def scope(ranking: Ranking) -> str:
    """Return a sentence with a space before it, if the ranking lacks some of the part's cases."""
    used, cases = len(ranking.cases), len(ranking.part.cases)
    return f" This is on {out_of(used, cases)} cases." * (used < cases)


def solutions(ranking: Ranking, solver: str, rival: str | None) -> str:
    """Return sentences on a solver's mean gap against its rival's, and on runs that have none."""
    sentences = []
    if not math.isnan(gap := ranking.means["scored_gap"][solver]):
        lead = _lead(ranking, solver, rival) if rival else ""
        is_proven = ranking.part.cases.optimum_proven.iloc[ranking.cases].all()
        size = "at most " * (not is_proven) + percent(gap)
        sentences.append(f"{solver} has a mean optimality gap of {size}{lead}.")
    for name in filter(None, (solver, rival)):
        if count := ranking.count("no_solution", name):
            sentences.append(f"{name} has no solution in {counted(count, 'run')}.")
    return " ".join(sentences)


def _lead(ranking: Ranking, solver: str, rival: str) -> str:
    saving = ranking.gap_saving(solver, rival)
    if not len(saving.leads):
        return ""
    where = " where both have a solution" * (len(saving.leads) < len(ranking.cases))
    (verdict,) = verdicts([saving])
    if verdict == "tie":
        return f", tied with {rival}{where}"
    size, low, high = (100 * x for x in saving[:3])
    word = "better" if size >= 0 else "worse"
    bracket = _bracket(saving, *((low, high) if size >= 0 else (-high, -low)), verdict)
    return f", {_rounded(abs(size))} points{bracket} {word} than {rival}{where}"
