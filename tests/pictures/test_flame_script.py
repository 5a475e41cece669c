"""The SVG in a browser."""

import pytest
from pages import box, click, each, find, text, widths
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


def test_a_zoom_applies_to_all_graphs_on_one_scale(browser, picture):
    browser.open(picture)
    before = widths(browser, "base"), each(browser, ".graph text", "e.textContent")
    click(browser, box("base", "parse"))
    assert widths(browser, "head") == dict(all=1000, main=1000, parse=1000, hash=750, lex=250)
    assert widths(browser, "base") == dict(all=500, main=500, parse=500, hash=250, lex=250)
    assert widths(browser, "gain") == dict(all=500, main=500, parse=500, hash=500)
    assert widths(browser, "loss") == {}
    assert browser.evaluate(f"{box('base', 'hash')}.lastChild.textContent") == "hash 100 (+200)"
    click(browser, find("#reset"))
    assert (widths(browser, "base"), each(browser, ".graph text", "e.textContent")) == before


def test_deleted_code_can_be_zoomed_into(browser, picture):
    browser.open(picture)
    click(browser, box("base", "legacy"))
    assert widths(browser, "head") == {}
    assert widths(browser, "loss")["legacy"] == widths(browser, "base")["legacy"] > 950
    browser.press("Escape")
    assert widths(browser, "head")["all"] == 1000


def test_a_search_counts_nested_matches_once(browser, picture):
    browser.open(picture)
    browser.move(1, 1)
    browser.press("/", *"PARSE|hash")
    assert set(each(browser, "#head .match title", "e.textContent.split('\\n')[0]")) == {"parse", "hash"}
    assert "20.0% of the base, 40.0% of the head" in text(browser, "#status")
    browser.press("(")
    assert "nothing" in text(browser, "#status")


def test_a_link_can_carry_a_search(browser, picture):
    browser.open(picture, "?s=legacy")
    assert each(browser, ".match", "e.parentNode.id") == ["base", "loss"]


def test_hovering_marks_the_same_stack_in_each_graph(browser, picture):
    browser.open(picture)
    place = browser.evaluate(f"{box('head', 'hash')}.getBoundingClientRect().toJSON()")
    browser.move(place["x"] + 5, place["y"] + 5)
    assert each(browser, ".hovered", "e.parentNode.id") == ["base", "head", "gain"]
    assert "total 100 → 300 (+200, +200%)" in text(browser, "#status")
