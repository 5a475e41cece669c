"""Narrowing the page to a stretch of one run, or to a thread."""

import re

import pytest
from pages import (
    bounds, change, changing, choose, chosen, each, find, in_both_browsers, levels, printed, table, text, texts,
)
from profiles import perf_script as counted_script
from timed_profiles import MS, PHASES, WRITERS, perf_script
from tool import ask

pytestmark = pytest.mark.needs("chromium")

SLOWER = [("main;load", 20), ("main;work;parse", 130), ("main;work", 10), ("main;save", 40)]


def drag(browser, side, start, end):
    """From one share of the time axis to another, over the first thread."""
    area = bounds(browser, find(f"#track-{side} canvas"))
    with changing(browser):
        browser.drag(area["x"] + start * area["width"], area["y"] + 10, area["x"] + end * area["width"])
    return [int(time) for time in re.search(r"stretch=\d_\d_(\d+)_(\d+)", browser.evaluate("location.hash")).groups()]


def check_against_top(browser, start, end, *args):
    document = ask("top", "--from", f"{start}ns", "--to", f"{end}ns", *args)
    assert printed(text(browser, "#totals")) == [document["total"]]
    assert {name: printed(f"{own} {total}") for name, own, _, total, _ in table(browser)} == {
        function["name"]: [function["self"], function["total"]] for function in document["functions"]
    }


@in_both_browsers
def test_a_dragged_stretch_gives_the_figures_of_that_run(browser, show, write):
    base, head = write("base", perf_script(PHASES)), write("head", perf_script(SLOWER))
    show(base, head)
    start, end = drag(browser, 1, 0.5, 0.9)
    assert (start, end) == pytest.approx((100 * MS, 180 * MS), abs=2 * MS)
    check_against_top(browser, start, end, head)
    assert "the head's run head alone" in text(browser, "#narrowing")
    assert (texts(browser, ".badge"), chosen(browser)) == ([], "parse")
    assert levels(browser, "spans") == ["main", "work save", "parse"]
    check_against_top(browser, *drag(browser, 0, 0.2, 0.05), base)
    change(browser, "#whole")
    assert text(browser, "#totals") == "0.100 s → 0.200 s"


@pytest.mark.parametrize("writer", WRITERS)
def test_a_typed_stretch_equals_top_in_each_format_with_times(browser, show, write, writer):
    path = write("a", writer(PHASES))
    show(path)
    for field, value in (("from", "12.5"), ("to", "55")):
        browser.evaluate(f"{find(f'#track-0 [name={field}]')}.select()")
        browser.press(*value)
    with changing(browser):
        browser.press("Enter")
    check_against_top(browser, 12_500_000, 55 * MS, path)


def test_a_stretch_and_a_thread_combine(browser, show, write):
    path = write("a", perf_script(PHASES, "ui 7/7") + perf_script([("main;hash", 100)], "worker 7/8"))
    show(path)
    assert sorted(name.split()[0] for name in texts(browser, "#track-0 .names span")) == ["ui", "worker"]
    stretch = drag(browser, 0, 0.1, 0.4)
    check_against_top(browser, *stretch, path)
    choose(browser, "subset", "thread=ui")
    check_against_top(browser, *stretch, "--thread", "ui", path)


def test_a_profile_without_times_has_no_timeline(browser, show, pair):
    show(*pair)
    assert browser.evaluate(f"{find('#timeline')}.hidden")


def test_threads_beyond_the_menu_are_noted(browser, show, write):
    show(write("a", counted_script([(f"t{i}x {i}", "main", i) for i in range(1, 20)])))
    assert each(browser, "#subset [label=thread] option", "e.value") == [f"thread=t{i}x" for i in range(19, 3, -1)]
    assert text(browser, "#subset option:disabled") == "3 more: use --thread or --label"


def test_a_thread_that_one_side_lacks_gets_a_caution(browser, show, write):
    sides = [counted_script([("ui 7", "main;draw", 10), (f"{name} 8", "main;hash", 50)]) for name in ("old", "new")]
    show(write("base", sides[0]), write("head", sides[1]), fragment="#subset=thread%3Dnew")
    assert any(words.startswith("Only the head has this thread") for words in texts(browser, ".caution"))
