"""The chosen function: its callers and callees, its source, and its runs."""

import base64
import gzip
import re

import pytest
from edited_programs import BASE, LICENCE, SELF, exact, lines_of, number, trees
from pages import (
    GO_PARSER, boxes, change, choose, chosen, click, click_box, each, find, in_both_browsers, is_in_sight, levels,
    printed, select, show_all, table, text, texts,
)
from profiles import STEADY, callgrind, folded, write_runs, write_side
from tool import FIXTURES, ROOT, ask, row, run

pytestmark = pytest.mark.needs("chromium")

HOT_LINE = "sum = sum * 31 + *key;"
EDITED = LICENCE + BASE.replace(HOT_LINE, f"{HOT_LINE} /* </pre><b> */")


@pytest.fixture
def edited(write):
    sides = write("base", exact(BASE, SELF)), write("head", exact(EDITED, {**SELF, HOT_LINE: 9000}))
    return *sides, *trees(write, BASE, EDITED)


@in_both_browsers
def test_callers_are_merged_above_and_callees_below_on_one_scale(browser, show, write):
    base = {"main;a;parse;hash": 100, "main;b;parse;hash": 50, "main;b;parse;lex": 50, "main;hash": 500}
    show(write("base", folded(base)), write("head", folded({**base, "main;a;parse;hash": 500})))
    select(browser, "parse")
    assert levels(browser, "callers") == ["main main main main", "a b a b"]
    assert levels(browser, "callees") == ["parse parse", "hash lex hash lex"]
    narrow, wide = (box.width for box in boxes(browser, "callees") if box.name == "parse")
    assert wide / narrow == pytest.approx(600 / 200, rel=0.01)
    assert table(browser, "#callers") == [["a", "100", "500", "+400"], ["b", "100", "100", "0"]]
    assert table(browser, "#callees") == [["hash", "150", "550", "+400"], ["lex", "50", "50", "0"]]
    click_box(browser, "callees", "lex")
    assert chosen(browser) == "lex"
    change(browser, "#locate")
    assert text(browser, "#trail") == "all › main › b › parse › lex"


def test_a_function_far_down_the_page_shows_at_once_and_from_its_top(browser, show):
    browser.emulate(1366, 600)
    show(*GO_PARSER)
    show_all(browser, "#details")
    assert browser.evaluate(f"{find('#details')}.scrollTop = 300, {find('#details')}.scrollTop") > 100
    select(browser, "runtime.mallocgc")
    assert browser.evaluate("scrollY") > 1000
    assert is_in_sight(browser, "#details h2") and is_in_sight(browser, "#sandwich")
    assert is_in_sight(browser, "#table tr:has([title^='runtime.mallocgc\\a'])")


@pytest.mark.needs("git")
@in_both_browsers
def test_the_source_shows_edited_lines_and_their_costs(browser, show, edited):
    show(*edited)
    assert chosen(browser) == "hash"
    assert text(browser, ".quote p") == f"src/app.c:{number(EDITED, HOT_LINE)}, edited"
    assert text(browser, ".quote .named") == f"+ {number(EDITED, HOT_LINE)} {HOT_LINE} /* </pre><b> */"
    assert text(browser, ".listing .removed") == f"4,000 {number(BASE, HOT_LINE)} - {HOT_LINE}"
    assert text(browser, ".listing .added") == f"9,000 {number(EDITED, HOT_LINE)} + {HOT_LINE} /* </pre><b> */"
    assert is_in_sight(browser, ".listing .added")
    *lines, blank = lines_of(ask("annotate", "--function", "^hash$", *edited))
    assert blank["text"] == ""
    assert [[printed(base), printed(head), code[2:]] for base, head, _, code in table(browser, ".listing")] == [
        [*([line[side]["total"]] if line[side]["total"] else [] for side in ("base", "head")), line["text"]]
        for line in lines
    ]


def unpacked(page):
    blocks = re.findall(r'<script type="application/gzip" id="[^"]*">([^<]*)</script>', page)
    assert blocks
    return page + "".join(gzip.decompress(base64.b64decode(f"{block}==")).decode() for block in blocks)


@pytest.mark.needs("git")
def test_no_source_leaves_out_the_text_and_keeps_the_lines(browser, show, edited):
    assert "sum * 31" in unpacked(run("report", *edited).out)
    assert "sum * 31" not in unpacked(run("report", "--no-source", *edited).out)
    show("--no-source", *edited)
    assert text(browser, "#no-source") == "The source was left out of this page."
    assert text(browser, ".quote p") == f"src/app.c:{number(EDITED, HOT_LINE)}, edited"
    assert text(browser, ".listing .added").startswith("9,000")


def test_lines_count_recursion_once(browser, show, write):
    show(write("a", "walk (a.py:5);walk (a.py:5);walk (a.py:7) 30\nwalk (a.py:5) 10\n"))
    select(browser, "walk")
    assert [[cost, line] for cost, line, _ in table(browser, ".listing")] == [["40", "5"], ["30", "7"]]


