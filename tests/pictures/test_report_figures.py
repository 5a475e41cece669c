"""Every figure on the page is the one in the JSON of the command that works it out."""

import json
import re
from xml.etree import ElementTree

import pytest
from pages import (
    GO_CAUSE, GO_PARSER, boxes, change, choose, chosen, each, in_both_browsers, printed, select, show_all, table, text,
    texts,
)
from profiles import STEADY, write_side
from timed_profiles import pprof
from tool import FIXTURES, ROOT, ask, row, run

pytestmark = pytest.mark.needs("chromium")

EXAMPLES = [ROOT / "examples" / side for side in ("base", "head")]
CALL_GRAPHS = [FIXTURES / "callgrind" / f"{name}.callgrind" for name in ("plain", "jumps")]
PAIRS = {"go": GO_PARSER, "examples": EXAMPLES, "call graphs": CALL_GRAPHS}
ESTIMATES = {
    "self": ("verdict", "estimate", "interval"),
    "total": ("total_verdict", "total_estimate", "total_interval"),
}


def compared(*args):
    """The data has a record for each name of a renamed function, and the page one row."""
    document = ask("diff", *args)
    by_id = {function["id"]: function for function in document["functions"]}
    for function in list(by_id.values()):
        if function["presence"] == "added" and len(function["moved_from"]) == 1:
            function["base"] = by_id.pop(function["moved_from"][0]["id"])["base"]
    return {**document, "functions": list(by_id.values())}


def both(record, scope):
    return [record[side][scope] for side in ("base", "head")]


def width(interval):
    """The page leaves out an interval without any."""
    return interval if interval and interval[0] != interval[1] else []


def check_summary(browser, document):
    base, head = both(document, "total")
    overall = document["overall"]
    assert printed(text(browser, "#totals")) == [base, head]
    assert printed(text(browser, "#overall")) == [overall["delta"], 100 * (head - base) / base][: 1 + (head != base)]
    assert printed(text(browser, "#facts").partition("interval")[2]) == width(overall["interval"])
    assert each(browser, ".figures .badge", "e.classList[1]") in ([overall["verdict"]], [])
    for note in texts(browser, "#drift"):
        assert printed(note) == [100 * (overall["common_factor"] - 1)]
    others = [metric for metric in document["metrics"] if metric["name"] != document["metric"]]
    assert [printed(title) for title in each(browser, ".metrics button", "e.title")] == [
        [metric["base"], metric["head"]] for metric in others
    ]
    show_all(browser, "#causes")
    parts = "['.name', '.badge', '.spent', '.size'].map((part) => e.querySelector(part).innerText)"
    assert [[*words, printed(size)] for *words, size in each(browser, "#causes li", parts)] == [
        [cause["name"], cause["verdict"], cause["summary"],
         [cause["estimate"], *width(cause["interval"]), 100 * abs(cause["estimate"]) / base]]
        for cause in document["causes"]
    ]


def check_findings(browser, document):
    show_all(browser, "#self-costs")
    parts = "['.name', '.size strong', '.interval'].map((part) => e.querySelector(part)?.innerText ?? '')"
    for name, size, interval in each(browser, "#findings li", parts):
        function = row(document, name)
        is_moved = function["verdict"] == "moved"
        assert printed(size) == [function["head"]["self"] if is_moved else function["estimate"]], name
        assert printed(interval) == ([] if is_moved else width(function["interval"])), name


def check_table(browser, document):
    show_all(browser, "#table")
    keys, shown = each(browser, "#table th button", "e.value"), table(browser)
    assert len(shown) == len(document["functions"]) > 2
    for cells, function in zip(shown, document["functions"]):
        cells = dict(zip(keys, cells))
        assert (cells["name"], cells["verdict"] or "no-evidence") == (function["name"], function["verdict"])
        for scope, (_, estimate, _) in ESTIMATES.items():
            figures = [printed(cells[key]) for key in (f"base-{scope}", f"head-{scope}", f"{scope}-change")]
            expected = [*both(function, scope), function[estimate]]
            assert figures == [[] if value is None else [value] for value in expected], (function["name"], scope)
        calls = function["delta"]["calls"]
        assert printed(cells.get("calls-change", "")) == ([] if calls is None else [calls])


