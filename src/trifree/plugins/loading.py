"""From an instance's spec to its graph."""

import os
from pathlib import Path

from trifree.errors import InputError
from trifree.graph import Graph
from trifree.plugins.discovery import find, plugins
from trifree.specs import bind_options, parse_spec, unknown


def load(source: str | os.PathLike[str] | Graph) -> Graph:
    """The graph that a spec or a path names."""
    if isinstance(source, Graph):
        return source
    spec = os.fspath(source)
    name, options = parse_spec(spec)
    instances = plugins("instance")
    if name in instances:
        function = instances[name].function
        graph, family = function(**bind_options(name, function, options)), name
    else:
        path = locate(name)
        graph, family = _read(path, options), path.stem
    graph.spec, graph.family = spec, family
    return graph


def locate(name: str) -> Path:
    """The file of that name, here or else in `TRIFREE_DATA`."""
    path = Path(name).expanduser()
    for candidate in (path, Path(os.environ.get("TRIFREE_DATA", ".")) / path):
        if candidate.is_file():
            return candidate
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"{name}: no such file")
    raise unknown("instance", name, plugins("instance"))


def _read(path: Path, options: dict[str, str]) -> Graph:
    readers = plugins("reader")
    by_suffix = {suffix: name for name, reader in readers.items() for suffix in reader.suffixes}
    name = options.pop("format", by_suffix.get(path.suffix.lower()))
    if name is None:
        raise InputError(f"{path}: say its format with format=, one of {', '.join(readers)}")
    function = find(name, "reader").function
    return function(path, **bind_options(name, function, options, also=["format"]))