def test_lines_that_cannot_be_paired_are_not_marked_as_the_change(browser, show, write):
    sides = [{"walk (a.py:5)": 300, f"walk (a.py:{line})": cost} for line, cost in ((7, 500), (9, 600))]
    show(write("base", folded(sides[0])), write("head", folded(sides[1])))
    select(browser, "walk")
    assert [cells[2] for cells in table(browser, ".listing")] == ["– → 5", "5 → –", "7 → –", "– → 9"]
    assert texts(browser, ".listing .main") == []


def test_a_call_graph_has_exact_neighbours_and_says_what_is_estimated(browser, show, write):
    main, f = "a.c:main:3", "a.c:f:9"
    show(*[write(f"{n}", callgrind({main: 10, f: 50 * n}, {(main, f): (n, 50 * n)})) for n in (2, 6)])
    assert "These trees are estimates" in text(browser, "#notes")
    assert "more calls: 2 → 6 calls, still at 50 of self cost each" in text(browser, "#findings")
    select(browser, "f")
    assert text(browser, "#callers tbody") == "main calls: 2 → 6 100 300 +200"
    assert "levels beyond the first are estimates" in text(browser, "#sandwich")


def test_a_file_whose_total_is_unknown_still_has_its_callers_and_callees(browser, show, write):
    """Calls go from b.c to c.c and back."""
    main, down, through, up = "a.c:main:1", "b.c:down:1", "c.c:through:1", "b.c:up:9"
    calls = {(main, down): (1, 90), (down, through): (1, 70), (through, up): (1, 40)}
    args = "--by", "file", write("a", callgrind({main: 10, down: 20, through: 30, up: 40}, calls))
    show(*args)
    select(browser, "b.c")
    edges = row(ask("calls", *args), "b.c")
    assert edges["total"] is None and "total is unknown" in text(browser, "#sandwich")
    assert table(browser, "#callers") == [["a.c", "90"], ["c.c", "40"]]
    assert table(browser, "#callees") == [["c.c", "70"]]


def test_the_chosen_function_may_cost_nothing_in_another_metric(browser, show):
    show(FIXTURES / "heaptrack" / "catalog.heaptrack.gz")
    choose(browser, "metric", "temporary")
    show_all(browser, "#table")
    name = next(cells[0] for cells in table(browser) if cells[3] == "0")
    select(browser, name)
    assert (chosen(browser), text(browser, "#details .total .measured")) == (name, "0")


def listed_runs(browser):
    """{title: values} under the plot of the chosen function's self cost."""
    return dict(line.split(": ") for line in texts(browser, "#details .self .dots p"))


def test_each_run_is_a_dot_and_is_listed_as_measured_and_at_equal_speed(browser, show, write):
    def side(name, cost, speeds):
        stacks = {**STEADY, "main;hash": cost}
        return write_side(write, name, (folded({key: n * value for key, value in stacks.items()}) for n in speeds))

    show(side("base", 1000, (1, 2, 3)), side("head", 1500, (2, 4)))
    click(browser, find("#details .self summary"))
    assert is_in_sight(browser, "#details .self .dots p")
    listed = listed_runs(browser)
    assert (listed["Base as measured"], listed["Head as measured"]) == ("1,000; 2,000; 3,000", "3,000; 6,000")
    equalled = [value.expected for side in ("Base", "Head") for value in printed(listed[f"{side} at equal speed"])]
    assert equalled == pytest.approx([2000, 2000, 2000, 3000, 3000], rel=0.02)
    places = each(browser, "#details .self circle", "parseFloat(e.getAttribute('cx'))")
    assert places == pytest.approx([0, 0, 0, 100, 100], abs=2)


def timed(write, name, lengths):
    return write_side(write, name, (folded({**STEADY, "main;hash": 1200}, seconds) for seconds in lengths))


def test_timed_runs_at_equal_speed_are_in_the_base_s_time(browser, show, write):
    """`hash` has a tenth of the samples, and the base takes 2 s on average."""
    show(timed(write, "base", (1, 3)), timed(write, "head", (4, 6)))
    select(browser, "hash")
    listed = listed_runs(browser)
    assert listed["Base at equal speed"] == listed["Head at equal speed"] == "0.200 s; 0.200 s"


def test_exact_counts_are_listed_only_as_measured(browser, show, write):
    base = write_side(write, "base", [folded({**STEADY, "main;hash": cost}) for cost in (1200, 1201)])
    show("--kind", "exact", base, write("head", folded({**STEADY, "main;hash": 2400})))
    assert listed_runs(browser) == {"Base as measured": "1,200; 1,201", "Head as measured": "2,400"}


def test_a_rename_is_not_plotted_like_a_change(browser, show):
    show(ROOT / "examples" / "base", ROOT / "examples" / "head")
    places = each(browser, "#findings li:has(.moved) circle", "parseFloat(e.getAttribute('cx'))")
    assert len(places) == 10 and min(places) > 85


def test_cost_that_moved_by_inlining_is_plotted_with_all_that_had_it(browser, show, write):
    base = write_runs(write, "base", {**STEADY, "main;outer": 1000, "main;outer;inner": 2000})
    show(base, write_runs(write, "head", {**STEADY, "main;outer": 3000}))
    select(browser, "outer")
    assert text(browser, "#details .self .badge") == "moved"
    values = [value.expected for listed in listed_runs(browser).values() for value in printed(listed)]
    assert values == pytest.approx([3000] * 20, rel=0.04)
