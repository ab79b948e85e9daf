"""Made-up records, for reports of any shape and size."""

import msgspec
import numpy as np

from trifree.report.document.blocks import ReportTable, flatten
from trifree.report.document.markdown import markdown_page
from trifree.report.frame import results_frame
from trifree.report.part import split_into_parts
from trifree.report.ranking import rankings
from trifree.report.selection import Selection
from trifree.report.write import comparison_report
from trifree.results.gaps import relative_gap
from trifree.results.record import Record

LIMIT = 10.0
AWKWARD = ("=1+1|<script>alert(1)</script>", r"_a_ $x^$ 5% \b {} *c* [d](e) &lt; ```")


def record(solver="a", instance="g", objective=100.0, bound=None, **fields):
    """A run that proved its objective in a second, unless the fields say otherwise."""
    bound = (100.0 if objective is None else objective) if bound is None else bound
    sense = fields.get("sense", "maximize")
    defaults = {
        "problem": "triangle-free",
        "family": instance.partition(":")[0],
        "content_hash": instance,
        "vertices": 30,
        "edges": 300,
        "budget": 45,
        "budget_typed": "15%",
        "label": solver,
        "solver_version": "1",
        "exact": True,
        "guarantee": None,
        "seed": 0,
        "time_limit": LIMIT,
        "memory_limit": 4 * 10**9,
        "tolerance": 1e-4,
        "threads": 1,
        "status": "optimal" if objective == bound else "feasible",
        "selected": None if objective is None else 45,
        "gap": None if objective is None else relative_gap(objective, bound, sense),
        "seconds": 1.0,
        "machine": {"processor": "Test 1000", "cores": 2},
        "command": "trifree run study.toml",
    }
    return Record(
        solver=solver, instance=instance, objective=objective, bound=bound, **defaults | fields
    )


def heuristic(solver, objective, **fields):
    return record(solver, objective=objective, **{"bound": 125.0, "exact": False} | fields)


def parts_of(records, **choice):
    return split_into_parts(Selection(results_frame(records), **choice))


def ranked(records, **choice):
    """The widest ranking of records that make one part."""
    (part,) = parts_of(records, **choice)
    return rankings(part, part.solvers)[0]


class Printed:
    """A report's README as `text`, with its first section as `answer`, and its tables' frames."""

    def __init__(self, records, **choice):
        document = comparison_report(Selection(results_frame(records), **choice))
        self.text = markdown_page(document).replace("\\", "")
        self.answer = self.text.split("\n## ")[1]
        blocks = [block for block, _ in flatten(document.blocks) if isinstance(block, ReportTable)]
        self.blocks = {block.name: block for block in blocks}
        self.tables = {block.name: block.frame for block in blocks}
        assert len(self.tables) == len(blocks)
        assert not {"nan", "nan%", "inf", "None", "&lt;NA&gt;"} & set(self.text.split())


def save(folder, records):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "results.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(records))
    return folder


def study(solvers, cases, seeds):
    """Two thirds of the solvers are backends with a method. Some runs time out or fail."""
    random = np.random.default_rng(0)
    exact = solvers - solvers // 3
    records = []
    for case in range(cases):
        graph, share = case // 3, (3, 15, 50)[case % 3]
        edges = int(200 * 1000 ** np.random.default_rng(graph).random())
        instance = (
            f"{('cameras', 'uniform', 'ward', 'sparse')[graph % 4]}:k=5,persons=30,seed={graph}"
        )
        optimum = edges * share / 137
        for number, seed in np.ndindex(solvers, seeds):
            make = _backend_run if number < exact else _heuristic_run
            fields = make(random, number, edges * random.lognormal(0, 0.5), optimum)
            fields |= {"edges": edges, "budget": edges * share // 100, "budget_typed": f"{share}%"}
            records.append(record(instance=instance, seed=seed, peak_memory=edges * 9000, **fields))
    return records


def _backend(number):
    return ("highs", "cpsat", "cbc")[number] if number < 3 else f"mip{number}"


def _backend_run(random, number, work, optimum):
    backend, method = _backend(number // 2), ("branch-and-cut", "cutting-plane")[number % 2]
    rows = int(work**1.5)
    figures = {"backend": backend, "method": method, "full_rows": rows, "rounds": 1 + number % 2}
    figures |= {"nodes": number, "root_bound": optimum * (1 + 0.01 * (work > 5000))}
    figures["rows"] = int(work) if number % 2 else rows
    fields = {"solver": f"{backend}:method={method}", "figures": figures}
    if figures["rows"] > 3e7:
        failure = {"objective": None, "bound": 1.2 * optimum, "status": "too_large"}
        return fields | failure | {"message": f"the full model has {rows:,} rows"}
    needed = 1e-5 * (1 + number // 2) * work ** (1.1 if number % 2 else 1.4)
    seconds = min(needed, LIMIT)
    trace = [
        (moment, optimum * (1 - 0.2 * left**3), optimum * (1 + 0.1 * left**2))
        for moment in np.linspace(seconds / 10, seconds, 10).tolist()
        for left in [1 - moment / needed]
    ]
    _, objective, bound = trace[-1]
    fields |= {"objective": objective, "bound": bound, "trace": trace, "seconds": seconds}
    if needed > LIMIT:
        fields |= {"status": "time_limit", "message": "stopped at 10 s"}
    return fields | {"build_seconds": seconds * random.uniform(0.1, 0.3)}


def _heuristic_run(random, number, work, optimum):
    return {
        "solver": f"heuristic-{number}",
        "exact": False,
        "guarantee": 0.5 if number % 2 else None,
        "objective": optimum * (1 - 0.4 * random.random() / (1 + number % 5) ** 2),
        "bound": 1.2 * optimum,
        "seconds": 1e-7 * work * (1 + number % 5) ** 2,
    }
