"""Solutions on disk: one small file for each distinct set of edges, named after its content."""

import hashlib
import io
import zipfile
import zlib
from pathlib import Path

import numpy as np

from trifree.arrays import Edges
from trifree.errors import InvalidSolution
from trifree.results.record import Record


def solution_name(edges: Edges) -> str:
    return f"solutions/{hashlib.sha256(edges.astype('<i8').data).hexdigest()[:20]}.npz"


def pack(edges: Edges) -> bytes:
    """Sorted edge indices as the steps between them, which take about a byte each."""
    steps = np.diff(edges, prepend=0)
    file = io.BytesIO()
    np.savez_compressed(file, steps=steps.astype(np.min_scalar_type(steps.max(initial=0))))
    return file.getvalue()


def load_solution(folder: Path, record: Record) -> Edges | None:
    """The record's edges, if it has any. Raises `InvalidSolution` if they are lost or altered."""
    if record.solution is None:
        return None
    try:
        with np.load(Path(folder) / record.solution) as file:
            edges = np.cumsum(file["steps"], dtype=np.int64)
    except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise InvalidSolution(f"{record.solution} is missing or unreadable") from error
    if solution_name(edges) != record.solution:
        raise InvalidSolution(f"{record.solution} was altered")
    return edges
