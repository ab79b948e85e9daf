"""Naming files in records and logs, without giving away the machine's folders or its name."""

import os
import re
import socket
from pathlib import Path

from trifree.graph import Graph
from trifree.plugins.discovery import load_file
from trifree.plugins.loading import load_quietly
from trifree.results.record import Record
from trifree.specs import parse_spec
from trifree.tables.files import MissingData

_FOLDERS = re.compile(r"""(?<![\w.~/)\]*<])(?:/|[A-Z]:\\)(?:[\w.@+~-]+[/\\])+(?=[\w.-])""")


def scrub(text: str) -> str:
    """The text with each absolute path cut down to its last name, and no host name."""
    text = text.encode(errors="replace").decode()
    for folder, short in ((Path.cwd(), ""), (Path.home(), f"~{os.sep}")):
        if folder != folder.parent:
            start = rf"(?<![\w.-]){re.escape(str(folder))}"
            text = re.sub(rf"{start}[/\\]", short.replace("\\", r"\\"), text)
            text = re.sub(rf"{start}(?![\w.-])", short[:1] or ".", text)
    host = socket.gethostname() or "localhost"
    names = "|".join(map(re.escape, (host, host.partition(".")[0])))
    return re.sub(rf"(?<![\w-])({names})(?![\w-])", "HOST", _FOLDERS.sub("", text))


def portable_spec(spec: str) -> str:
    """A spec as typed, unless it holds an absolute path."""
    name, options = parsed = parse_spec(spec)
    if not any(Path(text).is_absolute() for text in (name, *options.values())):
        return spec
    options = {key: _shortened(text) for key, text in options.items()}
    return str(parsed._replace(name=_shortened(name), options=options))


def portable_path(file: Path, folder: Path) -> str:
    """A path from TRIFREE_DATA, the results folder, the working folder or the home folder."""
    file, folder = Path(os.path.abspath(file)), folder.resolve()  # noqa: PTH100 (links stay)
    data = os.environ.get("TRIFREE_DATA")
    if data and file.is_relative_to(root := Path(data).absolute()):
        return file.relative_to(root).as_posix()
    # A path from a results folder elsewhere would spell out these two.
    for root, start in ((Path.cwd(), Path()), (Path.home(), Path("~"))):
        if file.is_relative_to(root) and not folder.is_relative_to(root):
            return (start / file.relative_to(root)).as_posix()
    return Path(os.path.relpath(file, folder)).as_posix()


def find_file(name: str, folder: Path) -> Path:
    """The file that `portable_path` named."""
    for root in (folder, Path(), Path(os.environ.get("TRIFREE_DATA", ""))):
        if (file := root / Path(name).expanduser()).is_file():
            return file
    raise MissingData(f"{name}: no such file in {folder}, in the working folder or in TRIFREE_DATA")


def load_instance(folder: Path, record: Record) -> Graph:
    """A record's graph, loaded again. This runs the plugin files that made or read it."""
    for name in record.plugin_files:
        load_file(find_file(name, folder))
    spec = parse_spec(record.instance)
    if record.instance_file is not None:
        spec = spec._replace(name=str(find_file(record.instance_file, folder).absolute()))
    return load_quietly(str(spec))


def _shortened(text: str) -> str:
    path = Path(text)
    if not path.is_absolute():
        return text
    return path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else path.name
