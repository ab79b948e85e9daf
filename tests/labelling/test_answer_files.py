"""`select` and `infer` on files as people fill them in."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import trifree
from tests.support import cli

HEADER = "camera_a,person_a,camera_b,person_b,same"


def network(names=("007", "8", "x"), cameras=(1, 2, 3, 4)):
    camera, person = np.repeat(cameras, len(names)), np.tile(names, len(cameras))
    u, v = np.nonzero(camera[:, None] < camera)
    weight = 0.6 * (person[u] == person[v]) + 0.3 * np.random.default_rng(0).random(len(u))
    image = [f"{c}/{p}.png" for c, p in zip(camera, person, strict=True)]
    return trifree.Graph(u, v, weight, camera=camera, person=person, image=image)


def answered(questions):
    return questions.assign(same=questions["person_a"] == questions["person_b"])


def pairs(table):
    return list(table[HEADER.split(",")[:4]].astype(str).itertuples(index=False, name=None))


@pytest.fixture
def sheet(tmp_path):
    def write(*rows, name="answers.csv", header=HEADER):
        (tmp_path / name).write_text("\n".join([header, *rows]) + "\n")
        return tmp_path / name

    return write


def test_repeated_calls_label_everything_without_asking_twice():
    graph, given = trifree.load("cameras:k=4,persons=6"), []
    while len(questions := trifree.select(graph, 9, given, error_rate=0)):
        assert questions["same"].isna().all()
        given.append(answered(questions))
    labels = trifree.infer(graph, given, error_rate=0).labels
    asked = pairs(pd.concat(given))
    assert labels["score"].count() == graph.edge_count > 3 * len(asked)
    assert labels["same"].equals(labels["person_a"] == labels["person_b"])
    assert sorted(asked) == sorted(pairs(labels[labels["source"] == "answered"]))


@pytest.mark.parametrize(
    ("yes", "no"), [("yes", "NO"), (" Y", "n "), ("1", "0"), ("TRUE", "False"), ("1.0", "0.0")]
)
def test_spellings_orders_repeats_and_lost_zeros(sheet, yes, no):
    path = sheet(
        f"2,7,1,007,{yes}", f"1,7.0,2,7,{yes}", f"2.0,7,3,x,{no}", "1,8,2,8,Unsure", "1,x,2,x,"
    )
    result = trifree.infer(network(), path)
    assert pairs(result.labels) == [
        ("1", "007", "2", "007"),
        ("1", "007", "3", "x"),
        ("2", "007", "3", "x"),
    ]
    assert result.labels["same"].tolist() == [True, False, False]
    assert result.labels["source"].tolist() == ["answered", "inferred", "answered"]
    assert "Pending: 1. Unsure: 1." in result.summary


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,9,2,8,yes", "row 3: .* no person '9' in camera '1'"),
        ("1,8,5,8,", "row 3: .* no person '8' in camera '5'"),
        ("1,8,2,,yes", "row 3: person_b is empty"),
        ("1,8,2,8,maybe", "row 3: same is 'maybe'"),
    ],
)
def test_a_bad_row_is_named(sheet, row, message):
    with pytest.raises(trifree.InputError, match=message):
        trifree.infer(network(), sheet("1,x,2,x,yes", row))


def test_names_that_only_zeros_tell_apart_are_never_confused(tmp_path):
    graph, path = network(names=("007", "7")), tmp_path / "answers.csv"
    answered(trifree.select(graph, 12)).drop(columns=["image_a", "image_b"]).to_csv(
        path, index=False
    )
    assert trifree.infer(graph, path).identities["cluster"].tolist() == [1, 2] * 4
    path.write_text(path.read_text().replace(",007,", ",7,"))
    with pytest.raises(trifree.InputError, match="equal as numbers"):
        trifree.infer(graph, path)


def test_answers_count_even_where_a_sparse_graph_has_no_edge(sheet):
    graph = trifree.Graph([0, 1], [1, 2], [0.9, 0.8], vertex_count=4)
    labels = trifree.infer(graph, sheet("0,1,y", "2,0,y", "3,0,n", header="u,v,same")).labels
    assert labels.drop(columns="weight").to_numpy().tolist() == [
        [0, 1, True, "answered"],
        [0, 2, True, "answered"],
        [0, 3, False, "answered"],
        [1, 2, True, "inferred"],
    ]
    assert labels["weight"].isna().tolist() == [False, True, True, False]


def test_the_loop_labels_every_edge_of_a_graph_of_neighbours():
    graph, given = trifree.load("ward:neighbours=5"), []
    graph.features = None
    while len(questions := trifree.select(graph, 150, given, audit=10)):
        given.append(answered(questions))
    result = trifree.infer(graph, given)
    assert result.labels["score"].count() == graph.edge_count
    assert result.labels["same"].equals(result.labels["person_a"] == result.labels["person_b"])
    assert result.labels["score"].isna().any()


def test_pending_questions_wait_until_their_answers_come():
    graph = network()
    blank = trifree.select(graph, 5)
    assert not set(pairs(blank)) & set(pairs(trifree.select(graph, 100, blank)))
    both = trifree.select(graph, 100, [blank, answered(blank)])
    assert both.equals(trifree.select(graph, 100, answered(blank)))


def test_an_audit_exposes_a_wrong_yes_and_a_recheck_undoes_it(sheet):
    graph = network()
    first = sheet("1,8,2,8,y", "2,8,3,x,y", "3,x,4,x,y", "1,007,2,007,y", "1,x,2,007,n")
    audit = trifree.select(graph, 1, first, audit=1)
    assert {audit.loc[0, "person_a"], audit.loc[0, "person_b"]} == {"8", "x"}

    given = [first, answered(audit)]
    with pytest.raises(trifree.Contradiction, match="row 3: 8 in camera 2 is x in camera 3"):
        trifree.select(graph, 5, given, error_rate=0)
    again = trifree.select(graph, 1, given, recheck=True, error_rate=0)
    assert pairs(again) == [("2", "8", "3", "x")]
    people = trifree.infer(graph, given, corrections=answered(again)).identities
    assert people.groupby("cluster")["person"].nunique().max() == 1


def test_a_match_that_two_paths_confirm_is_not_checked_first(sheet):
    ring = sheet("1,8,2,8,y", "2,8,3,8,y", "3,8,4,8,y", "4,8,1,8,y")
    assert trifree.infer(network(), ring).identities["confirmed"].all()
    assert trifree.select(network(), 3, ring).eval("person_a != '8' or person_b != '8'").all()


def test_a_conflict_names_the_fewest_rows_across_files(sheet):
    first = sheet("1,8,2,8,y", "2,8,3,8,y", "3,8,4,8,y", "1,8,3,8,y")
    second = sheet("1,x,2,x,n", "4,8,1,8,n", name="more.csv")
    with pytest.raises(trifree.Contradiction) as caught:
        trifree.infer(network(), [first, second], error_rate=0)
    assert caught.value.chain == [(str(first), 4), (str(first), 5), (str(second), 3)]


def test_two_persons_of_one_camera_conflict_only_under_the_rule(sheet):
    path = sheet("1,8,2,8,y", "2,8,1,x,y")
    assert trifree.infer(network(), path).identities["cluster"].nunique() == 10
    with pytest.raises(trifree.Contradiction, match="with one per camera"):
        trifree.infer(network(), path, one_per_camera=True, error_rate=0)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_a_split_batch_is_dealt_in_turn_and_read_back_from_its_folder(tmp_path, suffix):
    graph, out = network(), tmp_path / f"q{suffix}"
    for _ in range(2):  # blank questions may be replaced
        batch = trifree.select(graph, 7, out=out, split=3)
    assert batch.loc[0, "image_a"].endswith(".png")
    assert sorted(path.stem for path in tmp_path.iterdir()) == ["q-1", "q-2", "q-3"]
    assert trifree.select(graph, 7, tmp_path).equals(trifree.select(graph, 7, batch))
    second = trifree.select(graph, 7, tmp_path / f"q-2{suffix}")
    assert second.equals(trifree.select(graph, 7, batch[1::3]))


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}\n1,8,2,8,\n1,x,2,x,y\n",
        f"{HEADER}\n1,8,2,8,unsure\n",
        f"{HEADER},verdict\n1,8,2,8,,yes\n",
        f"{HEADER}\n1,8,2,8,,yes\n",
        "camera,person,cluster,note\n1,8,1,check\n",
        "my notes\n",
    ],
)
def test_nothing_that_a_person_typed_is_overwritten(tmp_path, sheet, text):
    graph, path, given = network(), tmp_path / "q-2.csv", sheet("1,x,2,x,y")
    path.write_text(text)
    for write in (
        lambda: trifree.select(graph, 4, out=tmp_path / "q.csv", split=2),
        lambda: trifree.infer(graph, given, out=path),
        lambda: trifree.infer(graph, given, out=tmp_path / "new.csv", identities=path),
    ):
        with pytest.raises(trifree.InputError, match="would be lost"):
            write()
    assert path.read_text() == text and len(list(tmp_path.iterdir())) == 2


def test_pending_questions_that_are_in_use_are_not_overwritten(sheet):
    path = sheet("1,8,2,8,")
    with pytest.raises(trifree.InputError, match="is an input"):
        trifree.select(network(), 4, path, out=path)


def test_labels_are_replaced_only_while_nothing_is_lost(tmp_path, sheet):
    graph, out = network(), tmp_path / "labels.csv"
    first, second = sheet("1,8,2,8,y"), sheet("2,8,3,8,y", name="more.csv")
    for given in (first, [first, second]):
        trifree.infer(graph, given, out=out, identities=tmp_path / "people.csv")
    assert len(pd.read_csv(out)) == 3
    with pytest.raises(trifree.InputError, match="would be lost"):
        trifree.infer(graph, first, out=out)
    pd.read_csv(out).assign(same=[True, False, True]).to_csv(out, index=False)
    with pytest.raises(trifree.InputError, match="would be lost"):
        trifree.infer(graph, [first, second], out=out)


def test_the_commands(tmp_path):
    def run(*arguments):
        return cli(arguments[0], "ward:persons=10", *arguments[1:], cwd=tmp_path)

    assert "next batch" in run("select", "--budget", "10%", "--out", "q.csv").stdout
    questions = answered(pd.read_csv(tmp_path / "q.csv"))
    questions.to_csv(tmp_path / "q.csv", index=False)
    assert len(questions) == 30

    done = run("infer", "--answers", "q.csv", "--one-per-camera", "--out", "labels.csv")
    labels = pd.read_csv(tmp_path / "labels.csv")
    assert "from 30 answers" in done.stdout
    assert f"{questions['same'].mean():.1%} yes" in done.stdout
    assert labels["same"].equals(labels["person_a"] == labels["person_b"])

    questions[:1].assign(same="no").to_csv(tmp_path / "b.csv", index=False)
    given = "--answers", "q.csv", "--answers", "b.csv"
    assert "Overruled: b.csv, row 2: " in run("infer", *given).stdout.replace("q.csv", "b.csv")
    done = run("select", "--budget", 5, *given, "--error-rate", 0, "--out", "n.csv")
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1
    assert "q.csv, row 2" in done.stderr and "b.csv, row 2" in done.stderr


def test_answers_in_a_subfolder_count_but_corrections_there_stay_corrections(tmp_path, sheet):
    for folder in ("monday", "corrections"):
        (tmp_path / folder).mkdir()
    sheet("1,8,2,8,y", "1,x,2,8,y", name="monday/1.csv")
    sheet("1,x,2,8,n", name="corrections/1.csv")
    result = trifree.infer(network(), tmp_path, corrections=tmp_path / "corrections")
    assert result.identities["cluster"].nunique() == 11


def test_a_formula_without_a_saved_value_is_named(tmp_path):
    book = openpyxl.Workbook()
    for row in (HEADER.split(","), [1, 8, 2, 8, "no"], [1, "x", 2, "x", '=IF(B3=D3,"yes","no")']):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(trifree.InputError, match="row 3: same is a formula with no saved value"):
        trifree.infer(network(), tmp_path / "a.xlsx")


def test_identities_are_not_replaced_by_those_of_fewer_answers(tmp_path, sheet):
    (tmp_path / "empty").mkdir()
    people = tmp_path / "people.csv"
    trifree.infer(network(), sheet("1,8,2,8,y"), identities=people)
    with pytest.raises(trifree.InputError, match="would be lost"):
        trifree.infer(network(), tmp_path / "empty", identities=people)
    assert pd.read_csv(people)["cluster"].nunique() == 11


def test_the_labels_that_infer_wrote_are_not_taken_for_answers(tmp_path):
    questions = trifree.select("ward:persons=20", 30)
    answers = questions.assign(same=questions.person_a == questions.person_b, source="my notes")
    trifree.infer("ward:persons=20", answers, out=tmp_path / "labels.csv")
    with pytest.raises(trifree.InputError, match=r"labels\.csv holds labels that infer wrote"):
        trifree.infer("ward:persons=20", tmp_path)


def test_a_backup_does_not_confirm_its_original(tmp_path):
    questions = trifree.select("ward:persons=20", 30)
    answers = questions.assign(same=questions.person_a == questions.person_b)
    answers.to_csv(tmp_path / "1.csv", index=False)
    answers.to_csv(tmp_path / "backup.csv", index=False)
    with pytest.raises(trifree.InputError, match=r"backup\.csv has the very same answers as"):
        trifree.infer("ward:persons=20", tmp_path)
    answers.assign(annotator="second").to_csv(tmp_path / "backup.csv", index=False)
    assert trifree.infer("ward:persons=20", tmp_path).progress.answers == 60
