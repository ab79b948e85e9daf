"""The best known solutions of the built-in suites. They ship as an ordinary results folder."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import msgspec

from trifree.results.gaps import refutes
from trifree.results.record import Case, Record
from trifree.results.solutions import load_solution
from trifree.results.store import Store, read_records

BEST_KNOWN = Path(__file__).parent / "best_known"


@cache
def best_known() -> dict[Case, Record]:
    return best_per_case(read_records(BEST_KNOWN))


def best_per_case(records: Iterable[Record]) -> dict[Case, Record]:
    """For each case, the record of the heaviest solution, with the lowest bound on a tie."""
    solved = [record for record in records if record.objective is not None]
    solved.sort(key=lambda record: (record.objective, -record.bound))
    return {record.case: record for record in solved}


def refuted(
    records: Sequence[Record], others: Iterable[Record] = ()
) -> list[tuple[Record, Record]]:
    """Each record whose bound lies below a checked solution, with the record of that solution."""
    best = best_per_case([*best_known().values(), *others, *records])
    pairs = ((record, best[record.case]) for record in records if record.case in best)
    return [
        (record, rival) for record, rival in pairs if refutes(rival.objective or 0, record.bound)
    ]


def beaten_best(record: Record) -> float | None:
    """The best known objective, if this record has a better one."""
    known = best_known().get(record.case)
    if known is None or known.objective is None or record.objective is None:
        return None
    return known.objective if refutes(record.objective, known.objective) else None


def collect_best(sources: Sequence[Path], target: Path) -> None:
    """Write a new folder with each case's best run in the sources, without its log and trace."""
    found = [(record, folder) for folder in sources for record in read_records(folder)]
    home = {id(record): folder for record, folder in found}
    target.mkdir(parents=True)
    store = Store(target)
    best = best_per_case(record for record, _ in found).values()
    for record in sorted(best, key=lambda one: (one.problem, one.instance, one.budget or 0)):
        brief = msgspec.structs.replace(record, log=None, trace=[], machine={}, command="")
        store.add(brief, load_solution(home[id(record)], record))
