"""From an instance's spec to its graph."""

import os
import sys
import warnings
from pathlib import Path
from typing import Any

from trifree.errors import InputError
from trifree.graph import Graph
from trifree.plugins.discovery import find, plugins
from trifree.plugins.registry import Plugin
from trifree.specs import Spec, bind_options, parse_spec, unknown
from trifree.tables.files import MissingData

# The classes that `load` takes as they are, and the reader that each goes to.
_OBJECTS = {("pandas", "DataFrame"): "table", ("networkx", "Graph"): "graphml"}


class ReaderNote(UserWarning):
    """What a reader dropped or assumed."""


def load(source: Any, **options: object) -> Graph:
    """The graph that a spec, a path, a NetworkX graph or a pandas table holds.

    Options are those of a spec. Whatever the reader dropped or assumed is in `graph.notes`, and is
    also a warning.
    """
    graph = load_quietly(source, **options)
    for note in () if graph is source else graph.notes:
        warnings.warn(note, ReaderNote, stacklevel=2)
    return graph


def load_quietly(source: Any, **options: object) -> Graph:
    """The same, for a caller that shows `graph.notes` itself."""
    texts = {key: str(value) for key, value in options.items() if value is not None}
    if isinstance(source, Graph):
        if texts:
            raise InputError(f"a loaded graph takes no options, such as {next(iter(texts))}=")
        return source
    if not isinstance(source, str | os.PathLike):
        return _from_object(source, texts)
    typed = os.fspath(source)
    name, in_spec = _split(source)
    spec, instances = Spec(name, in_spec | texts), plugins("instance")
    if name in instances and isinstance(source, str):
        graph, family = _call(instances[name], dict(spec.options)), name
    else:
        path = locate(name)
        graph, family = _read(path, dict(spec.options)), Path(path.name.removesuffix(".gz")).stem
    graph.spec, graph.family = str(spec) if texts else typed, family
    return graph


def locate(name: str) -> Path:
    """The file of that name, here or else in `TRIFREE_DATA`."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (pathlib's fails on Excel's ~$ files)
    for candidate in (path, Path(os.environ.get("TRIFREE_DATA", ".")) / path):
        if candidate.is_file():
            return candidate
    if name and path.is_dir():
        raise InputError(f"{name} is a folder; `trifree features` turns images into a feature file")
    instance, colon, options = name.partition(":")
    if colon and instance in plugins("instance"):
        raise InputError(f"{name}: options are written key=value, not {options!r}")
    if path.suffix or len(path.parts) > 1:
        raise MissingData(f"{name}: no such file")
    raise unknown("instance", name, plugins("instance"))


def spec_file(spec: str) -> Path | None:
    """The file that a spec reads, or None for a named instance."""
    name = _split(spec).name
    return None if name in plugins("instance") else locate(name)


def trial_count(spec: str) -> int:
    """The highest `trial=` that a spec takes, and 1 if it has no trials."""
    return load_quietly(spec).trials


def _split(source: str | os.PathLike[str]) -> Spec:
    """A file's own name may look like a spec with options."""
    text = os.fspath(source)
    return Spec(text, {}) if os.path.isfile(text) else parse_spec(text)  # noqa: PTH113


def _from_object(source: Any, options: dict[str, str]) -> Graph:
    for (module, kind), reader in _OBJECTS.items():
        # An object of a library that nobody has imported cannot exist.
        if module in sys.modules and isinstance(source, getattr(sys.modules[module], kind)):
            graph = _call(find(reader, "reader"), options, source)
            graph.spec = graph.family = module
            return graph
    raise InputError(
        f"cannot load a {type(source).__name__}: "
        "give a spec, a path, a NetworkX graph or a pandas table"
    )


def _read(path: Path, options: dict[str, str]) -> Graph:
    name = options.pop("format", "").lower()
    readers = plugins("reader")
    if name in readers:
        return _call(readers[name], options, path)
    # The longest suffix wins, and then an outside reader wins over a built-in one.
    ending = f".{name}" if name else path.name.lower()
    fitting = [
        (len(suffix), not reader.built_in, reader.name)
        for reader in readers.values()
        for suffix in map(str.lower, reader.suffixes)
        if ending.endswith((suffix, f"{suffix}.gz"))
    ]
    if fitting:
        return _call(readers[max(fitting)[-1]], options, path)
    if name:
        raise unknown("format", name, readers)
    raise InputError(f"{path}: say its format with format=, one of {', '.join(readers)}")


def _call(plugin: Plugin, options: dict[str, str], *source: Any) -> Graph:
    arguments = bind_options(plugin.name, plugin.function, options, ["format"] if source else [])
    graph = plugin.function(*source, **arguments)
    if not isinstance(graph, Graph):
        raise InputError(
            f"the {plugin.kind} {plugin.name!r} returned a {type(graph).__name__}, not a Graph"
        )
    return graph
