"""Lets a bare `asv run` work with no terminal."""

import os
from pathlib import Path


def setup() -> None:
    """asv calls this as it starts."""
    from asv.machine import Machine, MachineCollection
    from asv.util import UserError

    name = Machine.get_unique_machine_name()
    try:
        MachineCollection.load(name)
    except UserError:  # asv would ask about the machine
        MachineCollection.save(name, Machine.get_defaults())

    # Benchmarks run in a temporary folder.
    for variable in ("TRIFREE_SUITE", "TRIFREE_DATA"):
        if (path := os.environ.get(variable)) and Path(path).exists():
            os.environ[variable] = str(Path(path).resolve())
