"""Naming files in records and logs, without giving away the machine's folders or its name."""

import os
import re
import shlex
import socket
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from typing import Any

from trifree.errors import InputError
from trifree.files import MissingData, data_folder, find_data
from trifree.plugins.discovery import FILES, load_file
from trifree.plugins.loading import load_any
from trifree.results.record import Record
from trifree.specs import Spec, parse_spec

_ROOT = r"(?<![\w.~/)\]*<])(?:/|[A-Z]:\\)"
_PATH = re.compile(rf"{_ROOT}(?=[^\n/\\]+[/\\])[^\n]{{0,1000}}")
_PLAIN_FOLDERS = re.compile(r"(?:[\w.@+~-]+[/\\])*(?=[\w.-])")
_QUOTED_FOLDERS = re.compile(r"""(?<=["'])(?:/|[A-Z]:\\)[^"'\n]*[/\\](?=[^"'\n]+["'])""")


def scrub(text: str) -> str:
    """The `text` with no host name, and each absolute path cut down as `portable_spec` does."""
    if not text:
        return text
    text = text.encode(errors="replace").decode()
    for project in _project_folders():
        start = rf"(?<![\w.-]){re.escape(str(project))}"
        text = re.sub(rf"{start}[/\\]", "", text)
        text = re.sub(rf"{start}(?![\w. -])", ".", text)
    text, position = _QUOTED_FOLDERS.sub("", text), 0
    while found := _PATH.search(text, position):
        text = text[: found.start()] + text[found.start() + _folders_length(found[0]) :]
        position = found.start() + 1
    host = socket.gethostname() or "localhost"
    names = "|".join(map(re.escape, (host, host.partition(".")[0])))
    return re.sub(rf"(?<![\w-])({names})(?![\w-])", "HOST", text)


def portable_spec(spec: str) -> str:
    """A `spec` as typed, but for paths that leave the project, of which only the name is kept."""
    name, options = parsed = parse_spec(spec)
    short = Spec(_shortened(name), {key: _shortened(text) for key, text in options.items()})
    return spec if short == parsed else str(short)


def portable_path(file: Path, folder: Path) -> str:
    """How a record names a file, so that it can be found again on another machine.

    Args:
        file: The file to name.
        folder: The results folder.

    Returns:
        A path from `TRIFREE_DATA`, the results folder or the working folder, or else the file's
            name alone.
    """
    file, folder = _absolute(file), folder.resolve()
    if (data := data_folder()) and file.is_relative_to(_absolute(data)):
        return file.relative_to(_absolute(data)).as_posix()
    in_project = any(
        all(p.is_relative_to(root) for p in (file, folder)) for root in _project_folders()[-1:]
    )
    if in_project or file.is_relative_to(folder) or folder.is_relative_to(file.parent):
        return Path(os.path.relpath(file, folder)).as_posix()
    return _shortened(str(file))


def load_instance(folder: Path, record: Record, plugins: Iterable[Path | str] = ()) -> Any:
    """A record's `Graph` or `Program`, loaded again.

    Args:
        folder: The results folder.
        record: The run's record, from `read_records`.
        plugins: The plugin files to run first. Those that the record names are never run, since a
            results folder may come from anyone.

    Raises:
        InputError: If the instance cannot be loaded.
    """
    for plugin in plugins:
        load_file(Path(plugin))
    spec = parse_spec(record.instance)
    if (name := record.instance_file) is not None:
        if not (file := find_data(name, folder, Path())):
            raise MissingData(
                f"{name}: no such file in {folder}, in the working folder or in TRIFREE_DATA"
            )
        spec = spec._replace(name=str(file.absolute()))
    try:
        return load_any(str(spec))
    except InputError as error:
        raise type(error)(f"{error}{plugin_advice(record)}") from None


def plugin_advice(record: Record) -> str:
    """The end of a message, which names the plugin files of a `record` that have not been run."""
    loaded = {file.name for file in FILES}
    needed = sorted({Path(name).name for name in record.plugin_files} - loaded)
    options = " ".join(f"--plugin {shlex.quote(name)}" for name in needed)
    return f"; it was made with plugins, so if you trust their code, add {options}" * bool(needed)


def _project_folders() -> list[Path]:
    """The folders whose insides may be named: TRIFREE_DATA, and the working folder."""
    folders = map(_absolute, filter(None, (data_folder(), Path.cwd())))
    return [folder for folder in folders if folder != folder.parent]


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111 (links stay)


def _shortened(text: str) -> str:
    if not (Path(text).is_absolute() or text.startswith("~/") or ".." in Path(text).parts):
        return text
    path = _absolute(Path(text))
    inside = [path.relative_to(root) for root in _project_folders() if path.is_relative_to(root)]
    return inside[-1].as_posix() if inside else path.name


def _folders_length(text: str) -> int:
    """How much of a text that starts with an absolute path is that path's folders.

    A folder's name may hold blanks, so only the disk can tell it from the words after a path.
    """
    ends = [separator.end() for separator in re.finditer(r"[/\\]", text)]
    real = max(takewhile(lambda end: os.path.isdir(text[:end]), ends), default=ends[0])  # noqa: PTH112
    plain = _PLAIN_FOLDERS.match(text, real)
    end = plain.end() if plain else real
    return end if end > ends[0] else 0
