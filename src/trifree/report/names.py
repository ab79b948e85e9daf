"""One name for each thing that a report counts as the same, and never one name for two things."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cache

from trifree.results.record import Record, canonical_problem
from trifree.specs import Spec, parse_spec


def case_names(records: Sequence[Record]) -> list[str]:
    """A case is a problem on a graph with a budget, however the three were typed."""

    def name(record: Record) -> str:
        budget = "" if record.budget is None else f" @ {record.budget_typed or record.budget}"
        options = canonical_problem(record.problem).partition(":")[2]
        return f"{record.instance}{budget}{f' ({options})' if options else ''}"

    return _names(
        records,
        lambda record: record.case,
        name,
        [lambda record: canonical_problem(record.problem), lambda record: record.content_hash[:8]],
    )


def series_names(records: Sequence[Record]) -> list[str]:
    """A series is one version of a solver with one set of options, under one label."""
    return _names(
        records,
        lambda record: (
            _canonical(record.solver),
            record.solver_version,
            record.label if record.label != record.solver else "",
        ),
        lambda record: record.label or record.solver,
        [lambda record: _canonical(record.solver), lambda record: record.solver_version],
    )


@cache
def _canonical(spec: str) -> str:
    name, options = parse_spec(spec)
    return str(Spec(name, dict(sorted(options.items()))))


def _names(
    records: Sequence[Record],
    identity: Callable[[Record], Hashable],
    name: Callable[[Record], str],
    details: Sequence[Callable[[Record], str]],
) -> list[str]:
    """The name of the first record with the same identity, and the details that tell it apart."""
    identities = list(map(identity, records))
    first = dict(zip(reversed(identities), reversed(records), strict=True))
    names = {key: name(record) for key, record in first.items()}
    for detail in details:
        variants = Counter(text for text, _ in {(names[key], detail(first[key])) for key in first})
        for key, text in names.items():
            if variants[text] > 1:
                names[key] = f"{text} [{detail(first[key])}]"
    return [names[key] for key in identities]
