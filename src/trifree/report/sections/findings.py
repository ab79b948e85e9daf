"""The few comparisons that the answer makes, each in a few sentences."""

import math
from collections.abc import Iterable, Sequence

import pandas as pd

from trifree.report.differences import TIME_TIE, Difference, speed_up
from trifree.report.part import Part
from trifree.report.ranking import Ranking, rankings
from trifree.report.sections.effects import option_pairs
from trifree.report.sections.rankings import below
from trifree.report.sections.sentences import scope, solutions, solved, speeds
from trifree.report.solvers import DEFAULT_METHOD, METHODS, Kind, Origin
from trifree.report.statistics import INSTANT, shifted_logs
from trifree.report.words import listed, out_of, percent, ratio_text, share_text
from trifree.units import counted

_MOST_BACKENDS = 4
_MEANINGS = {
    "cutting-plane": "Cutting-plane adds only the violated ones, and is",
    "lazy": "Adding them during one search, as lazy rows, is",
}


def findings(part: Part) -> dict[str, str]:
    """Return a heading and a text for each question that the part's solvers can answer."""
    are_all_others = len(_of(part, "other")) == len(part.solvers)
    return {
        **_backends(part),
        **_methods(part),
        **_published(part),
        **_best_of(part, "ours", "Our own solvers"),
        **_best_of(part, "other", "The solvers" if are_all_others else "Other solvers"),
    }


def _of(part: Part, origin: Origin | None, kind: Kind | None = None) -> list[str]:
    solvers = part.solvers.values()
    return [s.name for s in solvers if origin in (None, s.origin) and kind in (None, s.kind)]


def _widest(part: Part, solvers: Iterable[str], among: Sequence[str] = ()) -> Ranking | None:
    """The ranking with most of these solvers, and with at least one of those `among` them."""
    found = rankings(part, dict.fromkeys(solvers))
    return next((one for one in found if not among or set(among) & set(one.solvers)), None)


def _backends(part: Part) -> dict[str, str]:
    backends = _of(part, "backend", "exact")
    # As many backends as share any cases, and then on as many cases as may be.
    options = [(_best_settings(one), one) for one in rankings(part, backends)]
    if not options:
        return {}
    best, ranking = max(options, key=lambda option: (len(option[0]), len(option[1].cases)))
    heading = " against ".join(
        dict.fromkeys(part.solvers[s].title for s in backends if part.solvers[s].title in best)
    )
    (title, leader), *others = list(best.items())[:_MOST_BACKENDS]
    if not ranking.count("solved", leader):
        closest = solutions(ranking, leader, others[0][1] if others else None)
        return {heading: f"No run ended in a proof. {closest}{scope(ranking)}"}
    text = f"{title if others else leader} {solved(ranking, leader)}."
    if others:
        clauses = speeds([ranking.speed_up(leader, s) for _, s in others], [t for t, _ in others])
        each = "With each at its fastest setting, " * (len(best) < len(ranking.solvers))
        text = f"{each}{text} It is {listed(clauses)}."
    first, shares = ranking.solvers[0], ranking.means["solved"]
    if shares[first] > shares[leader] + 1e-9:
        count = out_of(ranking.count("solved", first), ranking.count("runs", first))
        text += f" But {first} solved more: {count}."
    for source, alone in ranking.by_source().items():
        times = {key: alone.means["time"][s] for key, s in _best_settings(alone).items()}
        if times[title] > TIME_TIE * min(times.values()):
            text += f" On the {source} cases alone, {next(iter(times))} has the lowest time."
    return {heading: text + scope(ranking)}


def _best_settings(ranking: Ranking) -> dict[str, str]:
    """Each backend's fastest solver, the fastest first. Any other would flatter its rivals."""
    best: dict[str, str] = {}
    for name in ranking.by_time():
        best.setdefault(ranking.part.solvers[name].title, name)
    return best


def _methods(part: Part) -> dict[str, str]:
    """For each backend, the pair with the fewest other options, on the cases that both ran."""
    found: dict[tuple[str, str], tuple[Difference, str]] = {}
    backends = rankings(part, _of(part, "backend", "exact"))
    for ranking in sorted(backends, key=lambda one: -len(one.cases)):
        pairs = [pair for pair in option_pairs(ranking) if pair.option == "method"]
        for name, rival, _ in sorted(pairs, key=lambda x: len(part.solvers[x.solver].options)):
            solver, cases = part.solvers[name], len(ranking.cases)
            is_plain = part.solvers[rival].method == DEFAULT_METHOD
            has_proofs = ranking.count("solved", name) or ranking.count("solved", rival)
            if is_plain and has_proofs and (solver.method, solver.title) not in found:
                where = f" on {counted(cases, 'case')}" * (cases < len(part.cases))
                found[solver.method, solver.title] = ranking.speed_up(name, rival), where
    clauses: dict[str, list[str]] = {}
    words = speeds([difference for difference, _ in found.values()])
    for ((method, title), (_, where)), speed in zip(found.items(), words, strict=True):
        clauses.setdefault(method, []).append(f"{speed} with {title}{where}")
    if not (methods := [method for method in _MEANINGS if method in clauses]):
        return {}
    heading = " against ".join(["Branch-and-cut", *(METHODS[method][0] for method in methods)])
    sentences = [f"{_MEANINGS[method]} {listed(clauses[method])}." for method in methods]
    return {heading: " ".join(["Branch-and-cut starts with all constraints.", *sentences])}


