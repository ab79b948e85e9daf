"""The comparison report."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
import pandas as pd

from trifree.errors import InputError
from trifree.files import Outputs
from trifree.report.document.blocks import Block, Bullets, Document, Section
from trifree.report.document.write import write_document
from trifree.report.folder import check_folder
from trifree.report.frame import results_frame
from trifree.report.part import split_into_parts
from trifree.report.sections.answer import answer
from trifree.report.sections.cautions import cautions
from trifree.report.sections.effects import threads
from trifree.report.sections.explore import explorer
from trifree.report.sections.setup import setup
from trifree.report.sections.terms import TERMS
from trifree.report.selection import Selection
from trifree.results.plan import runs_left
from trifree.results.store import read_records

Folder = str | os.PathLike[str]


def write_report(
    results: Folder | Sequence[Folder] | pd.DataFrame,
    out: Folder | None = None,
    *,
    solvers: str | Sequence[str] = (),
    instances: str | Sequence[str] = (),
    groups: str | Sequence[str] = (),
    rename: Mapping[str, str] | None = None,
    baseline: str | None = None,
    all_versions: bool = False,
    force: bool = False,
    outputs: Outputs | None = None,
) -> Path:
    """Write the report that `trifree report` writes.

    Runs that are left out still lend their solutions and bounds to the gaps of the others.

    Args:
        results: A folder that `trifree run` wrote, several such folders with the newest last, or
            some rows of the table from `read_results`.
        out: The folder to write into. The default is the first results folder, so a report from a
            table needs one.
        solvers: Show only these solvers, in this order. Each is a label, a spec or a name in the
            report. A plugin's name, such as "highs", stands for all of its settings.
        instances: Show only the instances that match one of these patterns, such as `"ward*"`.
        groups: Show only the cases of these groups of the suite.
        rename: New names for solvers, by their old ones.
        baseline: A solver to compare every other one with, in the table `baseline`.
        all_versions: Also rank the older versions of each solver.
        force: Replace files in `out` that no earlier report wrote, or that were edited since.
        outputs: For trifree's own commands, in place of `force`: the files that they must keep.

    Returns:
        The path of `index.html`.

    Raises:
        InputError: If there are no runs, a name matches none, or a user's file is in the way.
    """
    folders: list[Path] = []
    if isinstance(results, pd.DataFrame):
        runs = results.reset_index(drop=True)
        if out is None:
            raise InputError("a report from a table needs a folder as `out`")
        if absent := [column for column in results_frame([]) if column not in runs]:
            raise InputError(f"the table lacks these columns of read_results: {', '.join(absent)}")
    else:
        folders = [
            Path(x) for x in ([results] if isinstance(results, str | os.PathLike) else results)
        ]
        # A folder that is named twice, or a copy of one, brings no new runs.
        records = {msgspec.json.encode(r): r for folder in folders for r in read_records(folder)}
        runs = results_frame(list(records.values()))
    if runs.empty:
        raise InputError(
            f"{', '.join(map(str, folders)) or 'the table'}: there are no runs to report"
        )
    out = Path(out or (folders[0] if folders[0].is_dir() else folders[0].parent))
    outputs = outputs or Outputs(folders, force)
    check_folder(out, outputs=outputs)
    only = _many(solvers), _many(instances), _many(groups)
    selection = Selection(runs, *only, rename, baseline, all_versions)
    left = sum(map(runs_left, set(map(Path.resolve, folders))))
    return write_document(comparison_report(selection, left), out, outputs)


def _many(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def comparison_report(selection: Selection, left: int = 0) -> Document:
    """Return the report on the selected runs. `left` counts the runs that are not made yet."""
    parts = split_into_parts(selection)
    first, *others = parts
    opening: list[Block] = [Bullets(cautions(selection, parts, left), warning=True), *answer(first)]
    opening += [Section(part.title, answer(part)) for part in others]
    sections: list[Block] = [Section("The answer", opening), explorer(parts)]
    if by_threads := threads(parts):
        sections.append(Section("Threads", by_threads))
    sections += [Section("Terms", [TERMS]), Section("How to repeat it", setup(selection.runs))]
    return Document("Solver comparison", sections)
