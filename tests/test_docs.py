"""The manual's commands and code run, and print what it shows. `make docs` checks its links."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bench.figures.comparison import readme_rows

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
PAUSE = "-- the page shows output here --\n"


def blocks(text):
    """The language and the content of each fenced block."""
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.M | re.S)


def script(text):
    """A page's `sh` and `python` blocks as one Python program. `# file: NAME` saves a block."""
    lines = ["import pathlib, subprocess"]
    for language, block in blocks(text):
        if named := re.match(r"# file: (\S+)", block):
            lines.append(f"pathlib.Path({named[1]!r}).write_text({block!r})")
        elif language == "python":
            lines.append(block)
        elif language == "sh":
            lines.append(f"subprocess.run(['bash', '-ec', {block!r}], check=True)")
        elif language == "output":
            lines.append(f"print({PAUSE!r}, end='')")
    return "\n".join(lines)


def check_page(text, folder):
    """Run a page. Each `output` block has, in order, lines that the blocks above it printed."""
    environment = {name: value for name, value in os.environ.items() if name != "TRIFREE_DATA"}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    command = [sys.executable, "-u", "-c", script(text)]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    shown = [block for language, block in blocks(text) if language == "output"]
    assert shown, "a page with examples shows some of their output"
    *stretches, _ = done.stdout.split(PAUSE)
    assert len(stretches) == len(shown), "the examples stopped early"
    printed = ""
    for block, stretch in zip(shown, stretches, strict=True):
        assert re.search(r"\w", block), "an output block has more than wildcards"
        printed = stretch or printed  # two blocks in a row share what was printed
        unread = iter(printed.splitlines())
        for line in block.splitlines():
            if line.strip() != "…":  # which alone stands for any lines
                pattern = ".*".join(map(re.escape, line.rstrip().split("…")))
                found = any(re.fullmatch(pattern, one.rstrip()) for one in unread)
                assert found, f"{line}\nis not, or not in this order, in\n{printed}"


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if {"sh", "python", "output"} & dict(blocks(page.read_text())).keys()],
    ids=lambda page: page.name,
)
def test_the_examples_run_and_print_what_the_page_shows(page, tmp_path):
    check_page(page.read_text(), tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_example_escapes_by_its_spelling_or_indentation(page):
    unseen = r"^(?:[ >]+```(?:sh|python|output)|[ >]*```(?:bash|shell|py|python3))$"
    assert not re.findall(unseen, page.read_text(), re.M)


def test_the_readme_shows_the_published_results():
    assert [row for row in readme_rows() if row not in (ROOT / "README.md").read_text()] == []


def made_up_page(*parts):
    return "".join(f"```{language}\n{block}\n```\n" for language, block in parts)


def test_a_page_may_leave_out_lines_and_parts_of_lines(tmp_path):
    printing = ("python", "print('one')"), ("sh", "echo two; echo took 3 s")
    check_page(made_up_page(*printing, ("output", "one\n…\ntook … s")), tmp_path)


@pytest.mark.parametrize(
    "parts",
    [
        [("sh", "echo 1"), ("output", "2")],
        [("sh", "echo 1; echo 2"), ("output", "2\n1")],
        [("sh", "echo 1"), ("output", "1\n1")],
        [("sh", "echo 1"), ("output", "…")],
        [("sh", "echo 1"), ("output", "1"), ("sh", "echo 2"), ("output", "1")],
        [("output", "1"), ("sh", "echo 1")],
        [("python", "print(1); raise SystemExit"), ("output", "1")],
    ],
    ids=["value", "order", "count", "wildcards", "earlier", "later", "stopped"],
)
def test_a_page_that_shows_something_else_fails(parts, tmp_path):
    with pytest.raises(AssertionError):
        check_page(made_up_page(*parts), tmp_path)
