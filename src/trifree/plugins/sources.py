"""The local source files that a plugin imports, found by reading them.

Imports inside functions count too, which is why the modules that are loaded would not do.
"""

import ast
import importlib.machinery
import importlib.util
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


def local_sources(modules: Iterable[str], packages: Iterable[str] = ()) -> dict[str, Path]:
    """The files of these modules and of all that they import, by module name.

    Of installed code, only `packages` is followed.
    """
    followed = {name.partition(".")[0] for name in packages}
    sources: dict[str, Path] = {}
    seen: set[str] = set()
    pending = list(modules)
    while pending:
        name = pending.pop()
        top = name.partition(".")[0]
        if name in seen or not top or not (top in followed or _is_local(top)):
            continue
        seen.add(name)
        pending.append(name.rpartition(".")[0])
        if file := _locate(name)[0]:
            sources[name] = file
            package = name if file.stem == "__init__" else name.rpartition(".")[0]
            pending += _imports(file, package, stamp(file))
    return sources


def stamp(file: Path) -> tuple[int, int] | None:
    """Changes when the file does."""
    with suppress(OSError):
        status = file.stat()
        return status.st_mtime_ns, status.st_size
    return None


def _is_local(top: str) -> bool:
    file, folders = _locate(top)
    places = [file] if file else folders
    return not all(map(_is_installed, places))


def _is_installed(place: Path) -> bool:
    """A cluster's modules, for one, put other environments' libraries on `PYTHONPATH`."""
    in_library = not {"site-packages", "dist-packages"}.isdisjoint(place.parts)
    return in_library or place.is_relative_to(_STANDARD_LIBRARY)


def _locate(name: str) -> tuple[Path | None, list[Path]]:
    """A module's file and a package's folders, without importing anything."""
    parent, _, last = name.rpartition(".")
    if name in sys.modules or not parent:
        try:
            spec = importlib.util.find_spec(name)
        except ValueError:
            spec = None
        if spec is None:
            return None, []
        file = Path(spec.origin) if spec.origin and spec.has_location else None
        return file, [Path(folder) for folder in spec.submodule_search_locations or ()]
    for folder in _locate(parent)[1]:
        if (file := folder / last / "__init__.py").is_file():
            return file, [folder / last]
        for suffix in importlib.machinery.all_suffixes():
            if (file := folder / f"{last}{suffix}").is_file():
                return file, []
        if (folder / last).is_dir():
            return None, [folder / last]
    return None, []


@cache
def _imports(file: Path, package: str, _stamp: object) -> list[str]:
    try:
        names = list(_imported_names(file.read_bytes()))
    except (SyntaxError, ValueError, OSError):  # compiled, or broken: a run will say so
        return []
    absolute = []
    for name in names:
        with suppress(ImportError):
            absolute.append(importlib.util.resolve_name(name, package))
    return absolute


def _imported_names(source: bytes) -> Iterator[str]:
    imports_by_call = b"import_module" in source or b"__import__" in source
    pending: list[ast.AST] = [ast.parse(source)]
    while pending:
        match node := pending.pop():
            case ast.expr() if not imports_by_call:
                pass  # most of a tree is expressions, which are slow to walk
            case ast.If(test=ast.Name(id="TYPE_CHECKING")):
                pending += node.orelse
            case ast.Import(names=names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module=module, names=names, level=level):
                start = "." * level + (f"{module}." if module else "")
                yield from (start + alias.name for alias in names)
            case ast.Call(
                func=ast.Attribute(attr="import_module")
                | ast.Name(id="import_module" | "__import__"),
                args=[ast.Constant(value=str(name)), *_],
            ):
                yield name
            case _:
                pending += ast.iter_child_nodes(node)
