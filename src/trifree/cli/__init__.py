"""The `trifree` command. Each module defines one `command`, and imports its work inside it."""

import importlib
import pkgutil
import sys

import typer

from trifree.errors import InputError


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Benchmark optimization solvers on the budgeted triangle-free subgraph problem.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,  # Rich's help would double the start-up time
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)
    for found in pkgutil.iter_modules(__path__):
        module = importlib.import_module(f"{__name__}.{found.name}")
        if hasattr(module, "command"):
            app.command(found.name.replace("_", "-"))(module.command)
    return app


def main() -> None:
    try:
        build_app()(prog_name="trifree")
    except (InputError, OSError) as error:
        print(f"trifree: {' '.join(str(error).splitlines())}", file=sys.stderr)
        sys.exit(2)
