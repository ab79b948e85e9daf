"""Wall time and peak memory of each command and public function, each in a new process.

`python -m bench.figures.commands [first] [small] [large] [papers]`. Only `papers` needs data.
"""

import contextlib
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import trifree

from .measure import python_cost, show, trifree_cost

SIZES = {  # an instance, one for a full model, one for NCR, and a number of images
    "small": ("ward", "ward:persons=20", "ward:persons=20", 40),
    "large": ("cameras:k=5,persons=900,seed=201", "ward", "cameras:k=5,persons=150,seed=202", 2000),
}


def _cost(seconds: float, peak: int) -> str:
    return f"{seconds:.2f} s, {peak / 1e6:,.0f} MB"


def first() -> None:
    """The first `solve` after an install, and `compile`, each with an empty cache of kernels."""
    previous = os.environ.copy()
    for number, line in enumerate(("solve ward --budget 15%", "compile")):
        os.environ["NUMBA_CACHE_DIR"] = str(Path(f"kernels-{number}").resolve())
        show(f"The first `trifree {line}`", _cost(*trifree_cost(*line.split())))
    os.environ.clear()
    os.environ.update(previous)


def commands(size: str) -> None:
    graph, modelled, network, images = SIZES[size]
    _write_inputs(graph, images)
    heuristics = "--solver greedy --solver camera-cut --seeds 3"
    for line in (
        "list",
        f"solve {graph} --budget 3% --out pairs.csv",
        f"solve {network} --problem ncr --identities people.csv",
        f"run --instance {graph} --budget 3% {heuristics} --out results",
        "report results",
        "verify results",
        "compare results results",
        "check-solver greedy",
        f"export {modelled} --budget 15% --out model.mps",
        "solve model.mps --solver highs:method=lp",
        f"export {graph} --out graph.csv",
        "features images --out features.npz",
        f"select {graph} --budget 1% --answers answers.csv --out questions.csv",
        f"infer {graph} --answers answers.csv --identities clusters.csv --out labels.csv",
    ):
        show(f"`trifree {line}`", _cost(*trifree_cost(*line.split())))
    for call in (
        f"load({graph!r})",
        "load('graph.csv')",
        f"solve({graph!r}, '3%')",
        f"run(instances={graph!r}, budgets='3%', solvers='greedy', report=False)",
        "read_results('results')",
        "write_report('results', 'report')",
        f"select({graph!r}, '1%', 'answers.csv')",
        f"infer({graph!r}, 'answers.csv')",
    ):
        show(f"`trifree.{call}`", _cost(*python_cost(f"import trifree; trifree.{call}")))


def papers() -> None:
    for experiment in ("labels", "ncr"):
        show(f"`trifree reproduce {experiment}`", _cost(*trifree_cost("reproduce", experiment)))


def _write_inputs(spec: str, images: int) -> None:
    from PIL import Image

    questions = trifree.select(spec, "1%")
    questions.assign(same=questions.person_a == questions.person_b).to_csv(
        "answers.csv", index=False
    )
    Path("images").mkdir()
    random = np.random.default_rng(0)
    for number in range(images):
        name = f"images/{number // 4 + 1:04d}_c{number % 4 + 1}s1_000001_01.jpg"
        Image.fromarray(random.integers(0, 256, (128, 64, 3), np.uint8)).save(name)


def main() -> None:
    parts = {"first": first, **{size: partial(commands, size) for size in SIZES}, "papers": papers}
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            parts[part]()


if __name__ == "__main__":
    main()
