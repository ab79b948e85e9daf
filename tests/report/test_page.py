"""The page, in a real browser, on a laptop's screen and on a phone's."""

import shutil

import pytest

from tests.report.records import AWKWARD

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not installed")
HIGHS, CBC = "HiGHS, cutting-plane", "CBC, branch-and-cut"
RANKING, PROGRESS = "#ranking-exact-1", "#convergence-1"
CASE = "dialog [id^=case-runs]"
WIDE = "shared=2"  # without the solver that ran a single case


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        yield driver.chromium.launch(executable_path=CHROMIUM, args=quiet)


@pytest.fixture(scope="module", params=[(1366, 768), (390, 844)], ids=["laptop", "phone"])
def tab(browser, request):
    tab = browser.new_page(viewport=dict(zip(("width", "height"), request.param, strict=True)))
    tab.set_default_timeout(20_000)
    tab.events = []
    for kind in ("console", "pageerror", "dialog"):
        tab.on(kind, lambda event: tab.events.append(event))
    tab.on("request", lambda request: tab.events.append(request.url))
    yield tab
    tab.close()


@pytest.fixture
def page(tab, report, tmp_path):
    """The page alone, away from its folder. Whatever a test does must cause no error or request."""
    address = (tmp_path / "index.html").as_uri()
    shutil.copy(report / "index.html", tmp_path)
    tab.events.clear()
    tab.goto(f"{address}#{WIDE}")
    yield tab
    assert set(tab.events) == {address}


def column(page, table, title):
    titles = page.locator(f"{table} thead tr:last-child th").all_text_contents()
    return page.locator(
        f"{table} tbody td:nth-child({titles.index(title) + 1})"
    ).all_text_contents()


def lines(page, chart):
    drawn = page.locator(f"{chart} .plot").first.locator("[data-name]")
    return drawn.evaluate_all("lines => lines.map(line => line.dataset.name)")


def choose(page, *solvers):
    page.locator(".picker summary").click()
    for name in solvers:
        page.get_by_label(name, exact=True).check()
    page.keyboard.press("Escape")


def test_the_rankings_and_figures_follow_the_filters_which_the_address_holds(page):
    assert len(column(page, RANKING, "Solver")) == len(lines(page, PROGRESS)) == 8
    choose(page, HIGHS, CBC)
    assert set(column(page, RANKING, "Solver")) == set(lines(page, PROGRESS)) == {HIGHS, CBC}
    assert set(page.locator("#times-1 th").all_text_contents()) == {"Case", HIGHS, CBC}
    everywhere = column(page, RANKING, "Time (s)")

    page.get_by_label("Instances", exact=True).select_option("real")
    real = column(page, RANKING, "Time (s)")
    assert real != everywhere
    assert [case[:4] for case in column(page, "#times-1", "Case")] == ["ward"] * 3
    page.reload()
    assert column(page, RANKING, "Time (s)") == real

    page.get_by_label("Instances", exact=True).select_option("family-sparse")
    assert "on 3 cases" in page.locator(f"{RANKING} figcaption").text_content()
    assert column(page, RANKING, "Time (s)") not in (real, everywhere)
    page.go_back()
    page.go_back()
    assert column(page, RANKING, "Time (s)") == everywhere
    assert page.get_by_label("Instances", exact=True).input_value() == "all"


def test_chosen_solvers_are_ranked_on_the_cases_that_they_share(page):
    choose(page, HIGHS, "late")
    assert "on 1 case" in page.locator(f"{RANKING} figcaption").text_content()
    assert "Left out, since late did not run" in page.locator(".explorer .warning").text_content()
    page.get_by_label("Shared cases", exact=True).select_option(label="12 solvers on 12 cases")
    assert column(page, RANKING, "Solver") == [HIGHS]
    assert "late did not run all of these cases" in page.locator(".explorer").text_content()


def test_pointing_at_a_line_names_it_and_more_lines_are_a_click_away(page):
    page.get_by_role("button", name="All 12 lines").first.click()
    assert len(lines(page, PROGRESS)) == 12
    choose(page, HIGHS)
    path = page.locator(f"{PROGRESS} .plot .line").first
    path.evaluate("path => path.scrollIntoView({block: 'center'})")
    x, y = path.evaluate("""path => {
        const point = path.getPointAtLength(path.getTotalLength() / 2);
        const {x, y} = point.matrixTransform(path.getScreenCTM());
        return [x, y];
    }""")
    page.mouse.move(x, y)
    assert page.get_by_role("tooltip").text_content() == HIGHS


