"""Which differences between solvers are more than noise."""

from itertools import combinations

import numpy as np
import pandas as pd

from trifree.report.statistics import SIGNIFICANCE, holm, signed_ranks, wilcoxon


def paired_tests(scores: pd.DataFrame, tie: float) -> pd.DataFrame:
    """Wilcoxon's test for every two columns, on the rows that both have. Lower scores are better.

    Differences up to `tie` count as none. `better` is empty unless the finding survives Holm's
    correction.
    """
    rows = []
    columns = zip(scores.columns, scores.to_numpy().T, strict=True)
    for (first, ours), (second, theirs) in combinations(columns, 2):
        lead = (theirs - ours)[~np.isnan(theirs - ours)]
        if len(lead):
            lead[np.abs(lead) <= tie] = 0
            ahead = first if signed_ranks(lead).sum() > 0 else second
            wins, losses = np.sum(lead > 0), np.sum(lead < 0)
            rows.append((first, second, len(lead), wins, losses, wilcoxon(lead), ahead))
    tests = pd.DataFrame(rows, columns=["first", "second", "cases", "wins", "losses", "p", "ahead"])
    tests["adjusted"] = holm(tests.p)
    tests["better"] = tests.pop("ahead").where(tests.adjusted < SIGNIFICANCE, "")
    return tests