def _published(part: Part) -> dict[str, str]:
    line, sentences = part.guarantee, []
    rated = part.tried[part.tried.ratio.notna()]
    for name in _of(part, "published"):
        if (runs := rated[rated.name == name]).empty:
            continue
        text = "has no guarantee"
        if (promised := runs.guarantee.min()) > 0:
            text = f"guarantees {share_text(promised)} of the optimum"
        if line and (fallen := below(runs, line)):
            text += f", and falls below {share_text(line)} on {counted(fallen, 'case')}"
        worst = [f"{_worst_ratio(own)} on {source}" for source, own in runs.groupby("source")]
        sentences.append(f"{name} {text}. Its worst share is {listed(worst[::-1])} cases.")
    if not (ranking := _widest(part, _of(part, "published"))):
        return {}
    if len(ranking.solvers) > 1 or not sentences:
        # Generated cases include those built to defeat these two, which say little of their means.
        real = ranking.by_source().get("real")
        best = (real or ranking).solvers[0]
        text = solutions(real or ranking, best, _next(ranking, best))
        where = f"On {counted(len(real.cases), 'real case')}, " if real else ""
        sentences.append(where + text + scope(ranking) * (not real))
    heading = "The published algorithms" + (f" against {share_text(line)}" if line else "")
    return {heading: " ".join(sentences)}


def _worst_ratio(runs: pd.DataFrame) -> str:
    run = runs.loc[runs.ratio.idxmin()]
    return "at least " * (not run.optimum_proven) + ratio_text(run.ratio, 2)


def _next(ranking: Ranking, solver: str) -> str | None:
    """The best of the others."""
    return next((name for name in ranking.solvers if name != solver), None)


def _best_of(part: Part, origin: Origin, heading: str) -> dict[str, str]:
    """The best exact solver, heuristic and bound of one origin, each against its best rival."""
    sentences = [_exact(part, origin), _heuristic(part, origin)]
    if ranking := _widest(part, _of(part, origin, "bound")):
        name = ranking.solvers[0]
        if not math.isnan(gap := ranking.means["bound_gap"][name]):
            distance = f"{percent(gap)} from the best solutions on average"
            sentences.append(f"{name} proves bounds {distance}.{scope(ranking)}")
    return {heading: text} if (text := " ".join(filter(None, sentences))) else {}


def _exact(part: Part, origin: Origin) -> str:
    own, backends = _of(part, origin, "exact"), _of(part, "backend", "exact")
    # Without an exact rival, a solver is held against the heuristics, by its solutions.
    rivals = backends or _of(part, None, "exact")
    rivals = rivals if len({*own, *rivals}) > 1 else _of(part, None, "heuristic")
    if not own or not (ranking := _widest(part, [*own, *rivals], among=own)):
        return ""
    name = next(solver for solver in ranking.solvers if solver in own)
    rival = _next(ranking, name)
    if not ranking.count("solved", name):
        return f"{name} proved no optimum. {solutions(ranking, name, rival)}{scope(ranking)}"
    text = f"{name} {solved(ranking, name)}."
    if stock := [solver for solver in ranking.solvers if solver in backends]:
        (speed,) = speeds([_against_the_fastest(ranking, name, stock)])
        text += (
            " Against the fastest stock solver on each case, without that one's model building, "
            f"it is {speed}."
        )
    elif rival and part.solvers[rival].kind == "heuristic":
        return f"{text} {solutions(ranking, name, rival)}{scope(ranking)}"
    elif rival:
        text += f" It is {speeds([ranking.speed_up(name, rival)], [rival])[0]}."
    return text + scope(ranking)


def _against_the_fastest(ranking: Ranking, solver: str, rivals: list[str]) -> Difference:
    runs = ranking.runs[ranking.runs.name.isin(rivals)]
    solving = (runs.time - runs.build_seconds * runs.solved).clip(lower=INSTANT)
    logs = pd.Series(shifted_logs(solving), runs.index).groupby([runs.column, runs.row]).mean()
    fastest = logs.groupby("column").min().loc[ranking.cases].to_numpy()
    return speed_up(ranking.scores("log_time", [solver])[0], fastest)


def _heuristic(part: Part, origin: Origin) -> str:
    own = _of(part, origin, "heuristic")
    if not own or not (ranking := _widest(part, _of(part, None, "heuristic"), among=own)):
        return ""
    name = next(solver for solver in ranking.solvers if solver in own)
    outsider = next((solver for solver in ranking.solvers if solver not in own), None)
    return solutions(ranking, name, outsider or _next(ranking, name)) + scope(ranking)
