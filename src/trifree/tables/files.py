"""Opening the files that people save."""

import gc
import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from trifree import graph
from trifree.errors import InputError
from trifree.files import MissingData

# What Excel and editors save. A longer list would only add wrong guesses.
_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (*range(1250, 1258), 932, 949)),
    *("gb18030", "big5"),
]
_SPARE_LINES = 1000  # for headers and comments


def suffix(path: Path) -> str:
    """The suffix that says what a file holds: `.csv` for `scores.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def open_bytes(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb"))


def read_text(path: Path, encoding: str | None = None) -> tuple[bytes, list[str]]:
    """A text file as UTF-8, with a note if its code page had to be guessed."""
    import chardet

    with reading(path, "text"):
        _check_length(path)
        with open_bytes(path) as file:
            data = file.read()
        name = (
            encoding
            or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)[
                "encoding"
            ]
        )
        text = data.decode(name or "utf-8").removeprefix("\ufeff").encode()
    is_guess = not (encoding or str(name).lower().startswith(("ascii", "utf")))
    return text, [f"{path} was read as {name}; if names look wrong, give encoding="] * is_guess


def _check_length(path: Path) -> None:
    """Refuse more lines than any graph may have edges, without holding them."""
    most_bytes = path.stat().st_size * (1032 if path.suffix.lower() == ".gz" else 1)
    if most_bytes < 4 * graph.MAX_EDGES:  # an edge takes at least four bytes
        return
    lines = 0
    with open_bytes(path) as file:
        while chunk := file.read(1 << 20):
            lines += chunk.count(b"\n")
            check_rows(path, lines - _SPARE_LINES)


def check_rows(path: Path, rows: int) -> None:
    if rows > graph.MAX_EDGES:
        raise InputError(f"{path}: more rows than the limit of {graph.MAX_EDGES:,} edges")


@contextmanager
def paused_collector() -> Iterator[None]:
    """For work that makes millions of objects, which the garbage collector would keep visiting."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@contextmanager
def reading(path: object, kind: str) -> Iterator[None]:
    """Turn a library's failure on a damaged file, whatever its type, into one line."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except FileNotFoundError:
        raise MissingData(f"{path}: no such file") from None
    except PermissionError:
        raise InputError(f"{path}: no permission to read it") from None
    except Exception as error:
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise InputError(f"{path}: truncated, damaged or not {kind} ({cause})") from error
