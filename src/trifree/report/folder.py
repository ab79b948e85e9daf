"""Writing into a folder without touching the user's files.

A manifest lists each file that a report wrote, with its hash. It serves as their receipt under the
rule of `files.Outputs`, and travels with the folder.
"""

import hashlib
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

import msgspec

from trifree.errors import InputError
from trifree.files import Outputs, replacing

MANIFEST = ".trifree-report.json"
PAGE, README = "index.html", "README.md"
# How the names of the comparison report's tables and figures begin.
COMPARISON_NAMES = (
    *("answer", "ranking", "performance-profile", "baseline", "options"),
    *("search", "seeds", "approximation", "convergence", "threads", "times", "gaps"),
    *("cases", "failures", "runs", "setup"),
)
_SUFFIXES = {"figures": (".svg", ".pdf"), "tables": (".csv", ".tex")}


class _Manifest(msgspec.Struct):
    format: int
    files: list[tuple[str, str]]  # path and SHA-256


def check_report_folder(folder: Path | str, outputs: Outputs | None = None) -> None:
    """Raise InputError if the comparison report could not be written there, whatever its runs."""
    check_folder(folder, COMPARISON_NAMES, outputs)


def check_folder(
    folder: Path | str, names: Iterable[str] = (), outputs: Outputs | None = None
) -> None:
    """Raise InputError if a report could not be written there.

    `names` are the beginnings of the names of its tables and figures.
    """
    folder, names = Path(folder), tuple(names)
    assets = [path for path in _assets(folder) if Path(path).name.startswith(names)]
    _refuse_foreign(folder, [PAGE, README, *assets], _read_manifest(folder), outputs)


def replace_files(folder: Path, files: Mapping[str, bytes], outputs: Outputs | None = None) -> None:
    """Write the files, and remove those of an earlier report that this one does not have."""
    old = _read_manifest(folder)
    _refuse_foreign(folder, files, old, outputs)
    new = {_entry(path, content) for path, content in files.items()}
    _write_manifest(folder, old | new)  # so that an interrupted report still knows its files
    for path, content in files.items():
        _write(folder / path, content)
    for path in _assets(folder):
        if path not in files and _is_ours(folder, path, old):
            (folder / path).unlink()
    _write_manifest(folder, new)


def _assets(folder: Path) -> list[str]:
    return [
        path.relative_to(folder).as_posix()
        for kind, suffixes in _SUFFIXES.items()
        for suffix in suffixes
        for path in folder.glob(f"{kind}/*{suffix}")
    ]


def _refuse_foreign(
    folder: Path, paths: Iterable[str], written: set[tuple[str, str]], outputs: Outputs | None
) -> None:
    for place in (folder, *(folder / kind for kind in _SUFFIXES)):
        if place.exists() and not place.is_dir():
            raise InputError(f"{place} is not a folder; move it, or choose another --out")
    for path in paths:
        if (folder / path).is_dir():
            raise InputError(f"{folder / path} is a folder; move it, or choose another --out")
        is_spare = partial(_is_ours, folder, path, written)
        (outputs or Outputs()).protect(folder / path, "report", is_spare)


def _is_ours(folder: Path, path: str, written: set[tuple[str, str]]) -> bool:
    return (folder / path).is_file() and _entry(path, (folder / path).read_bytes()) in written


def _entry(path: str, content: bytes) -> tuple[str, str]:
    # Git may change the ends of lines in a published report.
    return path, hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _read_manifest(folder: Path) -> set[tuple[str, str]]:
    if not (path := folder / MANIFEST).exists():
        return set()
    try:
        return set(msgspec.json.decode(path.read_bytes(), type=_Manifest).files)
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is damaged ({error}); choose another --out") from None


def _write_manifest(folder: Path, entries: set[tuple[str, str]]) -> None:
    _write(folder / MANIFEST, msgspec.json.encode(_Manifest(1, sorted(entries))) + b"\n")


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(content)
