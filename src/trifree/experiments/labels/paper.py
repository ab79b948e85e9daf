"""The figures that Roy et al. (CVPR 2018) report, by data set and strategy."""

from trifree.experiments.labels.methods import BASELINE, EXACT, GREEDY, MAXCUT

# Tables 4 and 5: % of all labels and % of positive labels, by budget.
GAINS = {
    ("WARD 1", 15): {
        EXACT: (43.5, 90.5),
        GREEDY: (50.9, 92.4),
        MAXCUT: (42.7, 89.5),
        BASELINE: (35.3, 81.1),
    },
    ("RAiD", 15.7): {
        EXACT: (91.9, 97.3),
        GREEDY: (91.9, 97.3),
        MAXCUT: (80.1, 94.7),
        BASELINE: (52.0, 82.0),
    },
    ("Market", 8): {GREEDY: (81.8, 94.9), MAXCUT: (72.7, 92.9), BASELINE: (35.9, 79.2)},
    ("WARD 1", 23): {EXACT: (85.5, 96.2), GREEDY: (86.7, 96.2), MAXCUT: (80.7, 96.2)},
    ("RAiD", 17): {EXACT: (99.0, 100.0), GREEDY: (99.0, 100.0), MAXCUT: (99.0, 100.0)},
    ("Market", 20): {GREEDY: (88.1, 96.6), MAXCUT: (82.5, 95.0)},
}

# Tables 1 and 3, by budget.
SECONDS = {
    ("WARD 1", 15): {EXACT: 0.63, MAXCUT: 0.017, GREEDY: 0.054},
    ("WARD 2", 15): {EXACT: 0.24, MAXCUT: 0.012, GREEDY: 0.037},
    ("Market", 8): {MAXCUT: 10.59, GREEDY: 2100.0},
    ("Market", 3): {MAXCUT: 4.0, GREEDY: 595.0},
}

# Sections 4.1 and 4.3: the budget at which rank-1 is that of the full set.
ENOUGH = {
    "WARD 1": {EXACT: "15%", GREEDY: "15%", MAXCUT: "15%", BASELINE: "over 32%"},
    "WARD 2": {EXACT: "5%", GREEDY: "5%", MAXCUT: "5%"},
    "Market": {GREEDY: "8%", MAXCUT: "8%"},
}
