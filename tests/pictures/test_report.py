"""The page in a browser."""

import re

import pytest
from pages import choose, click, each, find, hover, hue, pixel, select, settle, show_all, spot, table, text
from profiles import STEADY, callgrind, folded, perf_script, write_runs
from tool import FIXTURES, ask, row, run

pytestmark = pytest.mark.needs("chromium")

BASE = {"main;legacy": 100, "main;parse;hash": 100, "main;parse;lex": 100, "main;render": 200}
HEAD = {"main;parse;hash": 700, "main;parse;lex": 100, "main;render": 200}


@pytest.fixture
def pair(write):
    return write("base.folded", folded(BASE)), write("head.folded", folded(HEAD))


@pytest.fixture
def runs(write):
    base = write_runs(write, "base", {**STEADY, "main;parse;hash": 1000, "main;legacy": 800, "main;old_name": 700})
    return base, write_runs(write, "head", {**STEADY, "main;parse;hash": 3000, "main;legacy": 400, "main;renamed": 700})


def numbers(words):
    return [float(number.replace(",", "")) for number in re.findall(r"[-+]?\d[\d,]*\.?\d*", words)]


def as_printed(value):
    """Counts are printed whole, or with three digits."""
    return pytest.approx(value, abs=0.5 if abs(value) >= 99 else abs(value) / 199)


def test_the_answer_equals_diff(browser, show, runs):
    show(*runs)
    document = ask("diff", *runs)
    assert numbers(text(browser, "#totals")) == [as_printed(document[side]["total"]) for side in ("base", "head")]
    assert numbers(text(browser, "#overall"))[0] == as_printed(document["overall"]["delta"])
    assert text(browser, ".figures .badge") == document["overall"]["verdict"] == "regressed"
    parts = "['.badge', '.name', '.size'].map((part) => e.querySelector(part).innerText)"
    found = each(browser, "#findings li", parts)
    assert [item[:2] for item in found] == [["regressed", "hash"], ["improved", "legacy"], ["moved", "renamed"]]
    for _, name, size in found[:2]:
        expected = row(document, name)
        assert numbers(size) == [as_printed(value) for value in (expected["estimate"], *expected["interval"])]
    assert each(browser, "#findings .why", "e.textContent") == ["was old_name"]


def with_renames_as_one(functions):
    """The data has a record for each name of a renamed function, and the page one row."""
    former = next((function for function in functions if function["name"] == "old_name"), None)
    for function in functions:
        if function["name"] == "renamed":
            function["base"] = former["base"]
            function["delta"] = {part: function["head"][part] - former["base"][part] for part in ("self", "total")}
    return [function for function in functions if function is not former]


@pytest.mark.parametrize("shape", ["stacks", "graph"])
def test_the_table_equals_diff(browser, show, runs, shape):
    sides = runs if shape == "stacks" else [FIXTURES / "callgrind" / f"{name}.callgrind" for name in ("plain", "jumps")]
    show(*sides)
    show_all(browser, "#functions")
    keys = each(browser, "#functions th button", "e.value")
    shown, functions = table(browser), with_renames_as_one(ask("diff", *sides)["functions"])
    assert len(shown) == len(functions) > 2
    for cells, function in zip(shown, functions):
        cells = dict(zip(keys, cells))
        assert (cells["name"], cells["verdict"] or "no-evidence") == (function["name"], function["verdict"])
        for part in ("self", "total"):
            for key, side in ((f"base-{part}", "base"), (f"head-{part}", "head"), (f"{part}-change", "delta")):
                value = function[side][part]
                assert numbers(cells[key]) == ([] if value is None else [as_printed(value)])


@pytest.mark.parametrize("length", ["870ns", "12.34us", "999.7us", "56ms", "99.99ms", "1234.5s"])
def test_times_read_as_in_the_terminal(browser, show, pair, length):
    show("--time", length, pair[0])
    assert run("top", "--time", length, pair[0]).out.splitlines()[0].endswith(f":  {text(browser, '#totals')}")


