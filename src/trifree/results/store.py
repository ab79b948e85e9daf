"""A results folder: `results.jsonl`, which only grows, with solutions and logs beside it."""

import codecs
import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from trifree.errors import InputError
from trifree.problems.problem import Solution
from trifree.results.record import FORMAT, Record
from trifree.results.solutions import pack, solution_name

RESULTS = "results.jsonl"
"""The name of the file of records in a results folder."""

_OPENING = b'{"format":'
_DECODER = msgspec.json.Decoder(Record)


class _Version(msgspec.Struct):
    format: int


def read_records(folder: Path | str) -> list[Record]:
    """Each run's latest record, oldest first. Another version of a solver makes another run.

    Args:
        folder: A results folder, or its `results.jsonl`.

    Raises:
        InputError: If `folder` has no results, or a line is damaged or of a newer format.
    """
    path = _results_file(folder)
    latest: dict[str | int, Record] = {}
    for number, line in _lines(path):
        record = _decode(line, path, number)
        latest.pop(record.run_id, None)
        latest[record.run_id or number] = record
    return list(latest.values())


def altered_lines(folder: Path | str) -> list[int]:
    """The numbers, from 1, of the lines in a results `folder` that fail their checksums."""
    lines = ((number, json.loads(line)) for number, line in _lines(_results_file(folder)))
    return [number for number, fields in lines if fields.get("checksum") != _checksum(fields)]


def lines_after_deletions(folder: Path | str) -> list[int]:
    """The numbers of the lines in a results `folder` whose `previous` is no line's checksum."""
    lines = {number: json.loads(line) for number, line in _lines(_results_file(folder))}
    present = {fields.get("checksum") for fields in lines.values()} | {""}
    return [number for number, fields in lines.items() if fields.get("previous", "") not in present]


class Store:
    """Appends to a results folder. A record reaches the disk after the files that it names.

    Get one from `open_store`, which holds the folder's lock.

    Attributes:
        folder: The results folder.
        records: What `read_records` gave when the store was opened.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder / RESULTS
        self.records = read_records(folder) if self._path.exists() else []
        self._solutions: set[str] = set()  # those that are known to be whole on disk
        self._previous = self.records[-1].checksum if self.records else ""
        with self._path.open("a+b") as file:
            file.seek(0)
            content = file.read()
            whole = _without_torn_line(content)
            if len(whole) < len(content):
                file.truncate(len(whole))
            if whole and not whole.endswith(b"\n"):
                file.write(b"\n")

    def add(self, record: Record, solution: Solution | None = None, log: str = "") -> Record:
        """Store a run.

        Args:
            record: The run's record, which is left unchanged.
            solution: Its solution, if it has one.
            log: What the solver printed.

        Returns:
            A copy of the record, with the paths of its files and its checksum.

        Raises:
            OSError: If a file cannot be written.
        """
        record = msgspec.structs.replace(record)
        if solution is not None:
            record.solution = solution_name(solution)
            if record.solution not in self._solutions:
                self._solutions.add(self._keep(record.solution, pack(solution)))
        if log:
            text = log.encode()
            record.log = self._keep(f"logs/{hashlib.sha256(text).hexdigest()[:20]}.log", text)
        # Each line names the one before it, so that a deletion shows.
        fields = json.loads(msgspec.json.encode(record)) | {"previous": self._previous}
        fields["checksum"] = record.checksum = _checksum(fields)
        _write(self._path, "ab", msgspec.json.encode(fields) + b"\n")
        self._previous = record.checksum
        return record

    def _keep(self, name: str, content: bytes) -> str:
        path = self.folder / name
        if not (path.exists() and path.read_bytes() == content):
            path.parent.mkdir(exist_ok=True)
            partial = path.with_suffix(".partial")
            _write(partial, "wb", content)
            partial.replace(path)
        return name


@contextmanager
def open_store(folder: Path, say: Callable[[str], None] = print) -> Iterator[Store]:
    """A context with the folder's `Store`, for this process alone.

    A second runner waits, and then reuses the results.

    Args:
        folder: The results folder, which is made if it is missing.
        say: Gets a message if another runner holds the folder.

    Raises:
        InputError: If `folder` is a file, or its records cannot be read.
    """
    from filelock import FileLock, Timeout

    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and results need a folder")
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".trifree.lock")
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        say(f"Another runner is using {folder}; waiting for it to end.")
        held = lock.acquire()
    with held:
        yield Store(folder)


def _results_file(folder: Path | str) -> Path:
    path = Path(folder) if Path(folder).is_file() else Path(folder) / RESULTS
    if not path.is_file():
        raise InputError(f"{folder}: there is no {RESULTS} here")
    return path


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    lines = _without_torn_line(path.read_bytes()).removeprefix(codecs.BOM_UTF8).split(b"\n")
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def _without_torn_line(content: bytes) -> bytes:
    """Drop a last line that is only the start of a record. A power cut can pad it with zeros."""
    content = content.rstrip(b"\0")
    start = content.rstrip().rfind(b"\n") + 1
    last = content[start:].rstrip()
    try:
        json.loads(last)
    except (ValueError, RecursionError):
        if last.replace(b" ", b"")[: len(_OPENING)] == _OPENING[: len(last)]:
            return content[:start]
    return content


def _decode(line: bytes, path: Path, number: int) -> Record:
    try:
        try:
            record = _DECODER.decode(line)
            if (version := record.format) <= FORMAT:
                return record
        except msgspec.ValidationError:
            if (version := msgspec.json.decode(line, type=_Version).format) <= FORMAT:
                raise
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path}, line {number}: not a trifree record ({error})") from None
    raise InputError(
        f"{path} has format {version}, which is newer than the format {FORMAT} "
        "that this trifree reads; upgrade trifree"
    )


def _checksum(fields: dict[str, object]) -> str:
    text = json.dumps({key: fields[key] for key in fields if key != "checksum"}, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _write(path: Path, mode: str, content: bytes) -> None:
    try:
        with path.open(mode) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise OSError(
            f"cannot write {path}: {error.strerror}. "
            "Finished runs are kept, and the same command goes on from them"
        ) from error
