"""The files of a report."""

import csv
import html
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from markdown_it import MarkdownIt

import trifree
from tests.report.records import AWKWARD, heuristic, record, save
from tests.support import cli
from trifree import InputError
from trifree.report.document.blocks import Document, ReportTable
from trifree.report.document.charts import series_styles
from trifree.report.document.latex import latex_table
from trifree.report.document.write import write_document
from trifree.report.folder import COMPARISON_NAMES, check_report_folder
from trifree.report.write import write_report
from trifree.results.plan import planned_runs

REPORTS = Path(__file__).parents[2] / "reports"


def small_document(*names):
    return Document("Title", [ReportTable(name, pd.DataFrame({"a": [1]})) for name in names])


def test_real_runs_show_greedy_below_a_half_on_its_trap(tmp_path):
    solvers = [word for name in ("greedy", "maxcut", "highs") for word in ("--solver", name)]
    done = cli("run", "--instance", "greedy-trap", "--budget", "100%", *solvers, "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    text = (tmp_path / "README.md").read_text()
    # Greedy takes the 20 hub edges. The optimum is K(10,10) and half of those: 20.2 / 110.1.
    assert "Greedy has no guarantee, and falls below 1/2 on 1 case. Its worst share is 0.18" in text
    assert "Max-cut guarantees 1/2 of the optimum." in text
    assert "HiGHS, branch-and-cut solved 1 of 1 run" in text


def test_every_table_and_figure_has_both_files_and_a_reserved_name(report):
    for kind, suffixes in (("tables", {".csv", ".tex"}), ("figures", {".svg", ".pdf"})):
        for path in (report / kind).iterdir():
            assert {twin.suffix for twin in path.parent.glob(f"{path.stem}.*")} == suffixes
            assert path.name.startswith(COMPARISON_NAMES)


def test_names_stay_text_in_markdown(report):
    page = MarkdownIt().enable("table").render((report / "README.md").read_text())
    assert "<script" not in page
    for name in AWKWARD:
        assert f">{html.escape(name)}</td>" in page


def test_names_stay_text_in_figures_and_spreadsheets(report):
    texts = set(ElementTree.parse(report / "figures/convergence-2.svg").getroot().itertext())
    assert set(AWKWARD) <= texts
    for path in (report / "tables").glob("*.csv"):
        cells = [cell for row in csv.reader(path.read_text().splitlines()) for cell in row]
        assert not any(cell.startswith("=") for cell in cells)


def test_names_stay_text_in_latex(report):
    table = (report / "tables/setup-solvers.tex").read_text().replace(r"\allowbreak{}", "")
    assert r"=1+1\textbar{}\textless{}script\textgreater{}" in table
    assert r"\_a\_ \$x\textasciicircum{}\$ 5\% \textbackslash{}b \{\}" in table


def test_a_long_table_says_where_it_is_cut_and_is_whole_as_csv(tmp_path):
    write_document(Document("", [ReportTable("long", pd.DataFrame({"a": range(1200)}))]), tmp_path)
    assert "first 20 of 1,200 rows" in (tmp_path / "README.md").read_text()
    assert "has 200 more rows" in (tmp_path / "tables/long.tex").read_text()
    assert len(pd.read_csv(tmp_path / "tables/long.csv")) == 1200


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_table_compiles_within_the_text_width(report, tmp_path):
    paths = [*(report / "tables").glob("*.tex"), *(REPORTS / "ncr/tables").glob("*.tex")]
    tables = "\n\n".join(rf"\input{{{path.as_posix()}}}" for path in paths)
    opening = r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}"
    (tmp_path / "all.tex").write_text(f"{opening}\n{tables}\\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Overfull" not in done.stdout


def test_a_ranking_fits_the_text_width_in_one_piece(report):
    for path in (report / "tables").glob("ranking-*-1.tex"):
        assert path.read_text().count(r"\toprule") == 1, path.name


def test_a_wide_table_goes_on_below_with_its_first_column(tmp_path):
    frame = pd.DataFrame({"Case": ["only"]} | {f"c{n}": [1000 + n] for n in range(30)})
    text = latex_table(ReportTable("wide", frame, bold={"c29": [0]}))
    assert text.count("only") == text.count(r"\begin{tabular}") > 1
    assert all(f"1,{n:03}" in text for n in range(29))
    assert r"\textbf{1,029}" in text


def test_the_command_shapes_the_report(tmp_path):
    runs = [
        record(solver, instance, seconds=seconds, group=group)
        for solver, seconds in (("a:x=1", 1.0), ("b", 2.0), ("c", 4.0), ("d", 8.0))
        for instance, group in (("ward:n=1", "one"), ("ward:n=2", "two"), ("other", "one"))
    ]
    options = "--solver c --solver a --rename a:x=1=Ours --baseline b --instance ward* --group one"
    done = cli("report", save(tmp_path, runs), *options.split())
    assert done.returncode == 0, done.stderr
    times = pd.read_csv(tmp_path / "tables/times.csv")
    assert list(times) == ["Case", "c", "Ours", "b"]
    assert times.Case.tolist() == ["ward:n=1 @ 15%"]
    against = pd.read_csv(tmp_path / "tables/baseline.csv").set_index("Solver")
    assert against["Time: Speed-up"].to_dict() == pytest.approx({"c": 0.5, "Ours": 2})


def test_a_filtered_table_keeps_the_bounds_of_the_runs_that_it_lacks(tmp_path):
    runs = trifree.read_results(save(tmp_path, [record(), heuristic("h", 90.0)]))
    trifree.write_report(runs[runs.series == "h"], tmp_path / "paper")
    table = pd.read_csv(tmp_path / "paper/tables/ranking-heuristics.csv")
    assert table[["Solver", "Optimality gap (%)"]].to_numpy().tolist() == [["h", 10]]
    for table, out, words in (
        (runs, None, "needs a folder"),
        (runs[:0], tmp_path, "no runs"),
        (runs.drop(columns="trace"), tmp_path, "lacks these columns of read_results: trace"),
    ):
        with pytest.raises(InputError, match=words):
            trifree.write_report(table, out)


def test_an_interrupted_suite_says_that_it_is_unfinished(tmp_path):
    with planned_runs(tmp_path, ["1", "2", "3"]):
        save(tmp_path, [heuristic("h", None, status="error", run_id="1")])
    write_report(tmp_path)
    assert "unfinished, with 2 runs still to make" in (tmp_path / "README.md").read_text()


def test_a_copy_of_a_folder_adds_no_runs(tmp_path):
    failure = [record(objective=None, status="error")]
    page = write_report([save(tmp_path / name, failure) for name in "ab"])
    assert page == tmp_path / "a" / "index.html"
    assert len(pd.read_csv(tmp_path / "a/tables/runs.csv")) == 1


@pytest.mark.parametrize("name", ["README.md", "index.html", "tables/runs.csv"])
def test_a_users_file_is_never_replaced(tmp_path, name):
    (tmp_path / "tables").mkdir()
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="would be lost"):
        check_report_folder(tmp_path)
    with pytest.raises(InputError, match="would be lost"):
        write_document(small_document("runs"), tmp_path)
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


def test_a_new_report_removes_only_its_own_stale_files(tmp_path):
    write_document(small_document("old", "edited"), tmp_path)
    for name in ("edited.csv", "mine.csv"):
        (tmp_path / "tables" / name).write_text("mine")
    check_report_folder(tmp_path)
    write_document(small_document("new"), tmp_path)
    names = {path.name for path in (tmp_path / "tables").iterdir()}
    assert names == {"new.csv", "new.tex", "edited.csv", "mine.csv"}


def test_an_edited_readme_is_the_users(tmp_path):
    write_document(small_document(), tmp_path)
    (tmp_path / "README.md").write_text("# Title\n\nMy notes\n")
    with pytest.raises(InputError, match=r"README\.md"):
        write_document(small_document(), tmp_path)


def test_a_folder_without_results_is_bad_input(tmp_path):
    done = cli("report", tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "results.jsonl" in done.stderr


def test_no_two_series_look_alike():
    styles = series_styles(map(str, range(90))).values()
    assert len({(style.color, style.marker) for style in styles}) == 90
