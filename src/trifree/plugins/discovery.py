"""Finding plugins: the built-in ones, and those in files that the user names."""

import hashlib
import importlib
import importlib.util
import pkgutil
import sys
from functools import cache
from pathlib import Path

from trifree.errors import InputError
from trifree.plugins.registry import REGISTRY, Kind, NameClash, Plugin
from trifree.specs import unknown

BROKEN: dict[str, str] = {}  # each source that failed to load, with its reason


def plugins(*kinds: Kind) -> dict[str, Plugin]:
    _load_built_in()
    return {name: plugin for (kind, name), plugin in sorted(REGISTRY.items()) if kind in kinds}


def find(name: str, *kinds: Kind) -> Plugin:
    known = plugins(*kinds)
    if name not in known:
        broken = "".join(f"; {source} failed to load: {why}" for source, why in BROKEN.items())
        raise InputError(f"{unknown(kinds[0], name, known)}{broken}")
    return known[name]


def load_file(path: Path) -> None:
    """Run a plugin file, once. It may import the modules beside it."""
    if not path.is_file():
        raise InputError(f"{path}: no such plugin file")
    path = path.resolve()
    name = f"{path.stem}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
    if name in sys.modules:
        return
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise InputError(f"{path.name}: a plugin file ends in .py")
    sys.path.append(str(path.parent))
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)


@cache
def _load_built_in() -> None:
    """Import each top-level module. Subpackages hold the heavy code, which loads on demand."""
    for package in ("trifree.solvers", "trifree.instances"):
        for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
            if not module.ispkg:
                try:
                    importlib.import_module(f"{package}.{module.name}")
                except NameClash:
                    raise
                except Exception as error:
                    BROKEN[f"{package}.{module.name}"] = f"{type(error).__name__}: {error}"