def test_graphs_share_a_scale_and_a_pointer(browser, show, pair):
    show(*pair)
    assert [hover(browser, "base", share, 2) for share in (0.05, 0.2, 0.4, 0.6)] == ["legacy", "parse", "render", None]
    assert [hover(browser, "delta", share, 2) for share in (0.55, 0.65, 0.8)] == ["parse", "legacy", None]
    assert hover(browser, "head", 0.5, 3) == "hash"
    assert "total 100 → 700 (+600, +600%)" in text(browser, "#tooltip")
    assert each(browser, ".cursor:not([hidden])", "Math.round(100 * e.offsetWidth / e.parentNode.offsetWidth)") == [
        10, 70, 60
    ]
    assert [hue(pixel(browser, "base", share, 2)) for share in (0.05, 0.2, 0.45)] == ["blue", "orange", "grey"]


def test_a_zoom_follows_across_graphs_and_into_the_url(browser, show, pair):
    show(*pair)
    browser.click(*spot(browser, "head", 0.5, 2))
    settle(browser, "zoom=")
    assert text(browser, "#trail") == "all › main › parse"
    assert text(browser, "#details h2") == "parse"
    show(*pair, fragment=browser.evaluate("location.hash"))
    assert [hover(browser, "head", share, 2) for share in (0.85, 0.99)] == ["hash", "lex"]
    assert [hover(browser, "base", share, 2) for share in (0.1, 0.2, 0.3)] == ["hash", "lex", None]


def test_back_undoes_a_zoom(browser, show, pair):
    show(*pair)
    browser.click(*spot(browser, "base", 0.05, 2))
    settle(browser, "zoom=")
    assert text(browser, "#graph-head h3") == "Head no cost here"
    browser.evaluate("history.back()")
    browser.wait_for(f"!{find('#trail button')}")
    assert text(browser, "#graph-head h3") == "Head 1,000"


def test_a_wrong_fragment_gives_the_plain_view(browser, show, pair):
    show(*pair, fragment="#metric=x&thread=y&zoom=999&selected=999&sort=-z&shape=%&graphs=__proto__")
    assert hover(browser, "head", 0.5, 3) == table(browser)[0][0] == "hash"


def test_shape_direction_and_view_switch(browser, show, pair):
    show(*pair)
    for value in ("head", "bottom-up", "flame"):
        click(browser, find(f"#toolbar [value={value}]"))
        settle(browser, value)
    assert each(browser, ".band:not([hidden])", "e.id") == ["graph-head"]
    assert [hover(browser, "head", 0.5, level) for level in range(4)] == ["main", "parse", "hash", "all"]


def test_a_search_filters_the_table_and_fades_other_boxes(browser, show, pair):
    show(*pair)
    browser.press("/", *"parse|hash")
    settle(browser, "hash")
    assert [cells[0] for cells in table(browser)] == ["hash", "parse"]
    assert text(browser, "#matched") == "40.0% → 80.0%"
    assert pixel(browser, "head", 0.9, 2)[3] < pixel(browser, "head", 0.5, 2)[3] == 255


def test_columns_sort_both_ways(browser, show, pair):
    show(*pair)
    for key, fragment, first in [("base-total", "=base", "main"), ("self-change", "=self", "hash"),
                                 ("self-change", "=-self", "legacy"), ("name", "=name", "hash"),
                                 ("name", "=-name", "render")]:
        click(browser, find(f"th [value={key}]"))
        settle(browser, fragment)
        assert table(browser)[0][0] == first


