"""The SVG in a browser."""

import pytest
from pages import GO_PARSER, box, click, each, find, in_both_browsers, is_in_sight, text, texts, widths
from profiles import folded
from tool import run

pytestmark = pytest.mark.needs("chromium")

BASE = {"main;parse;hash": 100, "main;parse;lex": 100, "main;legacy": 100, "main;render": 700}
HEAD = {"main;parse;hash": 300, "main;parse;lex": 100, "main;render": 600}


@pytest.fixture
def picture(write, tmp_path):
    path = tmp_path / "flame.svg"
    run("flame", "--width", 1032, write("base", folded(BASE)), write("head", folded(HEAD)), "-o", path)
    return path


@in_both_browsers
def test_a_zoom_applies_to_all_graphs_on_one_scale(browser, picture):
    browser.open(picture)
    before = widths(browser, "base"), texts(browser, "text:is(.caption, .graph *)")
    click(browser, box("base", "parse"))
    assert texts(browser, ".band .caption") == ["Base parse 200 (+200)", "Head parse 400 (+200)", "Change parse +200"]
    assert widths(browser, "head") == dict(all=1000, main=1000, parse=1000, hash=750, lex=250)
    assert widths(browser, "base") == dict(all=500, main=500, parse=500, hash=250, lex=250)
    assert widths(browser, "gain") == dict(all=500, main=500, parse=500, hash=500)
    assert widths(browser, "loss") == {}
    assert browser.evaluate(f"{box('base', 'hash')}.lastChild.textContent") == "hash 100 (+200)"
    click(browser, find("#reset"))
    assert (widths(browser, "base"), texts(browser, "text:is(.caption, .graph *)")) == before


def test_deleted_code_can_be_zoomed_into(browser, picture):
    browser.open(picture)
    click(browser, box("base", "legacy"))
    assert widths(browser, "head") == {}
    assert widths(browser, "loss")["legacy"] == widths(browser, "base")["legacy"] > 950
    browser.press("Escape")
    assert widths(browser, "head")["all"] == 1000


@in_both_browsers
def test_a_search_counts_nested_matches_once(browser, picture):
    browser.open(picture)
    browser.move(1, 1)
    browser.press("/", *"PARSE|hash")
    assert set(each(browser, "#head .match title", "e.textContent.split('\\n')[0]")) == {"parse", "hash"}
    assert "20.0% of the base, 40.0% of the head" in text(browser, "#status")
    browser.press("(")
    assert text(browser, "#status") == "Nothing matches"


def test_a_link_can_carry_a_search(browser, picture):
    browser.open(picture, "?s=legacy")
    assert each(browser, ".match", "e.parentNode.id") == ["base", "loss"]


def test_hovering_marks_the_same_stack_in_each_graph(browser, picture):
    browser.open(picture)
    place = browser.evaluate(f"{box('head', 'hash')}.getBoundingClientRect().toJSON()")
    browser.move(place["x"] + 5, place["y"] + 5)
    assert each(browser, ".hovered", "e.parentNode.id") == ["base", "head", "gain"]
    assert "total 100 → 300 (+200, +200%)" in text(browser, "#status")


@pytest.fixture
def open_flame(browser, tmp_path):
    def open_picture(*args, suffix=""):
        run("flame", *args, "-o", tmp_path / "flame.svg")
        browser.open(tmp_path / "flame.svg", suffix)

    return open_picture


@in_both_browsers
def test_a_real_pair_fits_two_screens_with_controls_on_top(browser, open_flame):
    open_flame(*GO_PARSER)
    assert browser.evaluate("document.documentElement.getBoundingClientRect().height") <= 1800
    assert is_in_sight(browser, "#search")
    click(browser, box("base", "main.worker"))
    browser.evaluate("scrollTo(0, 0)")
    assert is_in_sight(browser, "#reset")


def test_each_caption_is_in_the_panel_of_its_graph(browser, picture):
    browser.open(picture)
    edges = "['.panel', '.caption', '.graph'].map((part) => e.querySelector(part).getBoundingClientRect().toJSON())"
    bands = each(browser, ".band", edges)
    assert len(bands) == 3
    for panel, caption, graph in bands:
        assert panel["top"] <= caption["top"] < caption["bottom"] <= graph["top"] < graph["bottom"] <= panel["bottom"]


def test_a_search_counts_boxes_that_are_too_thin_to_draw(browser, open_flame, write):
    stacks = {"main;idle": 90_000, **{f"main;f{n};lock": 1 for n in range(30_000)}}
    open_flame(write("a", folded(stacks)), suffix="?s=lock")
    assert text(browser, "#status").startswith("Matches hold 25.0% of the profile. Its boxes are too thin to draw")


def test_a_cut_is_marked_and_a_search_leads_below_it(browser, open_flame, write):
    open_flame("--depth", 10, write("a", ";".join(f"f{depth}" for depth in range(40)) + " 1\n"))
    assert list(widths(browser, "profile"))[-1] == "f9"
    assert browser.evaluate(f"{find('.cut')}.getBBox().width") > 1000
    browser.move(1, 1)
    browser.press("/", *"f35")
    assert browser.evaluate(f"{find('.match-cut')}.getBBox().width") > 1000
    browser.press("Enter")
    assert list(widths(browser, "profile")) == [f"f{depth}" for depth in range(29, 40)]
    assert browser.evaluate(f"{find('.cut')}.getBBox().width") == 0
