"""`trifree select`."""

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
    budget: Annotated[
        str, typer.Option(metavar="B", help="Questions in this batch (100), or a share (2%).")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The questions, as CSV or xlsx.")],
    answers: Annotated[list[Path] | None, ANSWERS] = None,
    one_per_camera: OnePerCamera = False,
    split: Annotated[int, typer.Option(metavar="N", help="Deal the batch to N files.")] = 1,
    audit: Annotated[
        int, typer.Option(metavar="N", help="Spend at least N questions on checking answers.")
    ] = 0,
    recheck: Annotated[
        bool, typer.Option("--recheck", help="Spend the whole batch on checking answers.")
    ] = False,
    corrections: Corrections = None,
    error_rate: ErrorRate = None,
    force: Force = False,
    plugin: Plugins = None,
) -> None:
    """Choose the next pairs for a person to label."""
    with importing_libraries():
        from trifree.labelling.batch import Batch
        from trifree.labelling.inference import Inference

    inference = Inference(load_to_label(instance), answers, corrections, one_per_camera, error_rate)
    batch = Batch(inference, budget, audit, recheck)
    print(batch.summary(batch.write(out, split, force)))