def test_a_chosen_function_is_marked_and_shows_its_callers_and_callees(browser, show, pair):
    show(*pair)
    unmarked = pixel(browser, "head", 0.5, 2)
    select(browser, "parse")
    assert pixel(browser, "head", 0.5, 2) != unmarked
    assert table(browser, "#callers") == [["main", "200", "800", "+600"]]
    assert table(browser, "#callees") == [["hash", "100", "700", "+600"], ["lex", "100", "100", "0"]]
    click(browser, find("#callees button.name"))
    browser.wait_for(f"{find('#details h2')}.innerText === 'hash'")
    click(browser, find("#locate"))
    settle(browser, "zoom=")
    assert text(browser, "#trail") == "all › main › parse › hash"


def test_each_run_is_a_dot_as_measured_and_at_equal_speed(browser, show, write):
    speeds = {"base": (1, 2, 3), "head": (2, 4)}
    for side, cost in (("base", 1000), ("head", 1500)):
        for speed in speeds[side]:
            stacks = {stack: speed * count for stack, count in {**STEADY, "main;hash": cost}.items()}
            folder = write(f"{side}/{speed}", folded(stacks)).parent.parent
    show(folder / "base", folder / "head")
    select(browser, "hash")
    dots = each(browser, "#details .self circle", "[e.textContent.split(': ')[1], e.getAttribute('cx')]")
    assert dots[:5] == [["1,000", "0%"], ["2,000", "20%"], ["3,000", "40%"], ["3,000", "40%"], ["6,000", "100%"]]
    assert [numbers(value)[0] for value, _ in dots[5:]] == pytest.approx([2000, 2000, 2000, 3000, 3000], rel=0.02)


def test_lines_are_listed_by_side_and_count_recursion_once(browser, show, write):
    base = write("base", "walk (a.py:5);walk (a.py:5);walk (a.py:7) 30\nwalk (a.py:5) 10\n")
    show(base, write("head", "walk (a.py:9) 50\n"))
    select(browser, "walk")
    assert table(browser, "#lines-0") == [["a.py:5", "10", "40"], ["a.py:7", "30", "30"]]
    assert table(browser, "#lines-1") == [["a.py:9", "50", "50"]]


def test_a_call_graph_says_that_its_tree_is_an_estimate(browser, show, write):
    main, f = "a.c:main:3", "a.c:f:9"
    show(*[write(f"{n}", callgrind({main: 10, f: 50 * n}, {(main, f): (n, 50 * n)})) for n in (2, 6)])
    assert "These trees are estimates" in text(browser, "#notes")
    assert "more calls: 2 → 6 calls, at 50 → 50 each" in text(browser, "#findings")
    select(browser, "f")
    assert table(browser, "#lines-1") == [["a.c:9", "300", "300"]]


def test_switching_the_metric_keeps_the_zoom(browser, show, pair):
    show("--base-time", "1s", "--head-time", "3s", *pair)
    assert text(browser, "#totals") == "1.00 s → 3.00 s"
    browser.click(*spot(browser, "head", 0.5, 2))
    settle(browser, "zoom=")
    choose(browser, "metric", "samples")
    assert text(browser, "#totals") == "500 → 1,000"
    assert text(browser, "#graph-head h3") == "Head 800"
    assert table(browser)[0][2:5] == ["100", "700", "+600"]


def test_switching_the_thread_changes_figures_and_not_the_answer(browser, show, write):
    show(*[write(f"{n}", perf_script([("ui 7", "main;draw", 10), ("worker 8", "main;hash", n)])) for n in (20, 50)])
    choose(browser, "thread", "worker")
    assert each(browser, ".band h3", "e.innerText")[:2] == ["Base 20.0 ms", "Head 50.0 ms"]
    assert {cells[0] for cells in table(browser)} == {"main", "hash"}
    assert text(browser, "#totals") == "30.0 ms → 60.0 ms"
    assert "verdicts cover all threads" in text(browser, "#notes")


def test_threads_beyond_the_menu_are_noted(browser, show, write):
    show(write("a", perf_script([(f"t{i}x {i}", "main", i) for i in range(1, 20)])))
    assert each(browser, "#thread option", "e.value") == ["", *(f"t{i}x" for i in range(19, 3, -1))]
    assert "3 cheapest threads" in text(browser, "#notes")