def check_details(browser, document):
    function = row(document, chosen(browser))
    for scope, (verdict, estimate, interval) in ESTIMATES.items():
        assert printed(text(browser, f"#details .{scope} .measured")) == both(function, scope)
        assert text(browser, f"#details .{scope} .badge") == function[verdict].replace("-", " ")
        assert printed(text(browser, f"#details .{scope} .size")) == [function[estimate], *width(function[interval])]
    assert printed(text(browser, "#sandwich .sides")) == both(function, "total")


def check_page(browser, document):
    for check in (check_summary, check_findings, check_table):
        check(browser, document)


@in_both_browsers
@pytest.mark.parametrize("name", PAIRS)
def test_the_summary_the_findings_and_the_table_equal_diff(browser, show, name):
    show(*PAIRS[name])
    check_page(browser, compared(*PAIRS[name]))


def test_another_metric_equals_diff_of_that_metric(browser, show):
    show(*GO_PARSER)
    choose(browser, "metric", "samples")
    check_page(browser, compared("--metric", "samples", *GO_PARSER))


@pytest.mark.parametrize("name, function", [("go", GO_CAUSE), ("go", "fmt.(*pp).doPrintf"), ("examples", "hash")])
def test_the_details_equal_diff_and_calls(browser, show, name, function):
    show(*PAIRS[name])
    select(browser, function)
    document = compared(*PAIRS[name])
    check_details(browser, document)
    show_all(browser, "#details")
    edges = row(ask("calls", "--mean", "--function", f"^{re.escape(function)}$", *PAIRS[name]), function)
    for relation in ("callers", "callees"):
        shown = {name: printed(f"{base} {head}") for name, base, head, _ in table(browser, f"#{relation}")}
        assert shown == {edge["name"]: both(edge, "total") for edge in edges[relation]}
    parts = [printed(cells[3])[0] for cells in table(browser, "#callers")]
    whole = pytest.approx(row(document, function)["total_estimate"], abs=sum(part.tolerance for part in parts))
    assert sum(part.expected for part in parts) == whole


def test_each_run_s_value_equals_top_of_that_run(browser, show):
    show(*EXAMPLES)
    select(browser, "hash")
    for scope in ("self", "total"):
        lists = texts(browser, f"#details .{scope} .dots p")
        for side, listed in zip(EXAMPLES, lists):
            assert printed(listed) == [row(ask("top", path), "hash")[scope] for path in sorted(side.iterdir())]
    for side, listed in zip(EXAMPLES, texts(browser, ".headline .dots p")):
        assert printed(listed) == [ask("top", path)["total"] for path in sorted(side.iterdir())]


def nodes_by_level(nodes, level=1):
    for node in nodes:
        yield level, node
        yield from nodes_by_level(node["children"], level + 1)


@pytest.mark.parametrize("direction, options", [("top-down", []), ("bottom-up", ["--reverse"])])
def test_boxes_equal_tree(browser, show, direction, options):
    show(*GO_PARSER, fragment=f"#graphs=all&direction={direction}")
    known = {}
    for level, node in nodes_by_level(ask("tree", "--mean", "--limit", 0, *options, *GO_PARSER)["roots"]):
        known.setdefault((level, node["name"]), []).append(both(node, "total"))
    for graph in ("base", "head", "delta"):
        found = boxes(browser, graph)
        assert len(found) > 50
        for box in (box for box in found if box.level):
            assert printed(box.lines[0]) in known[box.level, box.name], box


def test_a_function_has_one_change_in_the_text_the_graphs_and_the_svg(browser, show):
    """load_index has one caller, so it is one box."""
    expected = [row(compared(*EXAMPLES), "load_index")["total_estimate"]]
    show(*EXAMPLES, fragment="#graphs=all")
    assert printed(text(browser, "#details .total .change")) == expected
    for graph in ("base", "head", "delta", "callees"):
        found = [box for box in boxes(browser, graph) if box.name == "load_index"]
        assert found and all(printed(line) == expected for box in found for line in box.lines if "change" in line)
    titles = [title.text for title in ElementTree.fromstring(run("flame", *EXAMPLES).stdout).findall(".//{*}title")]
    changes = [re.search("net change (.*)", title)[1] for title in titles if title.startswith("load_index\n")]
    assert len(changes) >= 3 and all(printed(words)[:1] == expected for words in changes)


