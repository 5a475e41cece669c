"""The page by keyboard, on a phone, through a shared link, and under axe-core's rules."""

import pytest
from edited_programs import BASE, SELF, sampled, trees
from pages import (
    GO_PARSER, await_redraw, changing, choose, chosen, click, each, find, has_focus, in_both_browsers, is_in_sight,
    named, press, select, spot, text, texts,
)
from profiles import STEADY, write_runs
from timed_profiles import PHASES, perf_script
from tool import ROOT

pytestmark = pytest.mark.needs("chromium")

AXE = ROOT / "build-tools" / "node_modules" / "axe-core" / "axe.min.js"
PHONE = (360, 740)


def focus(browser, element):
    browser.evaluate(f"{element}.focus()")


@in_both_browsers
def test_keys_walk_and_zoom_a_graph(browser, show, pair):
    show(*pair)
    focus(browser, find("#graph-head canvas"))
    browser.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight")
    assert text(browser, "#tooltip code") == "render"
    browser.press("ArrowLeft")
    press(browser, "Enter")
    assert text(browser, "#trail") == "all › main › parse"
    assert has_focus(browser, "#graph-head canvas")


@in_both_browsers
def test_the_focus_follows_a_choice_and_returns_on_closing(browser, show, pair):
    show(*pair)
    focus(browser, find("#table tbody button"))
    browser.press("ArrowDown")
    press(browser, "Enter")
    assert (chosen(browser), has_focus(browser, "#details")) == ("legacy", True)
    browser.press("Tab")
    assert has_focus(browser, "#locate")
    press(browser, "Escape")
    assert chosen(browser) is None
    assert browser.evaluate(f"document.activeElement === {named('legacy')}")


def test_the_focus_stays_in_its_section_when_what_had_it_goes(browser, show, write):
    show(write("a", perf_script(PHASES)), fragment="#stretch=0_0_1000000_60000000")
    focus(browser, find("#graph-spans canvas"))
    press(browser, "Escape")
    assert has_focus(browser, "#timeline")
    for name in ("parse", "work"):
        select(browser, name)
    focus(browser, find("#callers .name button"))
    browser.evaluate("history.back()")
    browser.wait_for(f"{find('#details h2')}.textContent === 'parse'")
    assert has_focus(browser, "#details")


def test_the_keyboard_reaches_each_run_s_value(browser, show, runs):
    show(*runs)
    focus(browser, find("#unselect"))
    browser.press("Tab", "Tab", "Tab")
    assert has_focus(browser, "#details .total summary")
    browser.press("Enter")
    assert is_in_sight(browser, "#details .total .dots p")


@pytest.mark.parametrize("size", [(1366, 768), PHONE])
def test_a_shared_link_opens_at_what_it_chose(browser, show, size):
    browser.emulate(*size)
    show(*GO_PARSER)
    select(browser, "runtime.mallocgc")
    show(fragment=browser.evaluate("location.hash"))
    assert chosen(browser) == "runtime.mallocgc" and is_in_sight(browser, "#details h2")
    with changing(browser):
        click(browser, find("#locate"))
    show(fragment=browser.evaluate("location.hash"))
    assert is_in_sight(browser, "#reset")


def test_a_phone_shows_whole_names_without_sideways_scrolling(browser, show, write):
    browser.emulate(*PHONE)
    name = "com.shop.checkout.pricing.DiscountCalculator.applyTo"
    stacks = {f"main;{name}Basket;{name}Line": 1000, f"main;{'Long' * 60}": 500}
    show(*[write_runs(write, f"{n}", {**STEADY, **{s: n * cost for s, cost in stacks.items()}}) for n in (1, 3)])
    select(browser, f"{name}Line")
    assert is_in_sight(browser, "#details h2")
    assert {f"{name}Line", f"{name}Basket"} <= set(texts(browser, "#table .name"))
    assert browser.evaluate("document.documentElement.scrollWidth") == 360
    assert set(each(browser, ".card, button.name, td.name", "e.scrollWidth - e.clientWidth")) == {0}


def test_a_narrow_table_keeps_the_verdict_and_the_sorted_column(browser, show, runs):
    browser.emulate(*PHONE)
    show(*runs)

    def columns():
        return [key for key in each(browser, "#table th button", "e.offsetWidth && e.value") if key]

    assert columns() == ["name", "verdict", "self-change"]
    choose(browser, "sort", "head-total")
    assert columns() == ["name", "verdict", "head-total"]


def test_a_first_tap_shows_the_tooltip_and_a_second_zooms(browser, show, pair):
    browser.emulate(*PHONE)
    show(*pair)
    place = spot(browser, "head", "parse")
    await_redraw(browser)  # it scrolled
    browser.tap(*place)
    browser.wait_for(f"!{find('#tooltip')}.hidden")
    assert text(browser, "#tooltip") == "parse total 200 → 800 change +600 (+300%) Tap again to zoom."
    with changing(browser):
        browser.tap(*place)
    assert text(browser, "#trail") == "all › main › parse"


def violations(browser):
    browser.evaluate(f"{AXE.read_text()}; 0")
    return browser.evaluate("""axe.run().then(({violations}) =>
        violations.flatMap(({id, nodes}) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`)))""")


@pytest.mark.needs("git")
@pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed; scripts/test --all installs it")
@pytest.mark.parametrize("size, scheme", [((1366, 900), "light"), ((1366, 900), "dark"), (PHONE, "light")])
def test_axe_finds_no_violation(browser, show, write, runs, size, scheme):
    browser.emulate(*size, scheme)
    hot = "sum = sum * 31 + *key;"
    edited = BASE.replace(hot, f"{hot} /* slower */")
    sides = sampled(write, "before", BASE, SELF), sampled(write, "after", edited, {**SELF, hot: 9000})
    show(*sides, *trees(write, BASE, edited))
    browser.evaluate("document.querySelectorAll('details').forEach((e) => (e.open = true))")
    assert violations(browser) == []
    show(*runs, fragment="#graphs=all")
    browser.press("/")
    press(browser, *"ha", "Enter")
    browser.press("/", "ArrowDown")
    assert violations(browser) == []
    show(write("timed", perf_script(PHASES)), fragment="#stretch=0_0_1000000_60000000&selected=1")
    assert violations(browser) == []
