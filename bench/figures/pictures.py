"""Draws the pictures in docs/images: the problem, and the report that the tutorial makes.

The second needs Chromium. With the argument `problem`, only the first is drawn.
"""

import io
import itertools
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

import trifree

DOCS = Path(__file__).parents[2] / "docs"
IMAGES = DOCS / "images"

# Vertices 0 to 5 go round a hexagon, two to a camera. Even ones show one person, odd ones another.
SCORES = {
    (0, 2): 0.9, (2, 4): 0.8, (0, 4): 0.7, (1, 3): 0.8, (3, 5): 0.9, (1, 5): 0.4,
    (1, 2): 0.5, (3, 4): 0.3, (0, 5): 0.2, (0, 3): 0.1, (1, 4): 0.1, (2, 5): 0.1,
}  # fmt: skip
BUDGET = 5
ANGLES = np.radians([-112, -68, 8, 52, 128, 172])
PLACES = 138 * np.column_stack((np.cos(ANGLES), np.sin(ANGLES)))
CAMERA_LABELS = [(0, -168), (160, 118), (-160, 118)]

# The card has a background of its own, so it is legible on any page.
STYLE = """
svg { --card: #fbfcfe; --pod: #e6ebf2; --ink: #1f2733; --soft: #566273; --faint: #c3cbd6;
      --good: #0b8467; --bad: #cf3b3b }
@media (prefers-color-scheme: dark) {
  svg { --card: #171c24; --pod: #2a3340; --ink: #e9edf2; --soft: #a3aebd; --faint: #465263;
        --good: #3ccfa4; --bad: #ff7b72 }
}
text { font: 14px system-ui, "Segoe UI", Helvetica, Arial, sans-serif; text-anchor: middle;
       fill: var(--soft) }
.title { font-size: 18px; font-weight: 600; fill: var(--ink) }
.score { font-size: 13px; font-weight: 600; fill: var(--card) }
line { stroke-linecap: round }
"""


def line(a, b, colour, width):
    ends = f'x1="{a[0]:.0f}" y1="{a[1]:.0f}" x2="{b[0]:.0f}" y2="{b[1]:.0f}"'
    return f'<line {ends} style="stroke:var(--{colour})" stroke-width="{width}"/>'


def text(x, y, words, kind=""):
    return f'<text x="{x:.0f}" y="{y:.0f}" class="{kind}">{words}</text>'


def panel(x, title, caption, colours):
    """One drawing of the graph, in which `colours` marks some pairs."""
    parts = [text(0, -204, title, "title"), text(0, 172, caption)]
    for camera, label in enumerate(CAMERA_LABELS):
        parts.append(line(*PLACES[2 * camera : 2 * camera + 2], "pod", 58))
        parts.append(text(*label, f"Camera {camera + 1}"))
    parts += [line(*PLACES[list(pair)], "faint", 1.5) for pair in SCORES if pair not in colours]
    parts += [line(*PLACES[list(pair)], colour, 4.5) for pair, colour in colours.items()]
    for pair, colour in colours.items():
        a, b = PLACES[list(pair)].mean(axis=0)
        box = f'x="{a - 17:.0f}" y="{b - 10:.0f}" width="34" height="20" rx="10"'
        parts.append(f'<rect {box} style="fill:var(--{colour})"/>')
        parts.append(text(a, b + 4.5, SCORES[pair], "score"))
    for vertex, (a, b) in enumerate(PLACES):
        shirt = "#e8962e" if vertex % 2 else "#4c82e0"
        parts.append(f'<use href="#person" x="{a:.0f}" y="{b:.0f}" fill="{shirt}"/>')
    return "\n".join([f'<g transform="translate({x} 240)">', *parts, "</g>"])


def draw_problem():
    graph = trifree.Graph(
        *np.array(list(SCORES)).T, list(SCORES.values()), camera=np.arange(6) // 2
    )
    result = trifree.solve(graph, BUDGET)
    assert result.status == "optimal"
    chosen = zip(graph.u[result.edges].tolist(), graph.v[result.edges].tolist(), strict=True)
    heaviest = sorted(SCORES, key=SCORES.get, reverse=True)[:BUDGET]
    colours = dict.fromkeys(heaviest, "soft")
    for corners in itertools.combinations(range(6), 3):
        if set(sides := list(itertools.combinations(corners, 2))) <= set(heaviest):
            colours |= dict.fromkeys(sides, "bad")
    left = panel(
        220,
        f"The {BUDGET} most alike pairs hold a triangle",
        "Two of its answers would give the third.",
        colours,
    )
    right = panel(
        660,
        f"The best {BUDGET} pairs without a triangle",
        f"The solver's choice, with a total of {result.objective:g}.",
        dict.fromkeys(chosen, "good"),
    )
    key = "Three cameras see two people. Each line is a pair to ask about, scored by its likeness."
    svg = f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 880 464" width="880">
<title>The heaviest triangle-free subgraph with at most {BUDGET} edges</title>
<style>{STYLE}</style>
<defs><g id="person"><circle r="21"/><circle cy="-6" r="6" fill="#fff"/>
<path d="M-11 12a11 10 0 0 1 22 0z" fill="#fff"/></g></defs>
<rect x="1" y="1" width="878" height="462" rx="14" style="fill:var(--card);stroke:var(--pod)"/>
{left}
{right}
{line((24, 428), (856, 428), "pod", 1)}
{text(440, 450, key)}
</svg>
"""
    (IMAGES / "problem.svg").write_text(svg)


def draw_report():
    from PIL import Image
    from playwright.sync_api import sync_playwright

    from tests.test_docs import check_page

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        check_page((DOCS / "tutorial.md").read_text(), folder)
        report = Path(folder) / "results/study"
        figure = report / "figures/approximation-ratio.svg"
        shutil.copyfile(figure, IMAGES / "tutorial-ratio.svg")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 985})
        page.goto((report / "index.html").as_uri())
        shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
        shot.quantize(128, Image.Quantize.FASTOCTREE).save(
            IMAGES / "tutorial-report.png", optimize=True
        )


if __name__ == "__main__":
    draw_problem()
    if sys.argv[1:] != ["problem"]:
        draw_report()
