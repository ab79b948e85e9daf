"""Fills in the API reference from the docstrings, and warns of whatever lacks one.

In a page, the comment `<!-- api: NAME NAME -->` stands for the entries of those functions, classes
or modules. GitHub hides the comment, so the page reads as an overview there.
"""

import ast
import inspect
import pkgutil
import re
import textwrap
from functools import cached_property
from itertools import pairwise

from sphinx.util import logging

import trifree
import trifree.kernels

MARKER = re.compile(r"^<!-- api: (.*?) -->$", re.M | re.S)
# The aliases of trifree.arrays and NumPy, which Python has expanded by the time Sphinx sees them.
ARRAY = re.compile(r"~?(?:numpy\.)?ndarray\[tuple\[[^]]*\], ~?(?:numpy\.)?dtype\[([^]]*)\]\]")
ARRAY_LIKE = re.compile(r"[~\w.]*Buffer \| .*?_NestedSequence\[(?:\w+ \| )+str\]")

logger = logging.getLogger(__name__)
listed: set[str] = set()


def warn(message):
    logger.warning("API reference: %s", message)


def public_names(module):
    """The names that a module defines, each with whether a docstring follows its assignment."""
    body = ast.parse(inspect.getsource(module)).body
    for node, following in pairwise([*body, None]):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name, True
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            yield ast.unparse(target), isinstance(following, ast.Expr)


def fields(kind):
    """The names that a class assigns or annotates in its body, or sets on `self`."""
    tree = ast.parse(textwrap.dedent(inspect.getsource(kind))).body[0]
    assignments = (node for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign))
    for node in (part for assignment in assignments for part in ast.walk(assignment)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
    for node in ast.walk(tree):
        is_set = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if is_set and ast.unparse(node.value) == "self":
            yield node.attr


def describes(docstring, name):
    """Whether a docstring has an entry for a parameter or field, or quotes its name."""
    return re.search(rf"^\s+(\w+, )*\**{name}(, \w+)*:|`{name}`", docstring, re.M)


def check_function(name, function):
    if not (function.__doc__ or "").strip():
        return warn(f"{name} has no docstring")
    for parameter in inspect.signature(function).parameters:
        is_implicit = parameter in ("self", "cls", "typing_context")
        if not is_implicit and not describes(function.__doc__, parameter):
            warn(f"{name} does not document its parameter {parameter}")
    return None


def check_class(name, kind):
    # A dataclass without a docstring is given its signature as one.
    if not kind.__doc__ or kind.__doc__.startswith(f"{kind.__name__}("):
        warn(f"{name} has no docstring")
    ours = [base for base in kind.__mro__ if base.__module__.startswith("trifree.")]
    text = "\n".join(base.__doc__ or "" for base in ours)
    for base in ours:
        for field in sorted(set(fields(base))):
            if not field.startswith("_") and not describes(text, field):
                warn(f"{name} does not document its field {field}")
        for key, member in vars(base).items():
            if key.startswith("_"):
                continue
            if isinstance(member, property | cached_property) and not member.__doc__:
                warn(f"{name}.{key} has no docstring")
            elif inspect.isfunction(function := getattr(member, "__func__", member)):
                check_function(f"{name}.{key}", function)


def entry(name):
    """The lines of reStructuredText that document a name, which is checked on the way."""
    listed.add(name)
    module, _, key = name.rpartition(".")
    is_exported = module == "trifree" and key in trifree.__all__
    thing = getattr(trifree, key) if is_exported else pkgutil.resolve_name(name)
    if inspect.ismodule(thing):
        if not thing.__doc__:
            warn(f"{name} has no docstring")
        lines = [f".. automodule:: {name}", ""]
        for member, has_docstring in public_names(thing):
            if not member.startswith("_"):
                if not has_docstring:
                    warn(f"{name}.{member} has no docstring")
                lines += entry(f"{name}.{member}")
        return lines
    lines = [f".. currentmodule:: {module}", ""]
    if inspect.isclass(thing):
        check_class(name, thing)
        directive = "autoexception" if issubclass(thing, Exception) else "autoclass"
        lines += [f".. {directive}:: {key}", "   :members:"]
        if issubclass(thing, tuple):  # whose fields' own docstrings only give their numbers
            lines += [f"   :exclude-members: {', '.join(thing._fields)}"]
        elif not issubclass(thing, Exception):  # members of private bases have no other entry
            public = [base.__name__ for base in thing.__mro__[1:] if base.__name__ in dir(trifree)]
            lines += [f"   :inherited-members: {', '.join([*public, 'object'])}"]
    elif inspect.isfunction(function := inspect.unwrap(thing)):
        check_function(name, function)
        lines += [f".. autofunction:: {key}"]
    else:
        lines += [f".. autodata:: {key}", "   :no-value:"]
    return [*lines, ""]


def expand_markers(app, page, source):
    def expand(marker):
        lines = [line for name in marker[1].split() for line in entry(name)]
        return "\n".join(["```{eval-rst}", *lines, "```"])

    source[0] = MARKER.sub(expand, source[0])


def shorten_types(app, what, name, thing, options, signature, returned):
    return tuple(
        text and ARRAY_LIKE.sub("ArrayLike", ARRAY.sub(r"NDArray[\1]", text))
        for text in (signature, returned)
    )


def join_returns(app, what, name, thing, options, lines):
    """Napoleon would take a hanging indent under `Returns:` for a list of definitions."""
    if "Returns:" in lines:
        for place in range(lines.index("Returns:") + 1, len(lines)):
            if not lines[place]:
                break
            lines[place] = f"    {lines[place].lstrip()}"


def check_complete(app, env):
    kernels = pkgutil.iter_modules(trifree.kernels.__path__, "trifree.kernels.")
    for name in (*(f"trifree.{name}" for name in trifree.__all__), *(one.name for one in kernels)):
        if name not in listed:
            warn(f"{name} is missing from docs/api.md")


def setup(app):
    app.connect("source-read", expand_markers)
    app.connect("autodoc-process-signature", shorten_types)
    app.connect("autodoc-process-docstring", join_returns, priority=100)
    app.connect("env-check-consistency", check_complete)
