"""`trifree label`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from trifree.cli.labelling_options import Corrections, ErrorRate, OnePerCamera, importing_libraries
from trifree.cli.options import Instance, Plugins


def command(
    instance: Instance,
    answers: Annotated[
        Path,
        typer.Option(metavar="DIR", help="The folder of answers. Those that it holds count too."),
    ],
    one_per_camera: OnePerCamera = False,
    error_rate: ErrorRate = None,
    corrections: Corrections = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. Give one to share the page.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=65535, help="Default: any free one.")
    ] = None,
    plugin: Plugins = None,
) -> None:
    """Serve a page on which people answer the questions."""
    # Idle BLAS threads would spin on the core that serves the page. 4 is the least patience.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    with importing_libraries():
        from trifree.annotation.fitting import Job
        from trifree.annotation.server import serve
        from trifree.console import tell
        from trifree.labelling.loading import load_unpaired

    graph = load_unpaired(instance)
    for note in graph.notes:
        tell(f"note: {note}")
    serve(Job(graph, answers, tuple(corrections or ()), one_per_camera, error_rate), host, port)
