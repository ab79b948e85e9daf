"""The experiments of Das, Chakraborty and Roy-Chowdhury (ECCV 2014), on their scores or others."""

from collections.abc import Sequence
from pathlib import Path

from trifree.experiments.ncr.document import NAMES, compose
from trifree.experiments.ncr.evaluation import evaluate, load_trials
from trifree.experiments.ncr.published import INSTANCES
from trifree.files import Outputs
from trifree.report.document.write import write_document
from trifree.report.folder import check_folder


def reproduce(out: Path, instances: Sequence[str] = (), outputs: Outputs | None = None) -> None:
    """Evaluate NCR on every trial of each instance, by default the paper's, and write a report."""
    check_folder(out, NAMES, outputs)
    trials = {spec: load_trials(spec) for spec in instances or INSTANCES}
    write_document(
        compose([evaluate(spec, graphs) for spec, graphs in trials.items()]), out, outputs
    )
