"""The `trifree` command. Each module defines one `command`, and imports its work inside it."""

import gc
import importlib
import sys

import typer

from trifree.errors import InputError

_COMMANDS = (
    *("solve", "run", "report", "compare", "verify", "list", "check-solver", "export"),
    *("features", "label", "select", "infer", "reproduce", "compile"),
)


def build_app(chosen: str | None = None) -> typer.Typer:
    """All commands. With `chosen`, the others lack their options, which are slow to set up."""
    app = typer.Typer(
        help="Benchmark optimization solvers on the budgeted triangle-free subgraph problem.",
        add_completion=False,
        rich_markup_mode=None,  # Rich's help would double the start-up time
        pretty_exceptions_enable=False,
    )
    for name in _COMMANDS:
        module = importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
        command = module.command if chosen in (None, name) else lambda: None
        app.command(name, help=module.command.__doc__)(command)
    return app


def main() -> None:
    try:
        words = sys.argv[1:] or ["--help"]
        chosen = next((word for word in words if not word.startswith("-")), "")
        sys.exit(build_app(chosen)(words, prog_name="trifree", standalone_mode=False))
    except typer.Abort:
        sys.exit(130)
    except typer.TyperException as error:
        cause = error.format_message()
    except (InputError, OSError) as error:
        cause = str(error)
    except MemoryError as error:
        cause = f"the input is too large for this machine's memory. {error}"
    finally:
        gc.freeze()  # Python would otherwise search all the libraries for garbage as it exits
    print(f"trifree: {' '.join(cause.splitlines())}", file=sys.stderr)
    sys.exit(2)
