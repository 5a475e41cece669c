"""The page's flame graphs."""

from xml.etree import ElementTree

import pytest
from pages import (
    LEVEL_HEIGHT, box_named, boxes, change, changing, chosen, click, click_box, each, fill_of, find, hue,
    in_both_browsers, is_in_sight, levels, pixel, press, select, spot, text, texts,
)
from profiles import STEADY, callgrind, folded, write_runs
from tool import ROOT, run

pytestmark = pytest.mark.needs("chromium")

DEEP = [f"step_{depth}" for depth in range(60)]


@in_both_browsers
def test_graphs_share_a_scale_and_a_pointer(browser, show, pair):
    show(*pair, fragment="#graphs=all")
    shares = {graph: {box.name: round(box.width, 2) for box in boxes(browser, graph) if box.level == 2}
              for graph in ("base", "head", "delta")}
    assert shares == {
        "base": dict(parse=0.2, render=0.2, legacy=0.1),
        "head": dict(parse=0.8, render=0.2),
        "delta": dict(parse=0.6, legacy=0.1),
    }
    browser.move(*spot(browser, "head", "hash"))
    assert text(browser, "#tooltip") == "hash total 100 → 700 self 100 → 700 change +600 (+600%)"
    assert each(browser, "#pictures .cursor", "e.closest('.band').id") == ["band-base", "band-head", "band-delta"]
    assert [hue(fill_of(browser, "base", name)) for name in ("legacy", "parse", "render")] == ["blue", "orange", "grey"]


def test_boxes_have_the_svg_s_colours(browser, show):
    sides = ROOT / "examples" / "base", ROOT / "examples" / "head"
    show(*sides, fragment="#graphs=base&selected=none")
    groups = ElementTree.fromstring(run("flame", *sides).stdout).find(".//{*}g[@id='base']")
    in_svg = sorted((group[0].text.split("\n")[0], group[1].get("fill")) for group in groups)
    colors = [(box.name, pixel(browser, "base", box.x + box.width / 2, box.level * LEVEL_HEIGHT + 1))
              for box in boxes(browser, "base")]
    assert sorted((name, f"#{bytes(color[:3]).hex()}") for name, color in colors) == in_svg


@in_both_browsers
def test_a_zoom_follows_across_graphs_and_into_the_url(browser, show, pair):
    show(*pair, fragment="#graphs=all")
    click_box(browser, "head", "parse")
    assert (text(browser, "#trail"), chosen(browser)) == ("all › main › parse", "parse")
    show(fragment=browser.evaluate("location.hash"))
    assert levels(browser, "head") == levels(browser, "base") == ["main", "parse", "hash lex"]
    assert [round(box_named(browser, graph, "parse").width, 2) for graph in ("base", "head")] == [0.25, 1]
    assert texts(browser, "#pictures h3") == [
        "Base 200", "Head 800", "Change +600; rises on the left, falls on the right"
    ]


def test_back_undoes_a_zoom(browser, show, pair):
    show(*pair, fragment="#graphs=all")
    click_box(browser, "base", "legacy")
    assert text(browser, "#band-head h3") == "Head no cost here"
    browser.evaluate("history.back()")
    browser.wait_for(f"!{find('#trail button')}")
    assert text(browser, "#band-head h3") == "Head 1,000"


@in_both_browsers
def test_escape_goes_back_one_zoom_at_a_time(browser, show, pair):
    show(*pair)
    for name in ("parse", "hash"):
        click_box(browser, "head", name)
    press(browser, "Escape")
    assert text(browser, "#trail") == "all › main › parse"
    press(browser, "Escape")
    assert (texts(browser, "#trail button"), chosen(browser)) == ([], "hash")
    press(browser, "Escape")
    assert chosen(browser) is None


def test_shape_and_direction_switch(browser, show, pair):
    show(*pair)
    for value in ("bottom-up", "flame"):
        change(browser, f"#pictures [value={value}]")
    assert levels(browser, "head") == ["main main", "parse main parse", "hash render lex", "all"]


def test_boxes_say_new_gone_renamed_and_moved(browser, show, write):
    base = {**STEADY, "main;legacy": 2000, "main;old_name": 700, "main;outer": 900, "main;outer;inner": 1500}
    head = {**STEADY, "main;steady_0;fresh": 9000, "main;new_name": 700, "main;outer": 2400}
    show(write_runs(write, "base", base), write_runs(write, "head", head), fragment="#graphs=all")
    tags = {box.name: box.tag for graph in ("base", "head") for box in boxes(browser, graph) if box.tag}
    assert tags == dict(legacy="gone", fresh="new", new_name="renamed", inner="moved")
    assert hue(fill_of(browser, "head", "new_name")) == "green"
    assert hue(fill_of(browser, "head", "steady_7")) == "grey"


