"""The page of a history, worked with the mouse and the keys."""

import pytest
from pages import await_redraw, bounds, click, each, find, text
from profiles import callgrind
from simulated_history import History, creep, step
from tool import ask, run

pytestmark = pytest.mark.needs("chromium")

EDITS = [step("task2", 1.3, 10), step("task1", 0.7, 25), creep("task3", 0.01), step("task4", 1.6, 32, 33)]


@pytest.fixture
def open_history(browser, tmp_path):
    def open_page(*operands, fragment=""):
        run("history", *operands, "-o", "page.html", cwd=tmp_path)
        browser.open(tmp_path / "page.html", fragment)
        browser.wait_for(find("svg path"))
        await_redraw(browser)  # it replaces the flags, which would lose a click in progress
        return ask("history", *operands, cwd=tmp_path)

    return open_page


@pytest.fixture
def names(tmp_path):
    return History(edits=EDITS).write(tmp_path)


def test_it_lists_and_draws_what_the_json_has(browser, open_history, names):
    document = open_history(*names)
    assert each(browser, "#changes h2", "e.textContent") == ["Steps", "Crept up", "Did not last"]
    assert each(browser, "article .what code", "e.textContent") == ["task2", "task1", "task3", "task4"]
    found = [document["steps"][0]["causes"][0], document["steps"][1]["causes"][0], document["drifts"][0],
             document["reverted"][0]["causes"][0]]
    assert each(browser, "article .what strong", "e.textContent") == [f"{one['estimate']:+,.0f}" for one in found]
    assert each(browser, "figcaption code", "e.textContent") == [series["name"] for series in document["series"]]
    assert set(each(browser, "path.dots", "e.getAttribute('d').split('M').length - 1")) == {40}
    first, last = (document["versions"][index]["level"] for index in (0, -1))
    assert f"{first:,.0f} → {last:,.0f}" in text(browser, "#summary")


def test_a_flag_stands_between_its_versions_and_leads_to_its_causes(browser, open_history, names):
    open_history(*names)
    axis, flag = bounds(browser, find(".axis")), bounds(browser, find(".flags a[href='#step-2']"))
    assert (flag["x"] + flag["width"] / 2 - axis["x"]) / axis["width"] == pytest.approx(25 / 40, abs=0.002)
    click(browser, find(".flags a[href='#step-2']"))
    browser.wait_for(find("#step-2.chosen"))
    assert "v0024 → v0025" in text(browser, "article.chosen") and "task1" in text(browser, "article.chosen")
    assert each(browser, "figure.chosen code", "e.textContent") == ["task1"]


def test_a_link_opens_at_its_change_on_a_phone(browser, open_history, names):
    browser.emulate(390, 700)
    open_history(*names, fragment="#drift-1")
    browser.wait_for(find("#drift-1.chosen"))
    area = browser.evaluate(f"{find('#drift-1')}.getBoundingClientRect().toJSON()")
    assert 0 <= area["top"] and area["bottom"] <= 701
    assert browser.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_mouse_and_the_keys_read_a_version(browser, open_history, names):
    document = open_history(*names)
    area = bounds(browser, find("figure svg"))
    browser.move(area["x"] + area["width"] * 7.5 / 40, area["y"] + 20)
    browser.wait_for(f"{find('#place b')}?.textContent === 'v0007'")
    assert each(browser, "figcaption output", "e.textContent")[1] == f"{document['series'][0]['costs'][7]:,.0f}"
    browser.evaluate(f"{find('.plots')}.focus()")
    browser.press("ArrowRight")
    assert text(browser, "#place").startswith("v0008, 3 runs")


def test_names_stay_text(browser, open_history, write):
    name = "</script><img src=x onerror=alert(1)>"
    write("<i>a", callgrind({name: 1000}))
    write("<i>b", callgrind({name: 2000}))
    open_history("<i>a", "<i>b")
    assert text(browser, "article .what code") == name and text(browser, "h1") == "History from <i>a to <i>b"
    assert each(browser, "img, i", "1") == []
