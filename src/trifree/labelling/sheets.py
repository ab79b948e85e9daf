"""The tables in which people give their answers."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trifree.errors import InputError
from trifree.graph import Graph
from trifree.labelling.answers import NO, PENDING, UNSURE, VOID, YES, Answers
from trifree.labelling.names import VertexFinder
from trifree.labelling.pairs import Mask, among
from trifree.tables import Table, read_table
from trifree.tables.files import suffix

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame
Sources: TypeAlias = Source | Iterable[Source]

_REPLIES = {
    **dict.fromkeys(["yes", "y", "1", "1.0", "true"], YES),
    **dict.fromkeys(["no", "n", "0", "0.0", "false"], NO),
    "unsure": UNSURE,
    "": PENDING,
}
_NO_ROWS: dict[str, NDArray[Any]] = {
    **dict.fromkeys(["pair", "reply", "time", "table", "row"], np.empty(0, np.int64)),
    "annotator": np.empty(0, str),
    "is_correction": np.empty(0, bool),
}
_LEAST_COPY = 20  # answers; a shorter batch of checks may well come twice
_IN_FOLDERS = (
    ".csv",
    ".tsv",
    ".txt",
    ".xlsx",
    ".xlsm",
    ".xls",
    ".ods",
    ".numbers",
    ".parquet",
    ".pq",
    ".tab",
)


class Sheets:
    """The rows of several tables, as one set of answers.

    `annotators` has the names that `answers.annotator` stands for, with "" for no name. `latest`
    is the last table that has any yes or no, with its share of yes.
    """

    def __init__(self, graph: Graph, answers: Sources | None, corrections: Sources | None) -> None:
        later = listed(corrections)
        # The corrections may lie in a subfolder of the answers.
        batches = listed(answers, passed_over={path.resolve() for path in _paths(later)})
        sources, names = [*batches, *later], VertexFinder(graph)
        self.files = _paths(sources)
        self.latest: tuple[str, float] | None = None
        self._sources, tables = [], [_NO_ROWS]
        originals: dict[bytes, str] = {}
        for number, source in enumerate(sources):
            table = read_table(source, names.layout)
            _refuse_labels(table)
            if isinstance(source, pd.DataFrame) and len(sources) > 1:
                table.source = f"table {number + 1}"
            rows = _rows(table, names, is_correction=number >= len(batches))
            said = rows["reply"][(rows["reply"] <= YES) & ~rows["is_correction"]]
            if len(said):
                self.latest = table.source, float(said.mean())
            if len(said) >= _LEAST_COPY and not isinstance(source, pd.DataFrame):
                _refuse_copy(table.source, rows, originals)
            self._sources.append(table.source)
            tables.append(rows | {"table": np.full(len(table), number)})
        self._rows = rows = {name: np.concatenate([t[name] for t in tables]) for name in _NO_ROWS}
        annotators, annotator = np.unique(rows["annotator"], return_inverse=True)
        self.annotators: list[str] = annotators.tolist()
        reply = np.where(_void(pd.DataFrame(rows)), VOID, rows["reply"]).astype(np.int8)
        self.answers = Answers(
            rows["pair"], reply, annotator.astype(np.int32), rows["is_correction"]
        )

    def in_turn(self) -> NDArray[np.intp]:
        """The rows as they were most likely answered: by time, and else by table and row."""
        rows = pd.DataFrame({name: self._rows[name] for name in ("table", "reply")})
        # A table that was sorted with its yeses first would look as if the matches had run out.
        is_sorted = rows[self.answers.decided].groupby("table")["reply"].is_monotonic_decreasing
        turn = np.where(rows["table"].isin(is_sorted.index[is_sorted]), -rows.index, rows.index)
        return np.lexsort((turn, self._rows["table"], self._rows["time"]))

    def origins(self, rows: NDArray[np.integer]) -> list[tuple[str, int]]:
        """The file and the row number of each of these answers."""
        tables, numbers = (self._rows[name][rows].tolist() for name in ("table", "row"))
        return [(self._sources[t], number) for t, number in zip(tables, numbers, strict=True)]


def _rows(table: Table, names: VertexFinder, is_correction: bool) -> dict[str, NDArray[Any]]:
    reply = _replies(table, "same")
    if (reply < 0).any():
        row = np.argmax(reply < 0)
        raise table.error(
            row,
            f"same is {str(table.text('same')[row])[:40]!r}; "
            "write yes or no (or y/n, 1/0, true/false), unsure, or nothing for not yet",
        )
    marked = _replies(table, "correction") == YES if "correction" in table else False
    return {
        "annotator": table.text("annotator") if "annotator" in table else np.full(len(table), ""),
        "time": _times(table) if "time" in table else np.zeros(len(table), np.int64),
        "pair": names.pairs(table),
        "reply": reply,
        "is_correction": np.full(len(table), is_correction) | marked,
        "row": table.rows,
    }


def _refuse_labels(table: Table) -> None:
    """What `infer` concluded would come back as if people had confirmed it."""
    if "source" in table and {*table.coded("source")[1]} & {"answered", "inferred"}:
        raise InputError(
            f"{table.source} holds labels that infer wrote, not answers; leave it out, or "
            "delete its column source to count every row as an answer"
        )


def _refuse_copy(source: str, rows: dict[str, NDArray[Any]], originals: dict[bytes, str]) -> None:
    """A backup would confirm every answer. Where rows have times, copies count once anyway."""
    content = b"".join(rows[name].tobytes() for name in ("pair", "reply", "annotator"))
    if not rows["time"].any() and originals.setdefault(content, source) != source:
        raise InputError(
            f"{source} has the very same answers as {originals[content]}; leave out a backup, or "
            "name who answered each in a column annotator"
        )


def _times(table: Table) -> NDArray[np.int64]:
    """Microseconds since 1970, and 0 for what is no moment to the second, such as a duration."""
    codes, texts = table.coded("time")
    texts = np.where(np.strings.count(texts, ":") >= 2, texts, "")
    moments = pd.to_datetime(texts, format="ISO8601", utc=True, errors="coerce")
    return np.where(moments.isna(), 0, moments.as_unit("us").asi8)[codes]


def _replies(table: Table, column: str) -> NDArray[np.int8]:
    codes, texts = table.coded(column)
    return np.array([_REPLIES.get(text.lower(), -1) for text in texts], np.int8)[codes]


def _void(rows: pd.DataFrame) -> Mask:
    """Copies, rows that a correction replaces, and blanks that were filled in elsewhere."""
    pair, is_blank = rows["pair"].to_numpy(), (rows["reply"] == PENDING).to_numpy()
    void = np.zeros(len(rows), bool)
    timed = rows[rows["time"] != 0]
    void[timed.index] = timed.duplicated(["pair", "reply", "annotator", "time", "is_correction"])

    # Of a pair's corrections the latest counts: by time, and those without one by table.
    corrections = rows[rows["is_correction"] & ~is_blank & ~void]
    turn = corrections.assign(untimed=corrections["time"] == 0)
    turn = turn.groupby(["untimed", "time", "table"]).ngroup()
    void |= among(pair, corrections["pair"].to_numpy()) & ~rows["is_correction"].to_numpy()
    void[turn.index] = turn < turn.groupby(corrections["pair"]).transform("max")

    # A blank for a pair that has a reply is a further look, if its table is still being worked on.
    is_new = is_blank & ~among(pair, pair[~is_blank])
    table = rows["table"].to_numpy()
    return void | (is_blank & ~np.isin(table, table[is_new]))


def _paths(sources: Iterable[Source]) -> list[Path]:
    return [Path(source) for source in sources if not isinstance(source, pd.DataFrame)]


def listed(sources: Sources | None, passed_over: Collection[Path] = ()) -> list[Source]:
    """One source or several, with each folder replaced by the tables below it, in order of name."""
    if isinstance(sources, str | os.PathLike | pd.DataFrame):
        sources = [sources]
    found: list[Source] = []
    seen = set(passed_over)
    for source in sources or ():
        if isinstance(source, pd.DataFrame):
            found.append(source)
            continue
        for path in _tables(Path(source)) if Path(source).is_dir() else [source]:
            if (place := Path(path).resolve()) not in seen:  # a file given twice is no second look
                seen.add(place)
                found.append(path)
    return found


def _tables(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir(), key=_natural):
        if path.name[0] in ".~":  # editors keep their locks and backups under such names
            continue
        if path.is_dir():
            yield from _tables(path)
        elif suffix(path) in _IN_FOLDERS:
            yield path


def _natural(path: Path) -> list[str]:
    """Sorts round2 before round10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", path.name)]
