"""The causes at the top of the page, and how the changes of self cost below relate to them."""

import json

import pytest
from pages import change, chosen, each, find, show_all, text, texts
from profiles import STEADY, folded, write_runs
from tool import ask, run

pytestmark = pytest.mark.needs("chromium")


@pytest.fixture
def show_exact(show, write):
    def open_report(base, head):
        show("--kind", "exact", write("base", folded({**STEADY, **base})), write("head", folded({**STEADY, **head})))

    return open_report


def notes_by_name(browser):
    show_all(browser, "#self-costs")
    notes = "[...e.querySelectorAll('.why')].map((note) => note.textContent)"
    return dict(each(browser, "#findings li", f"[e.querySelector('.name').textContent, {notes}]"))


def test_a_cause_is_the_own_caller_of_a_library_and_comes_first(browser, show_exact):
    """STEADY costs 10,800, so 3,000 is a quarter of the base."""
    stack = "main;qsort;order (shop.c:7);malloc"
    show_exact({stack: 1200}, {stack: 4200})
    assert text(browser, "#summary li") == "order shop.c regressed +3,000 25.0% of the run in malloc main › order"
    assert notes_by_name(browser) == {"malloc": []}
    assert texts(browser, "#findings .badge.regressed") == ["regressed"]


def test_a_cause_and_its_path_select_functions(browser, show_exact):
    show_exact({"main;order;malloc": 1000}, {"main;order;malloc": 4000})
    change(browser, "#causes .path .name")
    assert (chosen(browser), texts(browser, "#details .cause")) == ("main", [])
    change(browser, "#causes .spent")
    assert chosen(browser) == "order"
    assert text(browser, "#details .cause") == "regressed +3,000 25.4% of the run As a cause: in malloc"


def test_a_cause_that_is_not_its_function_s_total_says_so(browser, show_exact):
    """`draw` allocates more, and so gets the collector's extra work too."""
    show_exact(*[{"main;draw;runtime.mallocgc": 1000 * n, "runtime.gcBgMarkWorker": 500 * n} for n in (1, 3)])
    assert (chosen(browser), text(browser, "#details .cause strong")) == ("draw", "+3,000")
    assert text(browser, "#details .total .change") == "+2,000"
    assert "(1,500 → 4,500), not its total cost" in text(browser, "#details .cause")


def test_intervals_the_common_factor_and_the_rest_read_as_in_the_terminal(browser, show, write):
    base = write_runs(write, "base", {**STEADY, "main;hash": 1000})
    head = write_runs(write, "head", {**STEADY, "main;hash": 3000}, speed=1.2)
    show(base, head)
    lines = [" ".join(line.split()) for line in run("diff", base, head).out.splitlines()]
    assert text(browser, "#causes .size").removesuffix(" of the run").replace(" ", " hash ", 1) in lines
    assert " to " in text(browser, "#causes .interval")
    assert text(browser, "#drift").startswith("Everything moved together") and text(browser, "#drift") in lines
    assert text(browser, "#rest").startswith("No cause explains") and text(browser, "#rest") in lines


def test_a_caveat_on_the_causes_is_on_the_page_too(browser, show, write):
    def heap(size):
        child = {"callFrame": {"functionName": "grow", "url": "app.js"}, "selfSize": size, "children": []}
        return json.dumps({"head": {"callFrame": {"functionName": "(root)"}, "selfSize": 0, "children": [child]}})

    show("--kind", "exact", write("base", heap(10_000)), write("head", heap(90_000)))
    assert "--no-turbo-inlining" in text(browser, "#caveats")


def test_one_noisy_run_gives_a_suspect_without_an_interval(browser, show, write):
    show(*[write_runs(write, f"{cost}", {**STEADY, "main;hash": cost}, 1) for cost in (1000, 3000)])
    assert texts(browser, "#causes .badge") == ["suspect"]
    assert texts(browser, "#causes .interval, #summary .regressed") == []


def test_a_rise_that_was_paid_for_says_so_beside_a_real_regression(browser, show_exact):
    """`scan` does itself for 500 what cost 1,500 in the library."""
    base = {"main;lex;scan": 500, "main;lex;scan;malloc": 2000, "main;draw;paint": 1000}
    show_exact(base, {"main;lex;scan": 1000, "main;lex;scan;malloc": 500, "main;draw;paint": 3000})
    assert texts(browser, "#causes li .badge, #causes li p:first-child .name") == [
        "paint", "regressed", "scan", "improved"
    ]
    notes = notes_by_name(browser)
    assert "offset by savings elsewhere" in notes["scan"][-1]
    assert notes["paint"] == notes["malloc"] == []
    assert texts(browser, "#findings li:has(.regressed) p:first-child .name") == ["paint"]


def test_a_function_s_path_has_only_own_callers(browser, show_exact):
    """The two changes cancel, so no cause tells where they come from."""
    stack = "main;qsort;compare;bsearch;probe"
    show_exact({stack: 1000, f"{stack};memcmp": 2000}, {stack: 2000, f"{stack};memcmp": 1000})
    assert text(browser, "#causes") == "No cause found"
    assert notes_by_name(browser)["memcmp"] == ["100% of it through main › compare › probe"]


def test_a_hundred_causes_show_a_few_of_each_verdict_until_asked(browser, show_exact):
    """The functions share no caller, which could be named in their place."""

    def program(slower, faster):
        stacks = {f"slower_{n}": 1000 + slower * (n + 20) for n in range(90)}
        return {**stacks, **{f"faster_{n}": 1000 + faster * (n + 20) for n in range(10)}}

    show_exact(program(0, 100), program(100, 0))
    names = "#causes li p:first-child .name"
    assert texts(browser, names) == ["slower_89", "slower_88", "slower_87", "faster_9", "faster_8", "faster_7"]
    assert browser.evaluate(f"{find('#summary')}.offsetHeight < innerHeight")
    show_all(browser, "#causes")
    assert len(texts(browser, names)) == 100


def test_long_names_are_shortened_in_the_summary_and_whole_in_the_details(browser, show_exact):
    browser.emulate(360, 740)
    outer, caller, pattern = (f"{start}{'x' * 3400}end" for start in ("outer", "caller", "RegExp: "))
    show_exact({f"{outer};{caller};{pattern}": 1000}, {f"{outer};{caller};{pattern}": 3000})
    names = texts(browser, "#summary .name, #findings .name")
    assert {name[:5] for name in names} == {"outer", "calle", "RegEx"}
    assert all(len(name) <= 100 and name.endswith("end") for name in names)
    assert len(text(browser, "#summary")) < 1000
    assert browser.evaluate("document.documentElement.scrollWidth") == 360
    assert len(chosen(browser)) > 3400


def test_a_cause_s_words_stay_text(browser, show, write):
    outer, cause, callee = "<b>outer", "<img src=x>", "std::</script><i>&lt"
    sides = [write(f"{cost}", folded({**STEADY, f"{outer};{cause};{callee}": cost})) for cost in (1000, 3000)]
    args = "--kind", "exact", "--own", "main|steady|outer|img", *sides
    show(*args)
    assert texts(browser, "#causes .name") == [cause, outer, cause]
    assert text(browser, "#causes .spent") == ask("diff", *args)["causes"][0]["summary"] == f"in {callee}"
    assert texts(browser, "#causes :is(b, i, img)") == []