def test_a_click_on_a_case_shows_every_solver_on_it(page):
    page.get_by_text("Runs that did not finish, and why").click()
    page.locator("#failures-1 tr", has_text="late").get_by_role("link").click()
    solvers = column(page, CASE, "Solver")
    assert len(set(solvers)) == 13
    row = solvers.index("late")
    assert [column(page, CASE, title)[row] for title in ("Status", "Reason")] == [
        "error",
        "it broke",
    ]
    assert {"proved optimal", "solution, no proof"} <= set(column(page, CASE, "Status"))
    assert column(page, "#case-cases-1", "Optimum") == ["proven"]
    assert page.locator("dialog .panel-title").all_text_contents() == ["Incumbent", "Bound"]
    assert 0 < len(lines(page, "dialog")) <= 8

    title = page.locator("dialog h2").text_content()
    page.get_by_label("Next case").click()
    assert page.locator("dialog h2").text_content() != title
    page.go_back()
    page.reload()
    assert page.locator("dialog h2").text_content() == title
    page.get_by_role("button", name="Close", exact=True).click()
    assert not page.locator("dialog").is_visible()


def test_a_long_table_sorts_by_value_and_filters_by_whole_names(page):
    page.get_by_text("Every run", exact=True).click()
    for descending in (False, True):
        page.locator("#runs-1").get_by_role("button", name="Time (s)").click()
        numbers = list(map(float, column(page, "#runs-1", "Time (s)")))
        assert numbers == sorted(numbers, reverse=descending)
    page.locator("#runs-1").get_by_role("button", name="Show more").click()
    assert page.locator("#runs-1 output").text_content() == "130 of 289 rows"
    page.locator("#runs-1").get_by_label("Solver").select_option("heuristic-10")
    assert column(page, "#runs-1", "Solver") == ["heuristic-10"] * 24
    page.reload()
    page.locator("#runs-1 table").wait_for()
    assert column(page, "#runs-1", "Solver") == ["heuristic-10"] * 24


def test_navigation_filters_and_headings_stay_in_view(page):
    page.locator("nav").get_by_text("Cases").click()
    assert 0 < page.get_by_role("heading", name="Cases").bounding_box()["y"] < 250
    choose(page, HIGHS, CBC)
    assert 0 < page.get_by_role("heading", name="Cases").bounding_box()["y"] < 250
    page.get_by_text("Every run", exact=True).click()
    page.locator("#runs-1").get_by_role("button", name="Show more").click()
    page.locator("#runs-1 .scroll").evaluate("box => box.scrollIntoView({block: 'end'})")
    page.locator("#runs-1 tbody tr").last.scroll_into_view_if_needed()
    on_top = """element => {
        const {x, y, height} = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + 20, y + height / 2));
    }"""
    for part in ("nav", ".filters", "#runs-1 thead"):
        assert page.locator(part).evaluate(on_top), part


def test_a_link_to_a_section_shows_its_heading_below_the_filters(page):
    page.locator("nav").get_by_text("Progress").click()
    page.evaluate("history.scrollRestoration = 'manual'")
    page.reload()
    bar = page.locator(".filters").bounding_box()
    top = page.get_by_role("heading", name="Progress").bounding_box()["y"]
    assert bar["y"] + bar["height"] <= top < 250


def test_figures_are_legible_described_and_follow_dark_mode(page):
    overlaps = page.evaluate("""() => [...document.querySelectorAll(".panel")].flatMap(panel => {
        const boxes = [...panel.querySelectorAll(".tick")].map(x => x.getBoundingClientRect());
        const meet = (a, b) =>
            a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        return boxes.filter((a, i) => a.height < 11 || boxes.slice(0, i).some(b => meet(a, b)));
    })""")
    assert overlaps == []
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    alts = page.locator("[role=img]").evaluate_all("all => all.map(one => one.ariaLabel)")
    assert len(alts) == 5
    assert all(len(alt.split()) > 5 for alt in alts)
    background = "getComputedStyle(document.body).backgroundColor"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) == "rgb(20, 24, 29)"
    page.emulate_media(color_scheme="light")
    assert page.evaluate(background) == "rgb(255, 255, 255)"
    if page.viewport_size["width"] > 1000:
        for element in page.locator(".sides").first.locator("dl, figure").all():
            assert element.evaluate("one => one.getBoundingClientRect().bottom <= innerHeight")


def test_names_stay_text(page):
    page.get_by_label("Comparison").select_option("2")
    choose(page, *AWKWARD)
    assert set(column(page, "#ranking-heuristics-2", "Solver")) == set(AWKWARD)
    page.locator("#gaps-2 tbody").get_by_role("link").click()
    assert set(AWKWARD) <= set(column(page, CASE, "Reason"))
    assert page.locator("script").count() == 2
