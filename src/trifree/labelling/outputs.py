"""Which files may be written. Answers cost people's time, so any doubt keeps the old file."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from trifree.errors import InputError
from trifree.labelling.answers import YES, Answers
from trifree.labelling.inference import Inference, pair_table
from trifree.labelling.knowledge import Knowledge
from trifree.labelling.pairs import among, ends
from trifree.labelling.sheets import read_sheet
from trifree.tables import Layout, read_table
from trifree.tables.files import suffix


def dealt_paths(out: Path, people: int) -> list[Path]:
    """`questions-1.csv`, `questions-2.csv` and so on, or just `out` for one person."""
    if people == 1:
        return [out]
    cut = out.name.lower().rfind(suffix(out))
    names = (f"{out.name[:cut]}-{number + 1}{out.name[cut:]}" for number in range(people))
    return [out.with_name(name) for name in names]


def check_output(
    path: Path, inference: Inference, spare: Callable[[Path, Inference], bool]
) -> None:
    """Refuse a path unless it is free, or `spare` finds that nothing in it would be lost."""
    if not path.is_file() or path.stat().st_size == 0:
        return
    if any(not isinstance(s, pd.DataFrame) and path.samefile(s) for s in inference.sources):
        raise InputError(f"{path} is one of the answers files; write to another")
    try:
        if spare(path, inference):
            return
    except InputError:
        pass  # it is not a table of ours
    raise InputError(
        f"{path} holds answers or other data that would be lost; write to another file"
    )


def blank_questions(path: Path, inference: Inference) -> bool:
    table = read_table(path, Layout(["same"]))
    return len(table) == 0 and _only(table.header, [*_pair_columns(inference), "same"])


def identities(path: Path, inference: Inference) -> bool:
    table = read_table(path, Layout(["person", "cluster"]))
    return _only(table.header, list(inference.identities))


def repeated_labels(path: Path, inference: Inference) -> bool:
    """Whether it is an unedited table of labels, all of whose answers we were given again."""
    table, labels = read_sheet(path, inference.names)
    columns = [*_pair_columns(inference), "same", "source"]
    if "source" not in table or not _only(table.header, columns) or not labels.decided.all():
        return False
    codes, texts = table.coded("source")
    answered = (texts != "inferred")[codes]
    old, given = (
        Answers.of(labels.pair[answered], labels.reply[answered]),
        inference.knowledge.answers,
    )
    cluster = Knowledge(inference.graph, old).cluster
    a, b = ends(labels.pair)
    return bool(((cluster[a] == cluster[b]) == (labels.reply == YES)).all()) and all(
        among(old.saying(reply), given.saying(reply)).all() for reply in np.unique(old.reply)
    )


def _pair_columns(inference: Inference) -> list[str]:
    return list(pair_table(inference.graph, np.empty(0, np.int64)))


def _only(header: Sequence[str], ours: Sequence[str]) -> bool:
    return set(header) <= set(ours)
