"""Where a labelling job stands."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from trifree.arrays import Floats, Vertices
from trifree.labelling.answers import PENDING, YES
from trifree.labelling.model import Model
from trifree.labelling.pairs import among, components, distinct, ends
from trifree.labelling.selection import next_questions

_MISSING_TO_STOP, _WRONG_TO_STOP = 0.01, 0.005
_MOST_MISSING = 0.15  # while more seems to be missing, the estimate is far too low
_LEAST_MISSES = 30


@dataclass(frozen=True)
class Progress:
    """Where a labelling job stands. A match is a pair of vertices that are one person.

    Attributes:
        answers: The number of yes and no answers.
        pending: The number of pairs that wait for an answer.
        unsure: The number of pairs that were answered only with `unsure`.
        people: The number of clusters with two or more vertices.
        alone: The number of vertices without a match.
        unconfirmed: The number of joins that rest on a single yes.
        wrong_matches: The expected share of the matches found that are wrong.
        missing_matches: The expected share of all matches that are still to find, or None while
            it is too early to tell.
        error_rate: The share of wrong answers, as estimated or given.
        annotators: The error rate of each named annotator.
        stop: Whether further questions would change little.
        advice: Whether to stop or go on, as a sentence.
    """

    answers: int
    pending: int
    unsure: int
    people: int
    alone: int
    unconfirmed: int
    wrong_matches: float
    missing_matches: float | None
    error_rate: float
    annotators: dict[str, float]
    stop: bool
    advice: str


def progress(
    model: Model, annotators: Sequence[str] = (), order: NDArray[np.intp] | None = None
) -> Progress:
    """Where a model's job stands.

    `annotators` has the names that its answers number, and `order` has its answers' rows from the
    earliest to the latest, if they are not in that order.
    """
    answers, size = model.answers, model.beliefs.size
    splits, chance = model.beliefs.splits, model.beliefs.split_chance
    wrong = _wrong_share(model, chance)
    # Two persons with one image each stay a little doubtful, however often they are shown.
    checkable = _wrong_share(model, chance * (splits.across(model.evidence.votes) < 3))
    missing = _missing_share(model, np.arange(len(answers)) if order is None else order)
    stop = False
    if missing is not None and missing <= _MISSING_TO_STOP and checkable <= _WRONG_TO_STOP:
        stop, advice = True, "You can stop: further questions would change little."
    elif not len(answers.saying(PENDING)) and not len(next_questions(model, 1)):
        stop, advice = True, "You can stop: nothing is left to ask."
    elif missing is not None and missing <= _MISSING_TO_STOP:
        advice = "Go on: nearly all matches are found, but some need checking."
    else:
        advice = "Go on: more matches are to be expected."
    return Progress(
        answers=int(np.count_nonzero(answers.decided)),
        pending=len(distinct(answers.saying(PENDING))),
        unsure=len(answers.unsure),
        people=int(np.count_nonzero(size > 1)),
        alone=int(np.count_nonzero(size == 1)),
        unconfirmed=int(np.count_nonzero(model.unconfirmed)),
        wrong_matches=wrong,
        missing_matches=missing,
        error_rate=model.error_rate,
        annotators={
            name: float(rate)
            for name, rate in zip(annotators, model.error_rates, strict=False)
            if name
        },
        stop=stop,
        advice=advice,
    )


def _wrong_share(model: Model, split_chance: Floats) -> float:
    beliefs, splits = model.beliefs, model.beliefs.splits
    matches = beliefs.size * (beliefs.size - 1) / 2
    at_risk = split_chance * splits.size * splits.rest_size
    wrong = np.minimum(np.bincount(splits.cluster, at_risk, len(matches)), matches)
    return float(wrong.sum() / max(matches.sum(), 1))


def _missing_share(model: Model, order: NDArray[np.intp]) -> float | None:
    """The larger of two estimates, since the model knows only matches like those that it found."""
    beliefs, found = model.beliefs, _match_count(model.cluster)
    pairs, chance, _ = beliefs.merges
    a, b = ends(pairs)
    missing = float(chance @ (beliefs.size[a] * beliefs.size[b]))
    is_all_asked = among(pairs, model.cluster_pairs(model.evidence.pairs)).all()
    if not (is_all_asked and model.score.covers_all_pairs):
        missing = max(
            missing, _found_lately(model, order) + 0.5
        )  # a lull does not prove that none is left
    return missing / max(found + missing, 1) if missing <= _MOST_MISSING * max(found, 1) else None


def _found_lately(model: Model, order: NDArray[np.intp]) -> float:
    """The matches that came during the last 40% of the misses. About as many are still to come.

    A miss is an answer between two clusters. Counting those, batches of checks pass for no time.
    """
    order = order[model.answers.decided[order]]
    a, b = ends(model.answers.pair[order])
    is_inside = model.cluster[a] == model.cluster[b]
    misses = np.flatnonzero(~is_inside)
    if len(misses) < max(_LEAST_MISSES, len(model.beliefs.size) / 2):
        return np.inf
    earlier = is_inside & (model.answers.reply[order] == YES)
    earlier[misses[6 * len(misses) // 10] :] = False
    before = components(len(model.cluster), a[earlier], b[earlier])
    return _match_count(model.cluster) - _match_count(before)


def _match_count(cluster: Vertices) -> int:
    size = np.bincount(cluster)
    return int(size @ (size - 1)) // 2
