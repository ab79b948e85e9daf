"""Solutions on disk: one small file for each distinct one, named after its content."""

import hashlib
import io
import zipfile
import zlib
from pathlib import Path

import numpy as np

from trifree.errors import InvalidSolution
from trifree.problems.problem import Solution
from trifree.results.record import Record


def solution_name(solution: Solution) -> str:
    """The path of the file that holds a `solution`, within a results folder."""
    if solution.dtype.kind == "f":
        content = b"values" + solution.astype("<f8").tobytes()
    else:
        content = solution.astype("<i8").tobytes()
    return f"solutions/{hashlib.sha256(content).hexdigest()[:20]}.npz"


def pack(solution: Solution) -> bytes:
    """The file's content for a `solution`. Indices are kept as steps, of about a byte each."""
    file = io.BytesIO()
    if solution.dtype.kind == "f":
        np.savez_compressed(file, values=solution)
    else:
        steps = np.diff(solution, prepend=0)
        np.savez_compressed(file, steps=steps.astype(np.min_scalar_type(steps.max(initial=0))))
    return file.getvalue()


def load_solution(folder: Path, record: Record) -> Solution | None:
    """A run's edges or vertices by index, or its program's values. None if it has no solution.

    Args:
        folder: The results folder.
        record: The run's record, from `read_records`.

    Raises:
        InvalidSolution: If the solution's file is lost or altered.
    """
    if record.solution is None:
        return None
    try:
        with np.load(Path(folder) / record.solution) as file:
            is_values = "values" in file
            solution = file["values"] if is_values else np.cumsum(file["steps"], dtype=np.int64)
    except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise InvalidSolution(f"{record.solution} is missing or unreadable") from error
    if solution_name(solution) != record.solution:
        raise InvalidSolution(f"{record.solution} was altered")
    return solution