@in_both_browsers
def test_library_frames_fold_into_their_callers(browser, show, write):
    show(write("a", folded({"main;qsort;compare": 60, "main;qsort": 10, "main;malloc": 20, "main;compare": 10})))
    assert levels(browser, "base")[2:] == ["qsort malloc compare", "compare"]
    change(browser, "#libraries")
    assert levels(browser, "base") == ["all", "main", "compare"]
    assert box_named(browser, "base", "compare").lines[0] == "total 70 (70.0%)"
    change(browser, "#pictures [value=bottom-up]")
    assert {box.name: box.lines[0] for box in boxes(browser, "base") if box.level == 1} == {
        "compare": "cost by this path 70 (70.0%)", "main": "cost by this path 30 (30.0%)"
    }


def test_folded_self_cost_does_not_borrow_the_verdict_of_a_callee(browser, show, write):
    sides = [write_runs(write, f"{n}", {**STEADY, "main;scan": 2000, "main;scan;name;malloc": n}) for n in (900, 4000)]
    show(*sides, fragment="#libraries=folded&direction=bottom-up&selected=none")
    roots = {box.name: box.lines[-1] for box in boxes(browser, "head") if box.level == 1}
    assert roots["name"].startswith("regressed for this function as a cause")
    assert roots["scan"].startswith("no evidence for the self cost of this function")


def test_boxes_of_a_call_graph_are_called_estimates(browser, show, write):
    show(write("a", callgrind({"main": 10, "f": 90}, {("main", "f"): (1, 90)})))
    select(browser, "main")
    assert box_named(browser, "base", "f").lines[0] == "estimated total 90 (90.0%)"
    assert box_named(browser, "callees", "f").lines[0] == "total 90 (90.0%)"


def test_recursion_folds_whether_direct_or_not(browser, show, write):
    show(write("a", folded({"main;walk;walk;leaf": 30, "main;walk;visit;walk;visit;leaf": 50, "main;walk;leaf": 10})))
    change(browser, "#recursion")
    assert levels(browser, "base") == ["all", "main", "walk", "visit leaf", "leaf"]
    assert [box.lines[0] for box in boxes(browser, "base")[2:5]] == [
        "total 90 (100.0%)", "total 50 (55.6%)", "total 40 (44.4%)"
    ]


def test_a_cut_is_marked_where_stacks_go_on_and_nowhere_else(browser, show, write):
    show(write("a", folded({";".join(DEEP): 60, ";".join(["other", *DEEP[:22]]): 40})))
    shown = len(levels(browser, "base"))

    def is_marked(start):
        return any(pixel(browser, "base", start + step / 1000, shown * LEVEL_HEIGHT + 3)[3] for step in range(4))

    assert (shown, is_marked(0.3), is_marked(0.8)) == (24, True, False)
    assert "A dotted line marks hidden levels" in text(browser, "#notes")
    click(browser, find("#band-base .more"))
    assert levels(browser, "base")[-1] == DEEP[-1]
    assert "dotted" not in text(browser, "#notes")


@in_both_browsers
def test_a_deep_path_is_whole_and_stays_in_sight_with_its_reset(browser, show, write):
    show(write("a", ";".join(DEEP + [f"inner_{depth}" for depth in range(80)]) + " 1\n"), fragment="#search=step_59")
    change(browser, "#to-match")
    assert texts(browser, "#trail button") == ["all", *DEEP]
    click(browser, find("#band-base .more"))
    browser.evaluate(f"{find('#graph-base')}.scrollIntoView({{block: 'end'}})")
    assert not is_in_sight(browser, "#pictures h2")
    assert is_in_sight(browser, "#reset") and is_in_sight(browser, "#trail button:last-child")
    with changing(browser):
        browser.evaluate("document.querySelectorAll('#trail button')[2].click()")
    assert text(browser, "#trail") == "all › step_0 › step_1"
    change(browser, "#reset")
    assert levels(browser, "base")[0] == "all"


def test_the_deepest_levels_are_pruned(browser, show, write):
    show(write("a", ";".join(f"f{depth % 50}" for depth in range(100_000)) + " 1\n"))
    assert "Levels beyond 10,000 are pruned" in text(browser, "#notes")


def test_pruned_boxes_are_noted_and_their_cost_stays(browser, show, write):
    """Each of these stacks is a branch of its own: 1,100,000 nodes, which is over the budget."""
    trunk = ";".join(f"f{depth}" for depth in range(999))
    show(write("a", folded({"wide": 1000, **{f"start{i};{trunk}": 1 for i in range(1100)}})))
    assert "Pruned: 1,100,000 nodes of at most 1 each" in text(browser, "#notes")
    assert text(browser, "#band-base h3") == "Profile 2,100"
    change(browser, "#pictures [value=bottom-up]")
    assert levels(browser, "base") == ["all", "f998 wide"]
