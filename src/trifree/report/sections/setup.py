"""The commands, limits, seeds, versions and machines."""

import pandas as pd

import trifree
from trifree.report.conditions import conditions
from trifree.report.document.blocks import Block, Code, ReportTable
from trifree.report.words import listed


def setup(runs: pd.DataFrame) -> list[Block]:
    """Return what it takes to make these runs again."""
    table = conditions(runs)
    commands = [command for command in runs.command.unique() if command]
    groups = runs.groupby([table[name] for name in table], sort=False)
    limits = groups.agg(jobs=("jobs", _numbers), seeds=("seed", _numbers), runs=("seed", "size"))
    solvers = runs.drop_duplicates("series")[["name", "solver", "solver_version"]]
    machines = {
        f"Machine {number}": {key: str(value) for key, value in runs.machine[index].items()}
        for index, number in table.machine.drop_duplicates().items()
    }
    blocks: list[Block] = [
        Code("\n".join(commands)) if commands else "The records name no command.",
        ReportTable(
            "setup-limits",
            limits.reset_index().rename(columns=str.capitalize),
            "What every solver was given. Seeds are listed, not counted. Jobs are runs at once.",
        ),
        ReportTable(
            "setup-solvers",
            solvers.set_axis(["Solver", "Spec", "Version"], axis=1),
            "What each name in this report stands for.",
        ),
    ]
    if any(machines.values()):
        properties = pd.DataFrame(machines).reset_index(names="Property")
        blocks.append(ReportTable("setup-machines", properties, "Where the runs were made."))
    return [*blocks, f"Written by trifree {trifree.__version__}."]


def _numbers(values: pd.Series) -> str:
    ordered = sorted(values.unique())
    if len(ordered) > 3 and ordered[-1] - ordered[0] == len(ordered) - 1:
        return f"{ordered[0]} to {ordered[-1]}"
    return listed(map(str, ordered), most=len(ordered))
