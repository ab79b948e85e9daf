"""Opening and replacing files."""

import gzip
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from trifree.errors import InputError


def suffix(path: Path) -> str:
    """The suffix that says what a file holds: `.csv` for `scores.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def open_bytes(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb"))


def read_text(path: Path, encoding: str | None = None) -> tuple[bytes, list[str]]:
    """A text file as UTF-8, with a note if its encoding was a guess."""
    from charset_normalizer import from_bytes

    with reading(path, "text"), open_bytes(path) as file:
        data = file.read()
    match = from_bytes(data, cp_isolation=[encoding] if encoding else None).best()
    if match is None:
        raise InputError(f"{path}: not {encoding or 'readable'} text")
    return match.output(), []


@contextmanager
def reading(path: object, kind: str) -> Iterator[None]:
    """Turn a library's failure on a damaged file, whatever its type, into one line."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except PermissionError:
        raise InputError(f"{path}: no permission to read it") from None
    except Exception as error:
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise InputError(f"{path}: truncated, damaged or not {kind} ({cause})") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only once it is whole."""
    target = Path(os.path.realpath(path))
    if path.is_dir():
        raise InputError(f"{path} is a folder")
    if path.exists() and not path.is_file():  # a pipe or a device
        yield path
        return
    if not target.parent.is_dir():
        raise InputError(f"{path}: no such folder as {path.parent}")
    draft = target.with_name(f".{uuid.uuid4().hex[:8]}-{path.name}")
    try:
        if target.exists():
            draft.touch(mode=target.stat().st_mode & 0o777)
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
