"""The page's search field."""

import pytest
from pages import (
    LEVEL_HEIGHT, box_named, change, changing, chosen, click, fill_of, find, has_focus, hue, in_both_browsers,
    is_in_sight, levels, pixel, press, select, table, text, texts,
)
from profiles import callgrind, folded

pytestmark = pytest.mark.needs("chromium")

TRUNK = ";".join(f"step_{depth}" for depth in range(45))


def query(browser):
    return browser.evaluate(f"{find('#search')}.value")


def go_back(browser, to):
    with changing(browser):
        browser.evaluate("history.back()")
    browser.wait_for(f"{find('#search')}.value === '{to}'")


@in_both_browsers
def test_a_search_filters_the_table_and_lights_its_boxes(browser, show, pair):
    show(*pair)
    browser.press("/")
    press(browser, *"lex|hash")
    assert [cells[0] for cells in table(browser)] == ["hash", "lex"]
    assert text(browser, "#matched") == "2 functions, 40.0% → 80.0%"
    assert hue(fill_of(browser, "head", "lex")) == "purple"
    assert fill_of(browser, "head", "render")[3] < fill_of(browser, "head", "parse")[3] == 255


def test_the_chosen_function_does_not_look_like_a_match(browser, show, pair):
    show(*pair, fragment="#selected=none")
    plain = fill_of(browser, "head", "parse")
    select(browser, "parse")
    box = box_named(browser, "head", "parse")
    frame = pixel(browser, "head", box.x + box.width / 2, box.level * LEVEL_HEIGHT + 1)
    assert fill_of(browser, "head", "parse") == plain
    assert hue(frame) == "grey" and max(frame[:3]) < 60


@in_both_browsers
def test_a_match_below_the_cut_is_drawn_and_enter_leads_to_it(browser, show, write):
    show(write("a", folded({f"{TRUNK};tcp_sendmsg;copy": 25, "idle": 75})))
    assert "tcp_sendmsg" not in levels(browser, "base")
    browser.press("/")
    press(browser, *"tcp")
    assert text(browser, "#matched") == "1 function, 25.0%"
    assert hue(fill_of(browser, "base", "tcp_sendmsg")) == "purple"
    press(browser, "Enter")
    browser.wait_for("document.activeElement.matches('canvas')")
    assert levels(browser, "base") == ["step_44", "tcp_sendmsg", "copy"]
    assert is_in_sight(browser, "#graph-base")


def test_matches_that_stay_hidden_are_marked_at_the_cut(browser, show, write):
    stacks = {"send": 30, f"{TRUNK};send": 50, f"other;{TRUNK}": 20}
    show(write("a", folded(stacks)), fragment="#search=send")
    cut = len(levels(browser, "base")) * LEVEL_HEIGHT + 3
    assert [hue(pixel(browser, "base", share, cut)) for share in (0.25, 0.9)] == ["purple", "grey"]


def test_matches_in_thin_boxes_are_counted_and_marked(browser, show, write):
    show(write("a", folded({"main;idle": 9000, **{f"main;many;f{n};lock": 1 for n in range(3000)}})),
         fragment="#search=lock")
    box = box_named(browser, "base", "many")
    assert text(browser, "#matched") == "1 function, 25.0%"
    assert hue(pixel(browser, "base", box.x + box.width / 2, (box.level + 1) * LEVEL_HEIGHT - 3)) == "purple"
    change(browser, "#to-match")
    assert levels(browser, "base")[-1] == "lock"


def test_a_match_in_a_folded_library_is_unfolded_on_the_way_to_it(browser, show, write):
    show(write("a", folded({"main;load;malloc": 30, "main;draw": 70})), fragment="#libraries=folded&search=malloc")
    change(browser, "#to-match")
    browser.wait_for(find("#reset"))
    assert text(browser, "#trail") == "all › main › load › malloc"


def test_a_share_of_several_matches_in_a_call_graph_is_called_an_estimate(browser, show, write):
    calls = {("main", "load"): (1, 60), ("main", "lock"): (1, 10), ("load", "lock"): (1, 20)}
    show(write("a", callgrind({"main": 30, "load": 40, "lock": 30}, calls)), fragment="#search=load")
    assert text(browser, "#matched") == "1 function, 60.0%"
    show(fragment="#search=lo")
    assert text(browser, "#matched") == "2 functions, about 70.0%"


@in_both_browsers
def test_names_and_files_are_listed_under_the_field(browser, show, write):
    stacks = {"main (app.py:1);parse_all (app.py:9)": 10, "main (app.py:1);read (parser.py:3);parse (parser.py:8)": 30}
    show(write("a", folded(stacks)))
    browser.press("/")
    press(browser, *"pars")
    browser.wait_for(f"!{find('#suggestions')}.hidden")
    assert texts(browser, "#suggestions code") == ["parse", "parse_all", "parser.py"]
    with changing(browser):
        click(browser, find("#suggestions li:last-child"))
    assert (query(browser), [cells[0] for cells in table(browser)]) == ("file:parser.py", ["parse", "read"])
    browser.press("ArrowDown", "ArrowDown")
    press(browser, "Enter")
    assert chosen(browser) == "read"


@in_both_browsers
def test_typing_does_not_scroll(browser, show, write):
    show(write("a", folded({f"{TRUNK};leaf_{n}": 10 for n in range(40)})))
    browser.evaluate(f"{find('#table')}.scrollIntoView()")
    before = browser.evaluate(f"{find('#table')}.getBoundingClientRect().top")
    browser.press("/")
    press(browser, *"step_1x")
    assert browser.evaluate("scrollY") > 0
    assert browser.evaluate(f"{find('#table')}.getBoundingClientRect().top") == pytest.approx(before, abs=1)


@in_both_browsers
def test_back_restores_the_field_and_each_search_is_one_step(browser, show, pair):
    show(*pair)
    browser.press("/")
    press(browser, *"hash")
    browser.evaluate(f"{find('#search')}.select()")
    press(browser, *"lex")
    go_back(browser, "hash")
    assert [cells[0] for cells in table(browser)] == ["hash"]
    go_back(browser, "")
    assert len(table(browser)) == 6


def test_escape_in_the_field_closes_the_list_then_clears_then_leaves(browser, show, pair):
    show(*pair)
    browser.press("/")
    press(browser, *"ha")
    assert is_in_sight(browser, "#suggestions")
    browser.press("Escape")
    assert (query(browser), is_in_sight(browser, "#suggestions")) == ("ha", False)
    press(browser, "Escape")
    assert (query(browser), has_focus(browser, "#search")) == ("", True)
    browser.press("Escape")
    assert not has_focus(browser, "#search")