def test_keys_walk_and_zoom(browser, show, pair):
    show(*pair)
    browser.evaluate(f"{find('#graph-head canvas')}.focus()")
    browser.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight")
    assert text(browser, "#tooltip code") == "render"
    browser.press("ArrowLeft", "Enter")
    settle(browser, "zoom=")
    assert text(browser, "#trail") == "all › main › parse"
    browser.press("Escape")
    browser.wait_for(f"!{find('#trail button')}")
    browser.evaluate(f"{find('#functions tbody button')}.focus()")
    browser.press("ArrowDown", "Enter")
    browser.wait_for(f"{find('#details h2 code')}.innerText === 'legacy'")


def test_one_profile(browser, show, pair):
    show(pair[1])
    assert text(browser, "#costliest") == "hash 700 70.0% render 200 20.0% lex 100 10.0%"
    assert table(browser)[0] == ["hash", "700", "70.0%", "700", "70.0%"]
    assert hover(browser, "profile", 0.75, 3) == "lex"


def test_names_stay_text(browser, show, write):
    names = ["</script><script>console.log(1)</script>", "<img src=x>&lt", "<!--", "__proto__"]
    path = write("a", ";".join(names).encode() + b";bad\xff\x1b 1\n")
    show("--title", "</title><b>&", path, write("b", "other 2\n"))
    assert {cells[0] for cells in table(browser)} == {*names, "bad\ufffd\\x1b", "other"}
    assert text(browser, "h1") == "</title><b>&"
    select(browser, names[1])
    assert hover(browser, "base", 0.1, 1) == names[0]


def test_warnings_are_on_the_page(browser, show, write):
    show(write("a", "My profile\n" + folded(BASE)))
    assert ask("top", write("a", "My profile\n" + folded(BASE)))["warnings"][0]["message"] in text(browser, ".caution")


def test_the_theme_follows_the_system_until_one_is_chosen(browser, show, pair):
    browser.emulate(scheme="dark")
    show(*pair)
    dark = pixel(browser, "base", 0.45, 2)
    choose(browser, "theme", "light")
    assert dark[0] < 100 and pixel(browser, "base", 0.45, 2)[0] > 200


def test_a_phone_needs_no_sideways_scrolling(browser, show, write):
    browser.emulate(360, 740)
    name = "shop::" + "VeryLongName" * 20
    show(*[write_runs(write, f"{cost}", {**STEADY, f"main;{name}Caller;{name}": cost}) for cost in (1000, 3000)])
    select(browser, name)
    assert browser.evaluate("document.documentElement.scrollWidth") == 360
    assert set(each(browser, ".scroller, .card", "e.scrollWidth - e.clientWidth")) == {0}


def test_deep_levels_unfold_and_the_deepest_are_pruned(browser, show, write):
    show(write("a", ";".join(f"f{depth % 50}" for depth in range(100_000)) + " 1\n"))
    assert "Levels beyond 10,000 are pruned" in text(browser, "#notes")
    folded_height = browser.evaluate(f"{find('canvas')}.height")
    click(browser, find(".band .more"))
    assert browser.evaluate(f"{find('canvas')}.height") > 10 * folded_height
    assert "zoom in for deeper levels" in text(browser, ".band h3")


def test_pruned_boxes_are_noted_and_their_cost_stays(browser, show, write):
    """Reversed, each of these stacks is a branch of its own: 450,000 nodes, which is over the budget."""
    trunk = ";".join(f"f{depth}" for depth in range(449))
    path = write("a", folded({"wide": 1000, **{f"{trunk};leaf{i}": 1 for i in range(1000)}}))
    show(path, fragment="#direction=bottom-up")
    assert "Pruned: 450,000 nodes of at most 1 each" in text(browser, "#notes")
    assert text(browser, ".band h3") == "Profile 2,000"
