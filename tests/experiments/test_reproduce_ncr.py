import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

import trifree
from tests.support import cli, data_file
from trifree.experiments.ncr import reproduce
from trifree.experiments.ncr.document import four_decimals
from trifree.experiments.ncr.evaluation import accuracy, evaluate, load_trials, nauc

NAUC = {
    "ncr-ward": [[0.9136, 0.8905, 0.9278], [0.9317, 0.8981, 0.9330]],
    "ncr-raid": [
        [0.9220, 0.8110, 0.8523, 0.8648, 0.9010, 0.8943],
        [0.9345, 0.8618, 0.8885, 0.9008, 0.9210, 0.9138],
    ],
}


@pytest.mark.parametrize("spec", NAUC)
def test_the_supplements_tables_follow_from_the_authors_scores(spec):
    data_file("ncr")
    curves = evaluate(spec, load_trials(spec)).curves.values()
    printed = [[float(four_decimals(nauc(pair[i]))) for pair in curves] for i in (0, 1)]
    assert printed == NAUC[spec]


def test_accuracy_counts_true_matches_and_true_absences():
    # Persons 1 and 2 are in both cameras, 3 in the first alone and 4 in the second alone.
    u, v = np.divmod(np.arange(9), 3)
    graph = trifree.Graph(
        u, v + 3, np.ones(9), camera=[1, 1, 1, 2, 2, 2], identity=[1, 2, 3, 1, 2, 4]
    )
    for edges, right in ([], 2), ([0, 4], 4), ([0, 4, 8], 2), ([0, 5], 2), ([1, 3], 2):
        assert accuracy(trifree.NCR(graph, k=0), np.array(edges, int)) == right / 4


def test_a_users_scores_are_ranked_whatever_their_scale_and_names():
    plain = trifree.load("cameras:k=3,persons=8,noise=1.5")
    names = np.random.default_rng(0).permutation(plain.vertex_count)
    columns = {"camera": plain.camera, "identity": plain.identity, "person": names}
    mine = trifree.Graph(plain.u, plain.v, 100 * plain.weight, **columns)
    expected, found = (evaluate("scores", [graph]).curves for graph in (plain, mine))
    assert list(found) == ["1-2", "1-3", "2-3"]
    assert np.array_equal(list(found.values()), list(expected.values()))


def test_the_command_evaluates_every_trial_of_a_users_file(tmp_path):
    cells = np.empty((2, 2), object)
    cells.fill(np.zeros((0, 0)))
    cells[0, 1] = np.dstack([np.eye(2), 1 - np.eye(2)])  # right in one trial, wrong in the other
    savemat(tmp_path / "mine.mat", {"pairwise_sim": cells})
    missing = "cameras:k=3,persons=6,miss=0.3,noise=0.1"
    done = cli("reproduce", "ncr", "--instance", "mine.mat", "--instance", missing, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    tables = tmp_path / "reproduce-ncr" / "tables"
    assert pd.read_csv(tables / "cmc-1.csv")["NCR on scores"].tolist() == [0.5, 1]
    assert pd.read_csv(tables / "accuracy-2.csv").NCR.max() == 1
    text = (tables.parent / "README.md").read_text(encoding="utf-8")
    assert "published" not in text
    assert text.index("re-identification (NCR) matches") < text.index("NCR matches")


def test_scores_without_identities_are_refused(tmp_path):
    with pytest.raises(trifree.InputError, match="no true identities"):
        reproduce(tmp_path, ["uniform"])
    assert not list(tmp_path.iterdir())
