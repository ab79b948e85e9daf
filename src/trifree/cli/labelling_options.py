"""The options that `select` and `infer` share."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from trifree.cli.options import load_instance

if TYPE_CHECKING:
    from trifree.graph import Graph

ANSWERS = typer.Option(metavar="FILE", help="Filled-in questions, or a folder of them. Repeatable.")
Corrections = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Answers that replace earlier ones. Repeatable."),
]
OnePerCamera = Annotated[
    bool, typer.Option("--one-per-camera", help="Assume that no camera has a person twice.")
]
ErrorRate = Annotated[
    float | None,
    typer.Option(metavar="SHARE", help="Of wrong answers, such as 0.02 or 0. Default: estimated."),
]


@contextmanager
def importing_libraries() -> Iterator[None]:
    """Import the numerical libraries in this block, out of the garbage collector's sight."""
    from trifree.tables.files import paused_collector

    with paused_collector():
        yield
        gc.freeze()  # modules never become garbage


def load_to_label(spec: str) -> "Graph":
    """As `load_instance`, without building the pairs of features."""
    from trifree.labelling.loading import unpaired

    with unpaired():
        return load_instance(spec)
