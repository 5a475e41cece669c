import pytest
from chromium import Chromium
from firefox import Firefox
from pages import BASE, HEAD, await_redraw, find
from profiles import STEADY, folded, write_runs
from tool import run


@pytest.fixture(scope="session")
def shared_chromium():
    with Chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def firefox():
    with Firefox() as browser:
        yield browser


@pytest.fixture
def chromium(shared_chromium):
    """Whatever a test does, the page must ask for nothing but itself."""
    shared_chromium.emulate()
    yield shared_chromium
    assert len([url for url in shared_chromium.requests if not url.startswith("data:")]) == 1


@pytest.fixture
def browser(request):
    """Chromium, unless the test is `in_both_browsers`. The page must log nothing."""
    chosen = request.getfixturevalue(getattr(request, "param", "chromium"))
    yield chosen
    chosen.evaluate("new Promise(requestAnimationFrame)")
    assert chosen.problems == []


@pytest.fixture
def show(browser, tmp_path):
    """Without arguments, it opens the last report again."""

    def open_report(*args, fragment=""):
        if args:
            run("report", *args, "-o", tmp_path / "report.html")
        browser.open(tmp_path / "report.html", fragment)
        browser.wait_for(find("footer"))
        await_redraw(browser)

    return open_report


@pytest.fixture
def pair(write):
    return write("base.folded", folded(BASE)), write("head.folded", folded(HEAD))


@pytest.fixture
def runs(write):
    base = write_runs(write, "base", {**STEADY, "main;parse;hash": 1000, "main;legacy": 800, "main;old_name": 700})
    return base, write_runs(write, "head", {**STEADY, "main;parse;hash": 3000, "main;legacy": 400, "main;renamed": 700})
