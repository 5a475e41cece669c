"""Which function of the base is which of the head."""

import pytest
from profiles import callgrind, folded, perf_script
from tool import ask, figures


def pairs(document, name):
    """(base self, head self) of each row of that name."""
    return sorted((row["base"]["self"], row["head"]["self"]) for row in document["functions"] if row["name"] == name)


def diff(write, base, head, *options):
    return ask("diff", *options, write("base", base), write("head", head))


def test_moved_lines_and_another_checkout(write):
    document = diff(write, callgrind({"/ci/1/src/a.c:parse:10": 5}), callgrind({"/home/b/app/src/a.c:parse:42": 9}))
    assert pairs(document, "parse") == [(5, 9)]


def test_namesakes_in_two_files_stay_two(write):
    base = folded({"__init__ (/old/pkg/a/model.py:3)": 10, "__init__ (/old/pkg/b/model.py:3)": 20})
    head = folded({"__init__ (/new/pkg/b/model.py:8)": 21, "__init__ (/new/pkg/a/model.py:5)": 40})
    assert pairs(diff(write, base, head), "__init__") == [(10, 40), (20, 21)]


def test_two_static_functions_of_one_name_stay_two(write):
    base = callgrind({"net.c:init:5": 100, "disk.c:init:5": 7})
    head = callgrind({"disk.c:init:9": 70, "net.c:init:6": 100})
    assert pairs(diff(write, base, head), "init") == [(7, 70), (100, 100)]


def test_namesakes_that_each_side_has_in_another_file_stay_two(write):
    def program(file, caller):
        selves = {"net.c:send:1": 900, "disk.c:write:1": 900, f"{file}:init:5": 500}
        return callgrind(selves, {(caller, f"{file}:init:5"): (1, 500)})

    document = diff(write, program("net.c", "net.c:send:1"), program("disk.c", "disk.c:write:1"))
    assert pairs(document, "init") == [(0, 500), (500, 0)]


def test_parameters_are_ignored_only_between_formats(write):
    base = folded({"main;area(int)": 5})
    assert figures(diff(write, base, folded({"main;area(long)": 5})), "presence")["area(long)"] == "added"
    document = diff(write, base, perf_script([("app 1", "main;area", 5)]), "--metric", "samples")
    assert figures(document, "presence") == {"main": "both", "area": "both"}


@pytest.mark.parametrize(
    "names",
    [
        ("shop.Sum[go.shape.int]", "shop.Sum[go.shape.string]", "shop.Sum[go.shape.bool]"),
        ("_Z4areai", "_Z4aread", "_Z4areac"),
    ],
)
def test_instances_and_overloads_that_swap_costs_have_changed(write, names):
    base, head = (folded({f"main;{name}": n for name, n in zip(names, side)}) for side in ((500, 300), (300, 500, 90)))
    assert sorted(row["delta"]["self"] for row in diff(write, base, head)["functions"]) == [-200, 0, 90, 200]


def test_another_binary_name(write):
    base = perf_script(
        [("old 1", "main@/bin/old;work@/bin/old;copy@/lib/c.so", 2), ("old 1", "main@/bin/old", 1)], period=1
    )
    head = perf_script(
        [("new 2", "main@/bin/new;work@/bin/new;copy@/lib/c.so", 5), ("new 2", "main@/bin/new", 1)], period=1
    )
    assert figures(diff(write, base, head), "presence") == {"main": "both", "work": "both", "copy": "both"}


@pytest.mark.parametrize(
    "old, new",
    [
        ("parse.isra.0", "parse"),
        ("parse.constprop.1", "parse.llvm.8812"),
        ("app::parse::h0123456789abcdef", "app::parse::hfedcba9876543210"),
        ("run()::{lambda()#1}::operator()", "run()::{lambda()#2}::operator()"),
        ("App.lambda$run$0", "App.lambda$run$3"),
        ("main.run.func1", "main.run.func2"),
    ],
)
def test_generated_suffixes(write, old, new):
    document = diff(write, folded({f"main;{old}": 5}), folded({f"main;{new}": 8}))
    assert sorted((row["presence"], row["delta"]["self"]) for row in document["functions"]) == [
        ("both", 0),
        ("both", 3),
    ]


def test_a_cold_part_counts_for_its_function(write):
    document = diff(write, folded({"main;parse": 10}), folded({"main;parse": 7, "main;parse.cold": 3}))
    assert pairs(document, "parse") == [(10, 10)]


def test_numbers_that_people_wrote_tell_functions_apart(write):
    document = diff(write, folded({"main;sha1": 5}), folded({"main;sha256": 50}))
    assert figures(document, "presence") == {"main": "both", "sha1": "removed", "sha256": "added"}


def test_the_absent_side_has_zeros_and_no_percentages(write):
    base, head = (callgrind({"main": 5, name: 3}, {("main", name): (2, 3)}) for name in ("old", "new"))
    document = diff(write, base, head)
    added = figures(document, "presence", "base", "delta", "change_percent", "share_change_percent")["new"]
    assert added[0] == "added" and added[3:] == (None, None)
    assert (added[1]["self"], added[1]["total"], added[2]["self"]) == (0, 0, 3)
    assert (added[1]["calls"], added[2]["calls"]) == (0, 2)


def test_both_kinds_of_change(write):
    """A function that doubles, in a run that doubles too, keeps its share."""
    document = diff(write, folded({"a": 10, "b": 30}), folded({"a": 20, "b": 30, "c": 30}))
    percentages = figures(document, "change_percent", "share_change_percent")
    assert (percentages["a"], percentages["b"]) == ((100, 0), (0, -50))