def test_the_boxes_of_a_function_add_up_to_its_change(browser, show):
    show(*EXAMPLES, fragment="#graphs=base")
    lines = [line for box in boxes(browser, "base") if box.name == "hash" for line in box.lines]
    parts = [printed(line)[0] for line in lines if line.startswith("net change")]
    whole = row(compared(*EXAMPLES), "hash")["total_estimate"]
    assert len(parts) > 1
    assert sum(part.expected for part in parts) == pytest.approx(whole, abs=sum(part.tolerance for part in parts))


def test_a_renamed_leaf_has_one_change_for_its_self_and_total(browser, show):
    show(*EXAMPLES)
    select(browser, "scan")
    check_details(browser, compared(*EXAMPLES))
    assert text(browser, "#details .total .change") == text(browser, "#details .self .change")


@pytest.fixture
def two_workers(write):
    """`hash` triples on one worker, and takes a third less on the other."""

    def side(name, costs):
        def profile(noise):
            stacks = {worker: {**STEADY, "main;hash": cost} for worker, cost in costs.items()}
            return pprof([
                (stack, count + noise * (index % 3), [("thread", worker), ("route", f"/{worker}")])
                for worker in costs for index, (stack, count) in enumerate(stacks[worker].items())
            ])

        return write_side(write, name, map(profile, (-9, -4, 0, 5, 11)))

    return side("base", {"left": 1500, "right": 3000}), side("head", {"left": 4500, "right": 2000})


@in_both_browsers
@pytest.mark.parametrize("subset, options", [("thread=right", ["--thread", "right"]),
                                             ("route=/right", ["--label", "route=/right"])])
def test_a_thread_or_label_has_its_own_figures_and_verdicts(browser, show, two_workers, subset, options):
    show(*two_workers)
    assert text(browser, "#causes .badge") == "regressed"
    choose(browser, "subset", subset)
    document = compared(*options, *two_workers)
    document["overall"] = document["filtered"]
    check_page(browser, document)
    check_details(browser, document)
    assert chosen(browser) == "hash"
    assert set(texts(browser, "main .badge")) == {"improved"}
    assert subset.replace("=", " ") in text(browser, "#narrowing")
    change(browser, "#narrowing button")
    check_page(browser, compared(*two_workers))


def test_a_filtered_report_says_so_and_gives_the_whole_run_too(browser, show):
    args = "--focus", "load_index", *EXAMPLES
    show(*args)
    document = ask("diff", *args)
    note = text(browser, "#filters")
    assert "--focus 'load_index'" in note
    assert printed(note)[:3] == [*both(ask("diff", *EXAMPLES), "total"), document["overall"]["delta"]]
    check_summary(browser, {**document, "overall": document["filtered"]})
    assert text(browser, "#causes .percent").endswith("of what is shown")


def test_the_note_on_filters_has_each_side_s_labels(browser, show, two_workers):
    show("--base-label", "route=left", "--head-label", "route=right", two_workers[0])
    assert "filtered by --base-label 'route=left' --head-label 'route=right'." in text(browser, "#filters")


@pytest.mark.parametrize("options, sides", [
    ("--from 0.001s --to 9s", 1),
    ("--from 0.001s --to 9s", 2),
    ("--base-from 0.001s --head-from 0.002s --head-to 9s", 2),
])
def test_the_note_on_filters_has_the_time_range(browser, show, write, options, sides):
    node = {"id": 2, "callFrame": {"functionName": "main"}}
    root = {"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2]}
    samples = {"startTime": 0, "endTime": 10000, "samples": [2] * 9, "timeDeltas": [1000] * 9}
    show(*options.split(), *[write("run.cpuprofile", json.dumps({"nodes": [root, node], **samples}))] * sides)
    assert f"filtered by {options}." in text(browser, "#filters")


def test_one_profile_equals_top(browser, show):
    show("--mean", GO_PARSER[0])
    document = ask("top", "--mean", GO_PARSER[0])
    percent = 100 / document["total"]
    show_all(browser, "#table")
    assert printed(text(browser, "#totals")) == [document["total"]]
    assert {name: printed(" ".join(cells)) for name, *cells in table(browser)} == {
        function["name"]: [function[scope] * scale for scope in ("self", "total") for scale in (1, percent)]
        for function in document["functions"]
    }
