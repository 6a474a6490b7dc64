import json

import pytest

import reportgen
from tests import awkward
from tests.support import model, prose


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report, and afterwards fails the test on any request, console message, error or dialog."""
    trouble = []

    def open_report(report, **options):
        url = report.save(tmp_path / "report.html").as_uri()
        page = browser.new_page(**options)
        page.on("request", lambda sent: sent.url == url or sent.url.startswith("data:") or trouble.append(sent.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda happening: trouble.append(happening))
        page.goto(url)
        return page

    yield open_report
    assert trouble == []


def sideways_scroll(page):
    return page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")


@pytest.mark.parametrize("width", [320, 1400])
def test_housing(visit, housing, width):
    page = visit(housing, viewport={"width": width, "height": 800})
    assert sideways_scroll(page) == 0
    assert page.evaluate("[...document.links].filter(link => !document.getElementById(link.hash.slice(1))).length") == 0
    assert page.locator("nav a").count() >= 9
    assert page.locator("figure svg[aria-label]").count() == len(housing.page().document.panels)


@pytest.mark.parametrize("make", awkward.REPORTS)
def test_awkward_reports_fit_a_phone(visit, make):
    assert sideways_scroll(visit(make(), viewport={"width": 320, "height": 800})) == 0


def test_text_stays_text(visit):
    page = visit(awkward.hostile())
    assert page.locator("h1").inner_text() == page.title() == awkward.HOSTILE
    assert page.locator("img, link[rel=attachment]").count() == 0
    assert "</script>" in page.locator("#explorer [role=status]").inner_text()


def test_the_page_is_complete_without_javascript(visit, housing):
    page = visit(housing, java_script_enabled=False)
    assert page.locator("#explorer").is_hidden()
    assert page.locator("#bowl svg").first.is_visible()


def weights_on(page):
    return json.loads(page.locator("#explorer").get_attribute("data-weights"))


@pytest.mark.parametrize(
    ("data", "formula", "settings"),
    [
        ("line", "y ~ 0 + x", {"start": [0.1], "learning_rate": 0.01}),
        ("housing", "price ~ room_num", {"learning_rate": 0.01, "loss": "half_mse"}),
        ("housing", "price ~ room_num + nox", {"learning_rate": 0.005, "momentum": 0.6}),
    ],
)
def test_the_explorer_takes_the_same_steps_as_python(visit, data, formula, settings):
    settings |= {"scale": False}
    page = visit(reportgen.report(data, formula, gradient_descent=settings))
    for steps in range(1, 5):
        page.get_by_role("button", name="Step").click()
        wanted = model(data, formula, gradient_descent=settings | {"steps": steps})["gradient_descent"]["estimates"]
        assert weights_on(page) == pytest.approx(wanted, rel=1e-12)


def test_the_explorer_by_keyboard_and_touch(visit, housing):
    page = visit(housing, has_touch=True)
    status = page.locator("#explorer [role=status]")
    at_start = status.inner_text()
    page.get_by_label("Weight of room_num").press("End")
    assert weights_on(page)[1] > 0 and status.inner_text() != at_start
    page.get_by_role("button", name="Reset").tap()
    assert status.inner_text() == at_start
    page.get_by_label("Learning rate", exact=False).last.press("End")
    page.get_by_role("button", name="Play").press("Enter")
    status.filter(has_text="diverged").wait_for()


def test_the_student_s_own_voice(visit, write):
    write("h1 { color: rgb(1, 2, 3) } </style><script>alert(1)</script>", "own.css")
    spec = "data: housing\nauthor: A. Student\ncourse: Statistics 101\nnote: My **own** words.\nomit: [working, code]\n"
    spec += "output: {stylesheet: own.css}\nmodels:\n  - {formula: price ~ age, note: '- one point'}"
    report = reportgen.report(write(spec, "a.yaml"))
    page = visit(report)
    assert page.locator("h1").evaluate("title => getComputedStyle(title).color") == "rgb(1, 2, 3)"
    assert page.locator(".byline").inner_text() == "A. Student · Statistics 101"
    assert page.locator("strong:text-is('own'), li:text-is('one point')").count() == 2
    assert "The working" not in prose(report) and page.locator("pre").count() == 0
