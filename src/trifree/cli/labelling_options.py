"""The options that `select` and `infer` share."""

from pathlib import Path
from typing import Annotated

import typer

ANSWERS = typer.Option(metavar="FILE", help="Filled-in questions, or a folder of them. Repeatable.")
Corrections = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Answers that replace earlier ones. Repeatable."),
]
OnePerCamera = Annotated[
    bool, typer.Option("--one-per-camera", help="Assume that no camera has a person twice.")
]
