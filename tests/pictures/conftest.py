import pytest
from chromium import Chromium
from pages import find
from tool import run


@pytest.fixture(scope="session")
def shared_browser():
    with Chromium() as browser:
        yield browser


@pytest.fixture
def browser(shared_browser):
    """Whatever a test does, the page must log nothing and ask for nothing but itself."""
    shared_browser.emulate()
    yield shared_browser
    shared_browser.evaluate("new Promise(requestAnimationFrame)")
    assert shared_browser.problems == []
    assert len([url for url in shared_browser.requests if not url.startswith("data:")]) == 1


@pytest.fixture
def show(browser, tmp_path):
    def open_report(*args, fragment=""):
        run("report", *args, "-o", tmp_path / "report.html")
        browser.open(tmp_path / "report.html", fragment)
        browser.wait_for(find("footer"))

    return open_report
