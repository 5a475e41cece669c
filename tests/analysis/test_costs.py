"""Self, total, callers and trees of one profile."""

import pytest
from profiles import callgrind, folded, names, perf_script
from tool import ask, figures, refusal, row

RECURSIVE = folded({"main;walk;walk;walk;visit": 4, "main;walk;visit;walk": 2, "main;visit": 1})

# `shared` costs 30 when called from `a` and 10 from `b`, half of it in `leaf`.
GRAPH = callgrind(
    {"main": 0, "a": 5, "b": 5, "shared": 20, "leaf": 20},
    {
        ("main", "a"): (1, 35),
        ("main", "b"): (1, 15),
        ("a", "shared"): (3, 30),
        ("b", "shared"): (1, 10),
        ("shared", "leaf"): (8, 20),
    },
)


def nested(nodes):
    return {node["name"]: (node["self"], node["total"], nested(node["children"])) for node in nodes}


def edges(references):
    return {edge["name"]: (edge["self"], edge["total"], edge["calls"]) for edge in references}


def test_recursion_counts_once(write):
    document = ask("top", write("p", RECURSIVE))
    assert figures(document) == {"main": (0, 7), "walk": (2, 6), "visit": (5, 7)}
    assert {function["calls"] for function in document["functions"]} == {None}


def test_callers_and_callees_of_stacks(write):
    walk = row(ask("calls", write("p", RECURSIVE)), "walk")
    assert edges(walk["callers"]) == {"main": (0, 6, None), "walk": (0, 4, None), "visit": (2, 2, None)}
    assert edges(walk["callees"]) == {"visit": (4, 6, None), "walk": (0, 4, None)}


def test_references_carry_the_row_s_id(write):
    document = ask("calls", write("p", GRAPH))
    by_id = {function["id"]: function["name"] for function in document["functions"]}
    shared = row(document, "shared")
    assert [by_id[edge["id"]] for edge in shared["callers"]] == names(shared["callers"]) == ["a", "b"]
    assert [(edge["total"], edge["calls"]) for edge in shared["callers"]] == [(30, 3), (10, 1)]


def test_tree_of_stacks_is_exact(write):
    tree = ask("tree", write("p", folded({"main;a;x": 3, "main;b;x": 1, "main;a": 2})))
    assert not tree["estimated"]
    assert nested(tree["roots"]) == {"main": (0, 6, {"a": (2, 5, {"x": (3, 3, {})}), "b": (0, 1, {"x": (1, 1, {})})})}


def test_reversed_tree_starts_from_self_costs(write):
    tree = ask("tree", "--reverse", write("p", folded({"main;a;x": 3, "main;b;x": 1, "main;a": 2})))
    assert nested(tree["roots"]) == {
        "x": (4, 4, {"a": (0, 3, {"main": (0, 3, {})}), "b": (0, 1, {"main": (0, 1, {})})}),
        "a": (2, 2, {"main": (0, 2, {})}),
    }


@pytest.mark.parametrize("split, under_a, under_b", [("proportional", 15, 5), ("equal", 10, 10)])
def test_tree_of_a_graph_is_an_estimate(write, split, under_a, under_b):
    tree = ask("tree", "--split", split, write("p", GRAPH))
    assert tree["estimated"]
    branches = nested(tree["roots"])["main"][2]
    for branch, share in (("a", under_a), ("b", under_b)):
        assert branches[branch][2] == {"shared": (share, 2 * share, {"leaf": (share, share, {})})}


def test_heavy_sharing_cannot_blow_up_an_estimated_tree(write):
    """Sixty layers of two functions, each calling both of the next, have 2^60 paths."""
    selves = {f"f{layer}_{side}": 10**6 for layer in range(60) for side in "ab"}
    calls = {
        (f"f{layer}_{side}", f"f{layer + 1}_{other}"): (1, 10**6 * (59 - layer) // 2)
        for layer in range(59)
        for side in "ab"
        for other in "ab"
    }
    tree = ask("tree", "--limit", "5", write("p", callgrind(selves, calls)))
    assert tree["total"] == 120e6
    assert [root["total"] for root in tree["roots"]] == pytest.approx([60e6, 60e6], rel=0.03)


def test_tree_of_two_sides_keeps_changes_that_cancel_in_their_parent(write):
    base = write("base", folded({"main;a;x": 50, "main;a;y": 10, "main;b": 100}))
    head = write("head", folded({"main;a;x": 10, "main;a;y": 50, "main;b": 101}))
    (main,) = ask("tree", "--limit", "4", base, head)["roots"]
    (branch,) = main["children"]
    assert {child["name"]: child["delta"]["total"] for child in branch["children"]} == {"x": -40, "y": 40}


@pytest.mark.parametrize(
    "options, expected",
    [
        (["--focus", "^a$"], {"main": (0, 5), "a": (2, 5), "x": (3, 3)}),
        (["--ignore", "^a$"], {"main": (0, 1), "b": (0, 1), "x": (1, 1)}),
        (["--hide", "^x$"], {"main": (0, 6), "a": (5, 5), "b": (1, 1)}),
        (["--hide", "^a$", "--hide", "^b$"], {"main": (2, 6), "x": (4, 4)}),
    ],
)
def test_stack_filters(write, options, expected):
    document = ask("top", *options, write("p", folded({"main;a;x": 3, "main;b;x": 1, "main;a": 2})))
    assert (figures(document), document["estimated"]) == (expected, False)


def test_stack_filters_on_a_graph_are_estimates(write):
    document = ask("top", "--focus", "^b$", write("p", GRAPH))
    assert (document["estimated"], document["total"]) == (True, 15)


def test_filters_that_leave_nothing_are_an_error(write):
    assert "leave no cost" in refusal("top", "--focus", "absent", write("p", RECURSIVE))


def test_regrouping(write):
    records = [("ui 1", "main;draw@/lib/gl.so;blit@/lib/gl.so", 3), ("io 2", "main;read@/lib/c.so", 1)]
    path = write("p", perf_script(records, period=1))
    assert figures(ask("top", "--by", "module", path)) == {
        "/bin/app": (0, 4),
        "/lib/gl.so": (3, 3),
        "/lib/c.so": (1, 1),
    }
    assert figures(ask("top", "--by", "thread", path), "self") == {"ui": 3, "io": 1}
    files = write("files", folded({"f (a.py:1);g (b.py:2);h (a.py:9)": 2, "f (a.py:1);g (b.py:2)": 1}))
    assert figures(ask("top", "--by", "file", files)) == {"a.py": (2, 3), "b.py": (1, 3)}


@pytest.mark.parametrize(
    "key, first",
    [("self", ["leaf", "shared"]), ("total", ["main", "shared"]), ("calls", ["leaf", "shared"]), ("name", ["a", "b"])],
)
def test_sorting_and_limits(write, key, first):
    assert names(ask("top", "--sort", key, "--limit", "2", write("p", GRAPH))["functions"]) == first


def test_a_metric_without_cost_on_either_side_is_not_the_default(write):
    def run_of(name, wait, work):
        return write(name, f"# callgrind format\nevents: Waits Work\nfn=main\n1 {wait} {work}\n")

    assert ask("diff", run_of("base", 0, 5), run_of("head", 0, 9))["metric"] == "Work"
    assert ask("diff", run_of("base", 0, 5), run_of("head", 1, 9))["metric"] == "Waits"
    assert ask("history", *(run_of(f"v{index}", 0, 5 + index) for index in range(3)))["metric"] == "Work"
