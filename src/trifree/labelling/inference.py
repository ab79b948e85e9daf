"""What people's answers say about a graph, in the graph's own names."""

from functools import cached_property

import numpy as np
import pandas as pd

from trifree.arrays import Floats, Vertices
from trifree.files import Outputs
from trifree.graph import Graph
from trifree.labelling.answers import NO, PENDING, YES
from trifree.labelling.conflicts import Conflicts, Contradiction, find_conflicts
from trifree.labelling.labels import UNKNOWN, edge_labels
from trifree.labelling.model import Model
from trifree.labelling.pairs import (
    Keys,
    Mask,
    among,
    distinct,
    edge_pairs,
    ends,
    find_edges,
    pairs_within,
    scores,
)
from trifree.labelling.progress import Progress, progress
from trifree.labelling.selection import Questions, next_questions
from trifree.labelling.sheets import Sheets, Sources
from trifree.plugins.loading import input_files
from trifree.units import counted


class Inference:
    """All that follows from people's answers about a graph. `trifree.infer` returns one.

    Args:
        graph: The persons to label.
        answers: A DataFrame, a file or a folder of answers, or a list of these.
        corrections: Answers that replace all others to their pairs, given in the same way.
        one_per_camera: Assume that no camera has the same identity twice.
        error_rate: The share of wrong answers, or None to estimate it.

    Raises:
        InputError: A table cannot be read, or names a person whom the graph lacks.
    """

    def __init__(
        self,
        graph: Graph,
        answers: Sources | None,
        corrections: Sources | None = None,
        one_per_camera: bool = False,
        error_rate: float | None = None,
    ) -> None:
        self.graph, self.sheets = graph, Sheets(graph, answers, corrections)
        self.answers = self.sheets.answers
        self.model = Model(graph, self.answers, one_per_camera, error_rate)

    @property
    def cluster(self) -> Vertices:
        """Each vertex's cluster, numbered from 0 in the order of their lowest vertices."""
        return self.model.cluster

    @property
    def confidence(self) -> Floats:
        """Each vertex's chance to belong with most of its cluster, or to be rightly alone."""
        return self.model.confidence

    @cached_property
    def confirmed(self) -> Mask:
        """False for a vertex that only a single yes ties to most of its cluster."""
        return self.model.beliefs.splits.per_vertex(self.model.unconfirmed.astype(float)) < 0.5

    @cached_property
    def progress(self) -> Progress:
        """The numbers of the summary, and whether to stop."""
        return progress(self.model, self.sheets.annotators, self.sheets.in_turn())

    @cached_property
    def identities(self) -> pd.DataFrame:
        """Each person's cluster, numbered from 1. Two clusters may yet turn out to be one.

        The columns are `camera`, `person`, `cluster`, `image`, `confidence` and `confirmed`,
        without any that the graph lacks.
        """
        graph = self.graph
        table = {
            "camera": graph.camera,
            "person": graph.person,
            "cluster": self.cluster + 1,
            "image": graph.image,
            "confidence": self.confidence.round(4),
            "confirmed": self.confirmed,
        }
        return pd.DataFrame({name: column for name, column in table.items() if column is not None})

    @cached_property
    def labels(self) -> pd.DataFrame:
        """Each known label of an edge, and of any other pair that is answered or is a match.

        The pair's columns are followed by `same`, and by `source`: `answered` or `inferred`.
        """
        graph, cluster, answers = self.graph, self.cluster, self.answers
        upheld = answers.decided & ~self._is_overruled
        answered, different = (
            distinct(answers.pair[upheld]),
            answers.pair[upheld & (answers.reply == NO)],
        )
        labels = edge_labels(graph, cluster, different, self.model.one_per_camera)
        known = edge_pairs(graph, np.flatnonzero(labels != UNKNOWN))
        others = distinct(np.append(answered, pairs_within(graph, cluster)))
        others = others[find_edges(graph, others) < 0]
        pairs = np.append(known, others)
        order = np.argsort(pairs, kind="stable")
        score = np.append(graph.weight[labels != UNKNOWN], np.full(len(others), np.nan))[order]
        a, b = ends(pairs := pairs[order])
        source = np.zeros(len(pairs), np.int8)
        source[np.searchsorted(pairs, answered)] = 1
        return graph.pair_table(a, b, score).assign(
            same=cluster[a] == cluster[b],
            source=pd.Categorical.from_codes(source, ["inferred", "answered"]),
        )

    @cached_property
    def overruled(self) -> pd.DataFrame:
        """The answers that the identities go against.

        The columns are `file` and `row`, those of the pair, `same` and `annotator`.
        """
        answers, rows = self.answers, np.flatnonzero(self._is_overruled)
        origins = pd.DataFrame(self.sheets.origins(rows), columns=["file", "row"])
        return origins.join(pair_table(self.graph, answers.pair[rows])).assign(
            same=answers.reply[rows] == YES,
            annotator=[self.sheets.annotators[number] for number in answers.annotator[rows]],
        )

    def questions(self, count: int, checks: int = 0, waiting: Keys | None = None) -> Questions:
        """Choose the next questions. `trifree.select` gives them as a table.

        Args:
            count: The most questions to choose.
            checks: How many of them at least test earlier answers, if there is so much to test.
            waiting: The keys of further pairs that count as pending.

        Returns:
            The keys of the pairs, the most useful first, and which of them are checks.

        Raises:
            Contradiction: The error rate is 0 and the answers conflict.
        """
        self.refuse_conflicts()
        return next_questions(self.model, count, checks, waiting)

    def answered_by(self, pairs: Keys) -> list[frozenset[str]]:
        """For each pair, who gave the answers that it would check.

        Those lie between its two clusters. Within a cluster, they are those of the pair's vertex
        that has fewer.

        Args:
            pairs: The keys of the pairs.

        Returns:
            The annotators' names, for each pair.
        """
        rows, count = np.flatnonzero(self.answers.decided), self.graph.vertex_count
        a, b = ends(self.answers.pair[rows])
        inside = self.cluster[a] == self.cluster[b]
        # A vertex stands for its answers as its number less `count`, which is no pair's key.
        between = self.model.cluster_pairs(self.answers.pair[rows])
        keys = np.append(np.where(inside, a - count, between), b[inside] - count)
        annotators = self.answers.annotator[np.append(rows, rows[inside])]
        held = np.bincount(np.append(a[inside], b[inside]), minlength=count)
        a, b = ends(pairs)
        weaker = np.where(held[a] <= held[b], a, b) - count
        wanted = np.where(
            self.cluster[a] == self.cluster[b], weaker, self.model.cluster_pairs(pairs)
        )
        found: dict[int, set[str]] = {key: set() for key in wanted.tolist()}
        fits = among(keys, wanted)
        for key, number in zip(keys[fits].tolist(), annotators[fits], strict=True):
            found[key].add(self.sheets.annotators[number])
        return [frozenset(found[key]) for key in wanted.tolist()]

    @property
    def summary(self) -> str:
        """Where the job stands, in a few lines."""
        state = self.progress
        lines = [
            f"Clusters: {state.people + state.alone:,} for {self.graph.vertex_count:,} persons. "
            f"Pending: {state.pending:,}. Unsure: {state.unsure:,}.",
            f"People found: {state.people:,} seen more than once and {state.alone:,} alone, "
            f"from {counted(state.answers, 'answer')}.",
        ]
        if self.sheets.latest is not None:
            lines.append("Latest answers ({}): {:.1%} yes.".format(*self.sheets.latest))
        if state.answers and not self.model.is_certain:
            rates = ", ".join(f"{name} {rate:.1%}" for name, rate in state.annotators.items())
            how = "estimated" if self.model.estimates_errors else "as given"
            own = f"; {rates}" if rates and self.model.estimates_errors else ""
            lines += [
                f"Wrong answers: {state.error_rate:.1%} ({how}){own}. "
                f"Overruled: {np.count_nonzero(self._is_overruled):,}.",
                f"Wrong matches: about {state.wrong_matches:.1%}. "
                f"Joins that rest on one yes: {state.unconfirmed:,}.",
            ]
        missing = state.missing_matches
        left = "cannot tell yet" if missing is None else f"about {missing:.1%}"
        among_edges = "" if self.model.score.covers_all_pairs else " along the graph's edges"
        return "\n".join([*lines, f"Matches still to find{among_edges}: {left}.", state.advice])

    def overruled_lines(self) -> list[str]:
        """Each overruled answer in words, with its file and row."""
        return self._in_words(np.flatnonzero(self._is_overruled))

    def __repr__(self) -> str:
        return self.summary

    def outputs(self, force: bool) -> Outputs:
        """The rule on overwriting, with this job's files as the inputs.

        Args:
            force: Allow replacing any file that is not an input.
        """
        return Outputs([*self.sheets.files, *input_files(self.graph)], force)

    def answered_pairs(self) -> list[int]:
        """A number for each pair that someone has looked at, from the names of its two persons."""
        graph, answers = self.graph, self.answers
        names = np.array([graph.vertex_name(v) for v in range(graph.vertex_count)], object)
        number = pd.util.hash_array(names)
        a, b = ends(distinct(answers.pair[answers.reply < PENDING]))
        return (number[a] + number[b]).tolist()

    @cached_property
    def conflicts(self) -> Conflicts:
        """The chains of answers that cannot all be right."""
        return find_conflicts(self.graph, self.answers, self.model.one_per_camera)

    def refuse_conflicts(self) -> None:
        """Raise Contradiction if the error rate is 0 and the answers cannot all be right."""
        if not self.model.is_certain or not len(self.conflicts.rows):
            return
        rows = self.conflicts.shortest()
        rule = "" if self.answers.reply[rows[-1]] == NO else " with one per camera"
        raise Contradiction(
            f"these answers conflict{rule}: {'; '.join(self._in_words(rows))}. Correct the wrong "
            "row, have all conflicts looked at again with `select --recheck`, or leave out "
            "--error-rate 0",
            self.sheets.origins(rows),
        )

    @cached_property
    def _is_overruled(self) -> Mask:
        a, b = ends(self.answers.pair)
        joined = self.cluster[a] == self.cluster[b]
        return self.answers.decided & (joined != (self.answers.reply == YES))

    def _in_words(self, rows: np.ndarray) -> list[str]:
        name, answers = self.graph.vertex_name, self.answers
        return [
            f"{source}, row {number}: {name(a)} {'is' if reply == YES else 'is not'} {name(b)}"
            for (source, number), reply, a, b in zip(
                self.sheets.origins(rows),
                answers.reply[rows],
                *ends(answers.pair[rows]),
                strict=True,
            )
        ]


def pair_table(graph: Graph, pairs: Keys) -> pd.DataFrame:
    """The columns of a question, but for `same`."""
    return graph.pair_table(*ends(pairs), scores(graph, pairs))
