"""`trifree infer`."""

from pathlib import Path
from typing import Annotated

import typer

from trifree.cli.labelling_options import (
    ANSWERS,
    Corrections,
    ErrorRate,
    OnePerCamera,
    importing_libraries,
    load_to_label,
)
from trifree.cli.options import Force, Instance, Plugins


def command(
    instance: Instance,
    answers: Annotated[list[Path], ANSWERS],
    one_per_camera: OnePerCamera = False,
    identities: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write each person's cluster and confidence."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each answered or inferred label.")
    ] = None,
    dataset: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write every crop under Market's names, to train on."),
    ] = None,
    corrections: Corrections = None,
    error_rate: ErrorRate = None,
    force: Force = False,
    plugin: Plugins = None,
) -> None:
    """Work out the identities that follow from people's answers."""
    with importing_libraries():
        from trifree.labelling.api import write_results
        from trifree.labelling.inference import Inference

    inference = Inference(load_to_label(instance), answers, corrections, one_per_camera, error_rate)
    written = write_results(inference, identities, out, dataset, force)
    overruled = [f"Overruled: {line}" for line in inference.overruled_lines()]
    print(*overruled, inference.summary, *written, sep="\n")
