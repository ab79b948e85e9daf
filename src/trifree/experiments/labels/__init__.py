"""The experiments of Roy et al. (CVPR 2018), with true identities giving the answers."""

from collections.abc import Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

from trifree.experiments.labels.cases import own_case, paper_cases
from trifree.experiments.labels.document import NAMES, document
from trifree.experiments.labels.measuring import measure
from trifree.experiments.labels.methods import strategies
from trifree.files import Outputs
from trifree.report.document.write import write_document
from trifree.report.folder import check_folder


def reproduce(
    out: Path,
    instances: Sequence[str] = (),
    solvers: Sequence[str] = (),
    outputs: Outputs | None = None,
) -> Path:
    """Write the report, on the paper's data or else on `instances`. `solvers` add strategies."""
    check_folder(out, NAMES, outputs)
    own = [own_case(spec) for spec in dict.fromkeys(instances)]
    cases, absent = (own, []) if own else paper_cases()
    with threadpool_limits(1):  # the matrices are small, and more threads only wait on each other
        findings = measure(cases, strategies(solvers), solvers)
    return write_document(document(cases, absent, findings), out, outputs)
