"""The timeline in a browser."""

import pytest
from pages import box, click, each, find, text, widths
from timed_profiles import PHASES, trace_events
from tool import run

pytestmark = pytest.mark.needs("chromium")


@pytest.fixture(autouse=True)
def picture(browser, write, tmp_path):
    base, head = write("base", trace_events(PHASES[:3])), write("head", trace_events(PHASES))
    run("timeline", "--width", 1032, base, head, "-o", tmp_path / "timeline.svg")
    browser.open(tmp_path / "timeline.svg")


def ticks(browser):
    return each(browser, ".axis text", "e.textContent")


def test_a_click_zooms_both_sides_and_a_reset_draws_what_the_file_did(browser):
    before = widths(browser, "head"), ticks(browser)
    click(browser, box("head", "work"))
    assert widths(browser, "base") == widths(browser, "head") == dict(main=1000, work=1000, parse=750)
    assert ticks(browser)[:2] == ["20 ms", "25 ms"]
    click(browser, find("#reset"))
    assert (widths(browser, "head"), ticks(browser)) == before


def test_a_drag_zooms_to_its_stretch(browser):
    y = browser.evaluate(f"{box('head', 'main')}.getBoundingClientRect().y") + 5
    for kind, x in [("mousePressed", 516), ("mouseMoved", 600), ("mouseReleased", 716)]:
        browser.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
    assert widths(browser, "head") == dict(main=1000, work=500, save=500)
    assert widths(browser, "base") == dict(main=500, work=500)


def test_a_search_marks_spans_and_counts_nested_ones_once(browser):
    browser.press("/", *"work|parse|save")
    assert len(each(browser, ".match", "1")) == 5
    assert text(browser, "#status") == "Matching boxes cover 40.0 ms of the base, 80.0 ms of the head"
