"""Each word and statistic of the report, defined once."""

from trifree.report.differences import TIME_TIE
from trifree.report.document.blocks import Topics
from trifree.report.frame import PROVEN_GAP
from trifree.report.statistics import SHIFT, SIGNIFICANCE
from trifree.report.words import duration

_DEFINITIONS = {
    "Case": """One problem on one instance, at one budget if it takes one. A real instance comes
        from a data set or a file. Seeds are averaged within a case, so all cases weigh alike.""",
    "Exact solver": """One that proves the optimum if it is given the time. A heuristic only looks
        for good solutions. A stock solver, or backend, is a general one for integer programs.""",
    "Settings": """With heaviest edges, only those get a variable at first, and the answer is still
        exact. Cuts are further valid constraints. A start is a heuristic's solution.""",
    "Incumbent and bound": """The best solution that a run has so far, and the value that it has
        proved no solution can beat.""",
    "Solved": """Runs whose own bound proves their solution to within the tolerance, or that prove
        the case infeasible or unbounded.""",
    "Time": f"""The geometric mean of the seconds to finish, with a shift of {duration(SHIFT)}. An
        exact solver finishes with a proof. A run that does not finish counts at the limit.""",
    "95% interval": """How far a difference could move on other cases of the same kind. It is
        Student's interval, on a logarithmic scale for speed-ups. Tables give its two ends.""",
    "No solution": """Runs that ended without a solution that counts. They are in no mean gap, and
        count against a solver before its gap does.""",
    "Optimality gap": """The distance from a solution to the best bound of any run, over the larger
        of the two, and at most 100%. Where no optimum is proven, the true gap may be less.""",
    "Proven gap": "Like the optimality gap, but to the run's own bound.",
    "Bound gap": "Like the optimality gap, but from the best known solution to the run's bound.",
    "Primal integral": """The area under the gap from the incumbent to the best known solution, up
        to the time limit. It is small when good solutions come early.""",
    "Speed-up": """The other solver's time over this one's. It understates the lead over a solver
        that reached the time limit.""",
    "Saving": """How many percentage points lower the optimality gap is than the other solver's, on
        the cases where both have a solution.""",
    "Ties": f"""Cases where two times are within {TIME_TIE - 1:.0%} of each other, or two gaps
        within the tolerance. The other cases are wins and losses.""",
    "Tied, or not settled": f"""Two solvers are tied if every case is a tie, or the whole interval
        is that close. Otherwise a difference is settled if its interval excludes equality and
        Wilcoxon's signed-rank test gives p < {SIGNIFICANCE}, with Holm's correction for the
        comparisons in that finding. That takes at least six cases that are no ties.""",
    "Approximation ratio": f"""The share of the optimum that a solution reaches, or the optimum's
        share of its cost. Unless the optimum is proven to within {PROVEN_GAP:.2%}, the best bound
        stands in for it, and the true ratio is at least that.""",
    "Root gap": """The distance from the best known solution to the bound of the linear relaxation,
        before any branching.""",
    "Closed at root": "The root gap is within the tolerance.",
    "Nodes": "The nodes of the search tree, as the backend counts them.",
    "Rounds": "Calls of the backend, or the solver's own iterations.",
}
TERMS = Topics({term: " ".join(text.split()) for term, text in _DEFINITIONS.items()}, True)
