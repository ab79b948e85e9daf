"""`trifree.select` and `trifree.infer`."""

import os
from pathlib import Path
from typing import Any

import pandas as pd

from trifree.errors import InputError
from trifree.graph import Graph
from trifree.labelling.batch import Batch
from trifree.labelling.inference import Inference
from trifree.labelling.loading import unpaired
from trifree.labelling.sheets import Sources
from trifree.plugins.loading import load, require_graph
from trifree.tables import check_table_suffix, write_table

Destination = str | os.PathLike[str] | None


def select(
    graph: Graph | Any,
    budget: int | str,
    answers: Sources | None = None,
    *,
    one_per_camera: bool = False,
    audit: int = 0,
    corrections: Sources | None = None,
    recheck: bool = False,
    error_rate: float | None = None,
    out: Destination = None,
    split: int = 1,
    force: bool = False,
) -> pd.DataFrame:
    """Choose the next pairs for a person to label, given all answers so far.

    Args:
        graph: The persons to label: a `Graph`, or anything that `load` takes.
        budget: The most questions to ask, as a count or as a share of all pairs such as `"2%"`.
        answers: Earlier batches with their `same` column, also those that are still blank. Give a
            DataFrame, a file, a folder of files, or a list of these.
        one_per_camera: Assume that no camera has the same identity twice.
        audit: Spend at least this many of the questions on checking earlier answers, if there is
            so much to check.
        corrections: Answers that replace all others to their pairs, given as `answers` are.
        recheck: Spend the whole batch on checking earlier answers.
        error_rate: The share of wrong answers, from 0 to below 0.5. By default it is estimated.
            With 0, every answer is believed.
        out: A CSV, TSV, xlsx or Parquet file to write the questions to.
        split: Deal the questions to this many files, numbered after the name in `out`.
        force: Let `out` replace any file that is not an input.

    Returns:
        A row for each question, the most useful first, with an empty `same` column to fill in.

    Raises:
        InputError: An argument or a file is bad, or `out` may not be replaced.
        Contradiction: `error_rate` is 0 and the answers conflict. With `recheck`, the questions
            are the conflicting pairs instead.
    """
    if out is None and split != 1:
        raise InputError("split deals the questions to files, so it needs out")
    inference = Inference(_loaded(graph), answers, corrections, one_per_camera, error_rate)
    batch = Batch(inference, budget, audit, recheck)
    if out is not None:
        batch.write(out, split, force)
    return batch.table


def infer(
    graph: Graph | Any,
    answers: Sources,
    *,
    one_per_camera: bool = False,
    corrections: Sources | None = None,
    error_rate: float | None = None,
    identities: Destination = None,
    out: Destination = None,
    dataset: Destination = None,
    force: bool = False,
) -> Inference:
    """Work out the identities that people's answers make likeliest.

    Args:
        graph: The persons to label: a `Graph`, or anything that `load` takes.
        answers: Batches from `select` with their `same` column filled in. Give a DataFrame, a
            file, a folder of files, or a list of these.
        one_per_camera: Assume that no camera has the same identity twice.
        corrections: Answers that replace all others to their pairs, given as `answers` are.
        error_rate: The share of wrong answers, from 0 to below 0.5. By default it is estimated.
            With 0, every answer is believed.
        identities: A file to write each person's cluster to.
        out: A file to write each answered or inferred label to.
        dataset: A folder to write a training set of all crops to, in Market-1501's layout.
        force: Let the outputs replace any file that is not an input.

    Returns:
        An `Inference`, with the tables `identities`, `labels` and `overruled`, the text `summary`,
        and the summary's numbers in `progress`.

    Raises:
        InputError: An argument or a file is bad, or an output may not be replaced.
        Contradiction: `error_rate` is 0 and the answers conflict.
    """
    inference = Inference(_loaded(graph), answers, corrections, one_per_camera, error_rate)
    write_results(inference, identities, out, dataset, force)
    return inference


def write_results(
    inference: Inference,
    identities: Destination,
    out: Destination,
    dataset: Destination,
    force: bool,
) -> list[str]:
    """Write what `infer` does, once all of it is known to be allowed. Returns lines to show."""
    inference.refuse_conflicts()
    # The labels come first, since they alone can be too many.
    named = (("labels", out), ("identities", identities))
    files = {kind: Path(file) for kind, file in named if file}
    outputs = inference.outputs(force)
    answered = inference.answered_pairs() if files or dataset else []
    for kind, path in files.items():
        check_table_suffix(path)
        outputs.check(path, kind, answered)
    if dataset:
        from trifree.labelling.dataset import TrainingSet  # which needs Pillow

        training_set = TrainingSet(inference.graph, Path(dataset), outputs, answered)
    for kind, path in files.items():
        with outputs.writing(path, kind, answered):
            write_table(getattr(inference, kind), path)
    return [training_set.write(inference.cluster, inference.confidence)] if dataset else []


def _loaded(source: Graph | Any) -> Graph:
    with unpaired():
        return require_graph(load(source))
